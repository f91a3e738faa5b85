"""Gamma functions of float64 arrays. Importing SciPy's would take longer than a small fit."""
from libc.math cimport lgamma

import numpy

from polygamma cimport psi, psi_slope

ctypedef double (*function)(double) noexcept nogil


cdef elementwise(function f, values):
    result = numpy.array(values, numpy.float64, order="C")
    cdef double[::1] flat = result.reshape(-1)
    cdef Py_ssize_t i
    with nogil:
        for i in range(flat.shape[0]):
            flat[i] = f(flat[i])
    return result


def digamma(values):
    return elementwise(psi, values)


def trigamma(values):
    return elementwise(psi_slope, values)


def log_gamma(values):
    return elementwise(lgamma, values)
