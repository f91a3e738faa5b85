"""Rows of numbers as text, some twenty times as fast as Python's formatting."""
from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy, memset

import numpy

cdef char TRIPLES[4000]
cdef int triple
for triple in range(1000):
    snprintf(&TRIPLES[4 * triple], 4, "%03d", triple)


cdef list split(const unsigned char[:, ::1] text, const Py_ssize_t[::1] lengths):
    return [(<const char*>&text[i, 0])[: lengths[i]].decode("ascii") for i in range(len(lengths))]


def fixed(const double[:, :] values, int decimals, bytes separator, const int[::1] widths=None):
    """Each row as one string: every value after a separator, right-aligned if it has a width."""
    cdef Py_ssize_t i, j, n, gap = len(separator), size
    cdef Py_ssize_t room = (32 + gap) * values.shape[1] + (0 if widths is None else sum(widths)) + 1
    cdef unsigned char[:, ::1] text = numpy.empty((values.shape[0], room), numpy.uint8)
    cdef Py_ssize_t[::1] lengths = numpy.empty(values.shape[0], numpy.intp)
    cdef const char* between = separator
    cdef char number[32]
    cdef char* first
    cdef double scaled, scale = 10.0**decimals
    cdef uint64_t units
    with nogil:
        for i in range(values.shape[0]):
            n = 0
            for j in range(values.shape[1]):
                scaled = fabs(values[i, j]) * scale + 0.5
                if scaled < 9e15:
                    units, size = <uint64_t>scaled, 0
                    while units or size < decimals + 2:
                        size += 1
                        if size == decimals + 1:
                            number[32 - size] = b'.'
                        else:
                            number[32 - size] = 48 + units % 10
                            units //= 10
                    if values[i, j] < 0 and scaled >= 1:
                        size += 1
                        number[32 - size] = b'-'
                    first = &number[32 - size]
                else:
                    size, first = snprintf(number, 32, "%.17g", values[i, j]), &number[0]
                memcpy(&text[i, n], between, gap)
                n += gap
                if widths is not None and widths[j] > size:
                    memset(&text[i, n], 32, widths[j] - size)
                    n += widths[j] - size
                memcpy(&text[i, n], first, size)
                n += size
            lengths[i] = n
    return split(text, lengths)


def proportions(const float[:, :] values, char separator):
    """Like `fixed` with six decimals, rounded so that each printed row sums to exactly 1."""
    cdef Py_ssize_t i, j, room = 9 * values.shape[1]
    cdef unsigned char[:, ::1] text = numpy.empty((values.shape[0], room + 1), numpy.uint8)
    cdef unsigned char* out
    cdef double running, scale
    cdef uint32_t printed, units
    with nogil:
        for i in range(values.shape[0]):
            scale, running, printed, out = 0, 0.5, 0, &text[i, 0]
            for j in range(values.shape[1]):
                scale += max(values[i, j], 0)
            scale = 1e6 / scale if scale > 0 else 0
            for j in range(values.shape[1]):
                running += max(values[i, j], 0) * scale
                units = <uint32_t>running - printed
                printed += units
                out[0], out[1], out[2] = separator, 48 + units // 1000000, b'.'
                memcpy(out + 3, &TRIPLES[4 * (units // 1000 % 1000)], 4)
                memcpy(out + 6, &TRIPLES[4 * (units % 1000)], 4)
                out += 9
    return split(text, numpy.full(values.shape[0], room, numpy.intp))
