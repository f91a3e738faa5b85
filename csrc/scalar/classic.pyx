"""The slides' doc-e-step: float64, with gamma updated after every entry."""
from libc.math cimport exp, lgamma, log
from libc.stdint cimport int32_t, int64_t

import numpy

from polygamma cimport psi


def infer(
    const int64_t[::1] starts, const int32_t[::1] counts, const double[:, ::1] log_emissions,
    const double[:, ::1] normalisers, const double[::1] alpha, int max_steps, double tolerance,
):
    """Return gamma and the bound by document, and phi and xi by entry.

    `log_emissions` has a row for each entry: log beta for LDA, tau + pi for TagLDA. TagLDA also
    gives each entry's row of Z[k, t] as `normalisers`. A negative `max_steps` is no limit.
    """
    cdef Py_ssize_t n_documents = starts.shape[0] - 1, n_topics = alpha.shape[0], d, n, k
    results = (
        numpy.empty((n_documents, n_topics)), numpy.zeros(n_documents),
        numpy.full((counts.shape[0], n_topics), 1.0 / n_topics), numpy.ones(counts.shape[0]),
    )
    cdef double[:, ::1] gamma = results[0], phi = results[2]
    cdef double[::1] bounds = results[1], xi = results[3]
    cdef double[::1] digamma = numpy.empty(n_topics), fresh = numpy.empty(n_topics)
    cdef double length, top, total, previous, change, bound, term, digamma_total
    cdef double alpha_total = numpy.sum(alpha)
    cdef double log_prior = lgamma(alpha_total) - sum([lgamma(a) for a in alpha])
    cdef bint tagged = normalisers is not None
    cdef int step
    with nogil:
        for d in range(n_documents):
            length = 0
            for n in range(starts[d], starts[d + 1]):
                length += counts[n]
            for k in range(n_topics):
                gamma[d, k] = alpha[k] + length / n_topics
                digamma[k] = psi(gamma[d, k])
            step, change, bound = 0, 1e300, 0
            while length > 0 and change > tolerance and step != max_steps:
                for n in range(starts[d], starts[d + 1]):
                    if tagged:
                        xi[n] = dot(&phi[n, 0], &normalisers[n, 0], n_topics)  # TL-A
                    top, total = -1e300, 0
                    for k in range(n_topics):
                        fresh[k] = digamma[k] + log_emissions[n, k]
                        if tagged:
                            fresh[k] -= normalisers[n, k] / xi[n]  # TL-B
                        top = max(top, fresh[k])
                    for k in range(n_topics):
                        fresh[k] = exp(fresh[k] - top)
                        total += fresh[k]
                    for k in range(n_topics):
                        gamma[d, k] += counts[n] * (fresh[k] / total - phi[n, k])
                        gamma[d, k] = max(gamma[d, k], 0.5 * alpha[k])  # against cancellation
                        phi[n, k] = fresh[k] / total
                        digamma[k] = psi(gamma[d, k])

                previous = bound
                digamma_total = psi(alpha_total + length)
                bound = log_prior - lgamma(alpha_total + length)
                for k in range(n_topics):
                    bound += (alpha[k] - gamma[d, k]) * (digamma[k] - digamma_total)
                    bound += lgamma(gamma[d, k])
                for n in range(starts[d], starts[d + 1]):
                    term = 0
                    for k in range(n_topics):
                        if phi[n, k] > 0:
                            term += phi[n, k] * (
                                digamma[k] - digamma_total + log_emissions[n, k] - log(phi[n, k])
                            )
                    if tagged:
                        term -= dot(&phi[n, 0], &normalisers[n, 0], n_topics) / xi[n]
                        term -= log(xi[n]) - 1
                    bound += counts[n] * term
                if step > 0:
                    change = (previous - bound) / previous
                step += 1
            bounds[d] = bound
    return results


cdef inline double dot(const double* a, const double* b, Py_ssize_t n) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t k
    for k in range(n):
        total += a[k] * b[k]
    return total
