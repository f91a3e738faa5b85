"""Supervised LDA's E-step: LDA's, with each document's t tilted along the coefficients."""
from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t

from mixture cimport *
from scratch cimport *
from special cimport *
from vector cimport *


cdef inline void spread_tilted(
    const Document* document, const float* alpha, const float* effects, float tilt, int n_topics,
    const float* before, float* weights, float* mass,
) noexcept nogil:
    cdef int j, k
    cdef vec gamma, lift
    for j in range(document.n_vectors):
        k = j * LANES
        gamma, lift = load(alpha + k) + load(before + k), splat(tilt) * load(effects + k)
        store(weights + k, exp_digamma(gamma) * vexp(lift))
    scale_weights(weights, n_topics)
    spread(document, weights, mass)


cdef inline void scatter_slope(
    const Document* document, const float* effects, const float* weights, const float* mass,
    const float* ratios, float* spare, float* slope,
) noexcept nogil:
    """slope = the sum over tokens of Cov(z) @ effects. It spoils the document's counts."""
    cdef int i, k, width = document.n_vectors * LANES
    for k in range(width):
        spare[k] = weights[k] * effects[k]
    spread(document, spare, slope)  # for its norms alone
    for i in range(document.n_entries):
        document.counts[i] = ratios[i] * document.norms[i]  # count * (phi @ effects)
    spread(document, weights, slope)
    for k in range(width):
        slope[k] = mass[k] * effects[k] - slope[k]


def infer(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts,
    const float[:, ::1] topics, const double[::1] log_scales, const float[::1] alpha,
    const float[::1] effects, int n_topics, double noise, const double[::1] responses,
    int max_steps, float tolerance, float[:, ::1] masses, float[::1] tilts, float[:, ::1] weights,
    float[::1] ratios, float[:, ::1] slopes, double[::1] log_norms,
):
    """Improve each document's `masses` and `tilts`. In NumPy, for a document of N tokens:

        repeat until under tolerance * N tokens move:
            t = exp(digamma(alpha + mass) + tilt * effects)
            mass = t * ((counts / (B[words] @ t)) @ B[words])
            tilt moves toward (response - effects @ mass / N) / (N * noise)

    A response of NaN leaves the tilt alone. `log_norms` is counts @ log(beta[words] @ t).
    """
    cdef list owner = []
    cdef int width = topics.shape[1]
    cdef Document document = new_document(owner, starts, n_topics)
    cdef float* fresh = floats(owner, width)
    cdef Py_ssize_t d, i, k, step, first
    cdef double n, mean, square, change, reach = 1e-6
    cdef float moved
    cdef float* mass
    cdef float* t
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for k in range(n_topics):
            reach = max(reach, abs(effects[k]))
        for d in range(starts.shape[0] - 1):
            first, mass, t, log_norms[d] = starts[d], &masses[d, 0], &weights[d, 0], 0
            if first == starts[d + 1]:
                continue
            open_document(
                &document, &words[first], &counts[first], starts[d + 1] - first,
                &topics[0, 0], width,
            )
            n = document.length
            for step in range(max_steps):
                tilts[d] = min(max(tilts[d], -30 / reach), 30 / reach)  # t must not overflow
                spread_tilted(&document, &alpha[0], &effects[0], tilts[d], n_topics, mass, t, fresh)
                moved = mean = square = change = 0
                for k in range(n_topics):
                    moved += abs(fresh[k] - mass[k])
                    mass[k] = fresh[k]
                    mean += mass[k] * effects[k]
                    square += mass[k] * effects[k] * effects[k]
                if not isnan(responses[d]):
                    # Newton's step, with the curvature that it would have if words said nothing.
                    mean /= n
                    change = (responses[d] - mean - tilts[d] * n * noise) / (
                        n * noise + max(square / n - mean * mean, 0)
                    )
                    change = min(max(change, -1 / reach), 1 / reach)
                    tilts[d] += change
                if moved < tolerance * n and abs(change) * reach < 10 * tolerance:
                    break
            spread_tilted(&document, &alpha[0], &effects[0], tilts[d], n_topics, mass, t, mass)
            log_norms[d] = close_document(&document, &ratios[first])
            for i in range(first, starts[d + 1]):
                log_norms[d] += counts[i] * log_scales[words[i]]
            if not isnan(responses[d]):
                scatter_slope(&document, &effects[0], t, mass, &ratios[first], fresh, &slopes[d, 0])
        restore_denormals(mode)
