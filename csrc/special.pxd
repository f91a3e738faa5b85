# Gamma functions of float32 vectors, for x from 1e-10 to 1e9.
# Each moves x up by the recurrence until a short asymptotic series is accurate.
from vector cimport *


cdef inline vec digamma_less_log(vec x) noexcept nogil:
    """digamma(x) - log(x + 3.5)."""
    cdef vec outer = x * (x + splat(3)), inner = outer + splat(2)
    cdef vec y = x + splat(3.5), q = splat(1) / (y * y)
    cdef vec steps = (x + x + splat(3)) / outer * ((outer + inner) / inner)
    return q * (splat(1.0 / 24) - q * (splat(7.0 / 960) - q * splat(31.0 / 8064))) - steps


cdef inline vec digamma(vec x) noexcept nogil:
    """Error under 1e-6 max(1, |digamma(x)|)."""
    return vlog(x + splat(3.5)) + digamma_less_log(x)


cdef inline vec exp_digamma(vec x) noexcept nogil:
    """Relative error under 2e-5 for x from 0.02; it bottoms out near 1e-38."""
    return (x + splat(3.5)) * vexp(digamma_less_log(x))


cdef inline vec log_gamma(vec x) noexcept nogil:
    """Error under 2e-6 max(1, |log_gamma(x)|)."""
    cdef vec outer = x * (x + splat(3)), y = x + splat(4), q = splat(1) / (y * y)
    cdef vec series = q * y * (splat(1.0 / 12) - q * (splat(1.0 / 360) - q * splat(1.0 / 1260)))
    return (
        (y - splat(0.5)) * vlog(y) - y + splat(0.918938533) + series
        - vlog(outer * (outer + splat(2)))
    )
