# Digamma and trigamma in float64, to 1e-13: the recurrence up to 10, then the asymptotic series.
from libc.math cimport log


cdef inline double psi(double x) noexcept nogil:
    cdef double q, steps = 0
    while 0 < x < 10:
        steps += 1 / x
        x += 1
    q = 1 / (x * x)
    return log(x) - 0.5 / x - steps - q * (
        1.0 / 12 - q * (1.0 / 120 - q * (1.0 / 252 - q * (1.0 / 240 - q / 132)))
    )


cdef inline double psi_slope(double x) noexcept nogil:
    cdef double q, steps = 0
    while 0 < x < 10:
        steps += 1 / (x * x)
        x += 1
    q = 1 / (x * x)
    return steps + 1 / x + q / 2 + q / x * (
        1.0 / 6 - q * (1.0 / 30 - q * (1.0 / 42 - q * (1.0 / 30 - q * 5 / 66)))
    )
