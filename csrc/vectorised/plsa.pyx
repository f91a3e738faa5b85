"""PLSA's E-step. `mass` is a document's tokens in each topic, and `weights` is theta, scaled."""
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from mixture cimport *
from scratch cimport *
from vector cimport *


def fold_in(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts,
    const float[:, ::1] topics, const double[::1] log_scales, int n_topics,
    const float[:, ::1] previous, int max_steps, float tolerance,
    float[:, ::1] masses, float[:, ::1] weights, float[::1] ratios, double[::1] likelihoods,
):
    """EM on each document's theta, from `previous` or from an even spread. In NumPy:

        repeat until under tolerance * length tokens move:
            theta = mass / mass.sum()
            mass = theta * ((counts / (B[words] @ theta)) @ B[words])

    The likelihood is that of the last theta. An empty document keeps an even spread.
    """
    cdef list owner = []
    cdef Py_ssize_t width = topics.shape[1], d, i, j, k, step, first
    cdef Document document = new_document(owner, starts, n_topics)
    cdef float* before = floats(owner, width)
    cdef float* mass
    cdef float* t
    cdef double likelihood, total
    cdef vec moved
    cdef bint cold = previous is None
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for d in range(starts.shape[0] - 1):
            first, mass, t = starts[d], &masses[d, 0], &weights[d, 0]
            open_document(
                &document, &words[first], &counts[first], starts[d + 1] - first,
                &topics[0, 0], width,
            )
            for k in range(width):
                mass[k] = <float>(k < n_topics) / n_topics if cold else previous[d, k]
            likelihoods[d] = 0
            if document.length == 0:
                continue
            for step in range(max_steps):
                memcpy(before, mass, width * sizeof(float))
                memcpy(t, mass, width * sizeof(float))
                scale_weights(t, n_topics)
                spread(&document, t, mass)
                moved = splat(0)
                for j in range(document.n_vectors):
                    moved += vabs(load(mass + j * LANES) - load(before + j * LANES))
                if hsum(moved) < tolerance * document.length:
                    break
            likelihood, total = close_document(&document, &ratios[first]), 0
            for i in range(first, starts[d + 1]):
                likelihood += counts[i] * log_scales[words[i]]
            for k in range(n_topics):
                total += t[k]
            likelihoods[d] = likelihood - document.length * log(total)
        restore_denormals(mode)
