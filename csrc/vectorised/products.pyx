"""Products with a sparse matrix A, given as compressed rows. Every sum has a fixed order."""
from libc.stdint cimport int32_t, int64_t

from vector cimport *

ctypedef fused real:
    float
    double


cdef inline real row_dot(
    const int32_t* columns, const float* values, Py_ssize_t n, const real* x
) noexcept nogil:
    cdef real a = 0, b = 0, c = 0, d = 0
    cdef vec lanes = splat(0)
    cdef Py_ssize_t i = 0
    if real is float:
        while i + LANES <= n:
            lanes += load(values + i) * gather(x, columns + i)
            i += LANES
        a = hsum(lanes)
    while i + 4 <= n:
        a += values[i] * x[columns[i]]
        b += values[i + 1] * x[columns[i + 1]]
        c += values[i + 2] * x[columns[i + 2]]
        d += values[i + 3] * x[columns[i + 3]]
        i += 4
    while i < n:
        a += values[i] * x[columns[i]]
        i += 1
    return (a + b) + (c + d)


cdef inline void add_row(
    const int32_t* columns, const float* values, Py_ssize_t n, real scale, real* out
) noexcept nogil:
    cdef Py_ssize_t i = 0
    while i + 4 <= n:
        out[columns[i]] += scale * values[i]
        out[columns[i + 1]] += scale * values[i + 1]
        out[columns[i + 2]] += scale * values[i + 2]
        out[columns[i + 3]] += scale * values[i + 3]
        i += 4
    while i < n:
        out[columns[i]] += scale * values[i]
        i += 1


def add_gram(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values,
    const real[::1] x, real[::1] out,
):
    """out += A.T @ (A @ x), reading each row of A from memory once."""
    cdef Py_ssize_t row, i, n
    with nogil:
        for row in range(starts.shape[0] - 1):
            i, n = starts[row], starts[row + 1] - starts[row]
            add_row(&columns[i], &values[i], n, row_dot(&columns[i], &values[i], n, &x[0]), &out[0])


def add_product(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values,
    const real[:, ::1] dense, real[:, ::1] out,
):
    """out += A @ dense."""
    cdef Py_ssize_t row, i, k
    cdef const real* source
    cdef real* target
    cdef real value
    with nogil:
        for row in range(starts.shape[0] - 1):
            target = &out[row, 0]
            for i in range(starts[row], starts[row + 1]):
                source, value = &dense[columns[i], 0], values[i]
                for k in range(dense.shape[1]):
                    target[k] += value * source[k]
