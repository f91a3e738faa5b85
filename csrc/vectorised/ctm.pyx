"""The correlated topic model's E-step. q(log weights) is normal, with a diagonal variance."""
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t

from mixture cimport *
from scratch cimport *
from vector cimport *


cdef struct Normal:
    int n_topics
    int n_vectors
    Py_ssize_t width
    const float* precision  # P
    float* diagonal  # of P; one in the padding
    float* row_sums  # of P
    float* real  # zero in the padding
    float* mean  # lambda, the document's
    float* variance  # nu squared
    float* pull  # P @ (lambda - mu)
    float* rates  # the tokens that q expects in each topic


cdef inline void add_row(float* total, const float* row, float scale, int n_vectors) noexcept nogil:
    cdef int j
    for j in range(n_vectors):
        store(total + j * LANES, load(total + j * LANES) + splat(scale) * load(row + j * LANES))


cdef inline float exponentiate(const Normal* q, float of_variance, float* out) noexcept nogil:
    """out = exp(x - top) for x = mean + of_variance * variance. Returns top, the largest x."""
    cdef int j, k
    cdef vec x, top = splat(-1e30)
    for j in range(q.n_vectors):
        k = j * LANES
        x = load(q.mean + k) + splat(of_variance) * load(q.variance + k)
        store(out + k, if_less(splat(0), load(q.real + k), x, splat(-1e30)))
        top = vmax(top, load(out + k))
    top = splat(hmax(top))
    for j in range(q.n_vectors):
        k = j * LANES
        store(out + k, vexp(vmax(load(out + k) - top, splat(-34.5))) * load(q.real + k))
    return lane(top, 0)


cdef inline double set_rates(const Normal* q, double length) noexcept nogil:
    """rates = length * softmax(mean + variance / 2). Returns the log of its normaliser, zeta."""
    cdef int j
    cdef float top = exponentiate(q, 0.5, q.rates)
    cdef vec total = splat(0)
    for j in range(q.n_vectors):
        total += load(q.rates + j * LANES)
    cdef float zeta = hsum(total)
    for j in range(q.n_vectors):
        store(q.rates + j * LANES, load(q.rates + j * LANES) * splat(length / zeta))
    return top + log(zeta)


cdef inline void move_variance(const Normal* q) noexcept nogil:
    """A Newton step toward variance * (diagonal + rates) = 1. The rates follow it."""
    cdef int j, k
    cdef vec v, rate, curve, step
    for j in range(q.n_vectors):
        k = j * LANES
        v, rate = load(q.variance + k), load(q.rates + k)
        curve = load(q.diagonal + k) + rate
        step = (splat(1) + splat(0.5) * v * v * rate) / (curve + splat(0.5) * v * rate)
        step = if_less(step, v + splat(1), step, v + splat(1))
        store(q.variance + k, step)
        store(q.rates + k, rate * vexp(splat(0.5) * (step - v)))


cdef inline float move_mean(const Normal* q, const float* mass) noexcept nogil:
    """A Newton step on each coordinate in turn. Returns the size of the gradient, in tokens."""
    cdef int k
    cdef float slope, curve, step, size = 0, pull = 0, stiffness = 0
    for k in range(q.n_topics):
        slope, curve = mass[k] - q.rates[k] - q.pull[k], q.rates[k] + q.diagonal[k]
        step = slope / (curve + <float>0.5 * max(slope, <float>0))  # so it never overshoots
        q.mean[k] += step
        add_row(q.pull, q.precision + k * q.width, step, q.n_vectors)
        size += abs(slope)
    # Words ignore a constant added to every coordinate, so the prior alone sets it.
    for k in range(q.n_topics):
        pull += q.pull[k]
        stiffness += q.row_sums[k]
    add_row(q.mean, q.real, -pull / stiffness, q.n_vectors)
    add_row(q.pull, q.row_sums, -pull / stiffness, q.n_vectors)
    return size


def infer(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts,
    const float[:, ::1] topics, const double[::1] log_scales, const float[::1] prior_mean,
    const float[:, ::1] precision, int max_steps, float tolerance, float[:, ::1] means,
    float[:, ::1] variances, float[:, ::1] weights, float[::1] ratios, double[::1] bounds,
):
    """Improve each document's `means` and `variances`. In NumPy:

        repeat until the gradient is under tolerance * length tokens:
            t = exp(mean)
            mass = t * ((counts / (B[words] @ t)) @ B[words])
            rates = length * softmax(mean + variance / 2)
            variance moves toward 1 / (diag(P) + rates)
            mean moves up the gradient, mass - rates - P @ (mean - mu)

    A bound lacks the term log det(P) / 2. An empty document is left as it is.
    """
    cdef list owner = []
    cdef int n_topics = precision.shape[0], width = topics.shape[1]
    cdef Document document = new_document(owner, starts, n_topics)
    cdef float* mass = floats(owner, 6 * width)
    cdef Normal q = Normal(
        n_topics, document.n_vectors, width, &precision[0, 0], mass + width, mass + 2 * width,
        mass + 3 * width, NULL, NULL, mass + 4 * width, mass + 5 * width,
    )
    cdef Py_ssize_t d, i, k, step, first
    cdef double bound
    cdef float* t
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for k in range(width):
            q.real[k], q.diagonal[k] = k < n_topics, precision[k, k] if k < n_topics else 1
        for k in range(n_topics):
            add_row(q.row_sums, &precision[k, 0], 1, q.n_vectors)
        for d in range(starts.shape[0] - 1):
            first, t, bounds[d] = starts[d], &weights[d, 0], 0
            if first == starts[d + 1]:
                continue
            open_document(
                &document, &words[first], &counts[first], starts[d + 1] - first,
                &topics[0, 0], width,
            )
            q.mean, q.variance = &means[d, 0], &variances[d, 0]
            for k in range(width):
                q.pull[k] = 0
            for k in range(n_topics):
                add_row(q.pull, &precision[k, 0], q.mean[k] - prior_mean[k], q.n_vectors)
            for step in range(max_steps):
                exponentiate(&q, 0, t)
                spread(&document, t, mass)
                set_rates(&q, document.length)
                move_variance(&q)
                if move_mean(&q, mass) < tolerance * document.length:
                    break

            bound = document.length * (exponentiate(&q, 0, t) - set_rates(&q, document.length))
            spread(&document, t, mass)
            bound += close_document(&document, &ratios[first])
            for i in range(first, starts[d + 1]):
                bound += counts[i] * log_scales[words[i]]
            for k in range(n_topics):
                bound += 0.5 * (
                    1 + log(q.variance[k]) - q.diagonal[k] * q.variance[k]
                    - q.pull[k] * (q.mean[k] - prior_mean[k])
                )
            bounds[d] = bound
        restore_denormals(mode)
