"""Expectation propagation for LDA (Minka and Lafferty, 2002), solved at its fixed point.

A token's cavity g and its responsibilities r = p g / z, where p = B[word] and z = p @ g, match
the posterior's moments when g + r = (1 + e) gamma. So g = (1 + e) gamma z / (z + p), which is
never negative, and a word's site is two numbers, z and e, in place of one for each topic.
"""
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t, uint16_t

from scratch cimport *
from special cimport *
from vector cimport *

cdef float LEAST_GAMMA = 1e-10, LEAST_NORM = 1e-20, MOST_EXCESS = 1e6


cdef struct Site:
    float norm  # z
    float excess  # e: what matching the variance takes off a token's weight


cdef struct Expansion:
    # log_gamma about a point, to its second derivative
    vec point
    vec value
    vec slope
    vec half_curve


cdef inline vec in_range(vec x) noexcept nogil:
    return if_less(x, splat(1e9), x + splat(1e-30), splat(1e9))


cdef inline Expansion expand(vec x) noexcept nogil:
    cdef vec a = splat(1) / x, b = splat(1) / (x + splat(1))
    cdef vec curve = a * a + b * b + splat(1) / (x + splat(1.5))
    return Expansion(x, log_gamma(in_range(x)), digamma(in_range(x)), splat(0.5) * curve)


cdef inline vec above_tangent(const Expansion* at, vec x, vec change) noexcept nogil:
    """How far log_gamma(x) is above the tangent. Near the point, the difference would cancel."""
    cdef vec far = log_gamma(in_range(x)) - at.value - change * at.slope
    return if_less(vabs(change), splat(0.03) * at.point, change * change * at.half_curve, far)


cdef inline void match(
    Site* site, const float* p, const float* gamma, float count, float* r, float* mass,
    int n_vectors,
) noexcept nogil:
    """Add an entry's responsibilities to mass, and move its site toward the fixed point."""
    cdef vec z = splat(site.norm), inverse, share, cavity, first, second
    cdef vec shares, shares_2, slope, cavities, cavities_2, both
    cdef Py_ssize_t j, k
    cdef double grown = 1 + site.excess, scale, total, doubt, pairs
    shares = shares_2 = slope = cavities = cavities_2 = both = splat(0)
    for j in range(n_vectors):
        k = j * LANES
        inverse = splat(1) / (z + load(p + k))
        share = load(gamma + k) * (load(p + k) * inverse)
        inverse *= z
        cavity = load(gamma + k) * inverse
        store(r + k, share)
        shares += share
        shares_2 += share * share
        slope += share * inverse
        cavities += cavity
        cavities_2 += cavity * cavity
        both += cavity * share
    first, second = hsum4(shares, shares_2, slope, both), hsum4(cavities, cavities_2, z, z)
    scale = 1 / <double>lane(first, 0)
    for j in range(n_vectors):
        k = j * LANES
        store(mass + k, load(mass + k) + splat(count * scale) * load(r + k))
    # Newton's method on 1 / sum(r) = 1.
    total = 1 + lane(first, 0) * (grown * lane(first, 0) - 1) / (lane(first, 2) + 1e-30)
    site.norm = max(site.norm * min(max(total, 0.25), 4), LEAST_NORM)
    # The paper's mean of second moments, written in sums over pairs of different topics.
    total, doubt = grown * lane(second, 0), 1 - lane(first, 1) * scale * scale
    pairs = total * (total + 2) - grown * (grown * lane(second, 1) + 2 * lane(first, 3) * scale)
    pairs = max(pairs, 1e-6 * total * (total + 2) + 1e-30)
    site.excess = min(doubt * (total + 2) / pairs, MOST_EXCESS) if doubt > 1e-6 else 0


cdef inline double token_evidence(
    const Site* site, const float* p, const float* gamma, const Expansion* at, int n_vectors,
    float* share_total,
) noexcept nogil:
    """log p(word | cavity) + KL(posterior || cavity). The last of `at` is for gamma's total."""
    cdef vec z = splat(site.norm), excess = splat(site.excess), inverse, share, cavity, change
    cdef vec shares = splat(0), cavities = splat(0), divergence = splat(0), sums
    cdef Py_ssize_t j, k
    cdef float grown = 1 + site.excess, total
    for j in range(n_vectors):
        k = j * LANES
        inverse = splat(1) / (z + load(p + k))
        share, cavity = load(gamma + k) * (load(p + k) * inverse), load(gamma + k) * (z * inverse)
        change = excess * cavity - share
        shares += share
        cavities += cavity
        divergence += above_tangent(at + j, splat(grown) * cavity, change)
    sums = hsum4(shares, cavities, divergence, z)
    share_total[0], total = lane(sums, 0), lane(sums, 1)
    change = splat(site.excess * total - share_total[0])
    return (
        log(<double>site.norm * share_total[0] / total) + lane(sums, 2)
        - lane(above_tangent(at + n_vectors, splat(grown * total), change), 0)
    )


def infer(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts,
    const float[:, ::1] topics, const double[::1] log_scales, const float[::1] prior, int n_topics,
    int max_steps, float tolerance, float[:, ::1] gammas, float[:, ::1] site_pairs,
    float[:, ::1] masses, float[::1] ratios, double[::1] likelihoods,
):
    """Refine each document's gamma and sites in place; a site of zeros is new. In NumPy:

        repeat until under tolerance * length tokens move:
            r = (1 + e) * gamma * p / (z + p); g = (1 + e) * gamma - r
            z takes a Newton step toward r.sum() = 1; r /= r.sum()
            u = 1 - r @ r; G = g.sum(); e = u * (G + 2) / (G * (G + 2) - g @ g - 2 * g @ r)
            mass = counts @ r; gamma = (alpha + mass) / (1 + counts @ e)

    `prior` is alpha, padded with zeros. An entry's counts * r is its ratio * gamma * p / (z + p).
    """
    cdef list owner = []
    cdef Py_ssize_t width = topics.shape[1], d, i, j, k, step
    cdef int n_vectors = vectors_for(n_topics)
    cdef float* r = floats(owner, width)
    cdef Expansion* at = <Expansion*>scratch(owner, (n_vectors + 1) * sizeof(Expansion))
    cdef Site* sites = <Site*>&site_pairs[0, 0]
    cdef const float* alpha = &prior[0]
    cdef float* gamma
    cdef float* mass
    cdef vec value, total, prior_total, moved, divergence
    cdef double length, excess, likelihood
    cdef float share_total
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for d in range(starts.shape[0] - 1):
            gamma, mass, length = &gammas[d, 0], &masses[d, 0], 0
            for i in range(starts[d], starts[d + 1]):
                length += counts[i]
                if sites[i].norm == 0:
                    total = splat(0)
                    for j in range(n_vectors):
                        total += load(gamma + j * LANES) * load(&topics[words[i], j * LANES])
                    sites[i].norm = max(hsum(total), LEAST_NORM)
            for step in range(max_steps):
                excess, moved = 1, splat(0)
                for k in range(width):
                    mass[k] = 0
                for i in range(starts[d], starts[d + 1]):
                    match(sites + i, &topics[words[i], 0], gamma, counts[i], r, mass, n_vectors)
                    excess += counts[i] * sites[i].excess
                for j in range(n_vectors):
                    k = j * LANES
                    value = (load(alpha + k) + load(mass + k)) / splat(excess)
                    value = vmax(value, first_lanes(n_topics - k) * splat(LEAST_GAMMA))
                    moved += vabs(value - load(gamma + k))
                    store(gamma + k, value)
                if hsum(moved) * excess <= tolerance * length:
                    break

            # The paper's estimate, plus the term that makes it stationary in the sites.
            total = prior_total = divergence = splat(0)
            for j in range(n_vectors):
                k = j * LANES
                value = load(gamma + k)
                at[j] = expand(if_less(splat(0), value, value, splat(1)))
                divergence += above_tangent(at + j, load(alpha + k), load(alpha + k) - value)
                total += value
                prior_total += load(alpha + k)
            total, prior_total = splat(hsum(total)), splat(hsum(prior_total))
            at[n_vectors] = expand(total)
            likelihood = lane(above_tangent(at + n_vectors, prior_total, prior_total - total), 0)
            likelihood -= hsum(divergence)
            for i in range(starts[d], starts[d + 1]):
                likelihood += counts[i] * (log_scales[words[i]] + token_evidence(
                    sites + i, &topics[words[i], 0], gamma, at, n_vectors, &share_total
                ))
                ratios[i] = counts[i] / share_total
            likelihoods[d] = likelihood
        restore_denormals(mode)


def add_statistics(
    const int32_t[::1] rows, const int64_t[::1] starts, const int32_t[::1] entries,
    const uint16_t[::1] documents, const float[::1] ratios, const float[:, ::1] sites,
    const float[:, ::1] gammas, const float[:, ::1] topics, int n_topics, double[:, ::1] statistics,
):
    """statistics[w] += the sum of ratio * gamma * B[w] / (z + B[w]) over the entries of w."""
    cdef list owner = []
    cdef Py_ssize_t row, i, j, k
    cdef float* total = floats(owner, topics.shape[1])
    cdef const float* p
    cdef const float* gamma
    cdef vec z, ratio, share
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for row in range(rows.shape[0]):
            p = &topics[rows[row], 0]
            for i in range(starts[row], starts[row + 1]):
                gamma = &gammas[documents[i], 0]
                z, ratio = splat(sites[entries[i], 0]), splat(ratios[entries[i]])
                for j in range(vectors_for(n_topics)):
                    k = j * LANES
                    share = load(gamma + k) * (load(p + k) / (z + load(p + k)))
                    store(total + k, load(total + k) + ratio * share)
            for k in range(n_topics):
                statistics[rows[row], k] += total[k]
                total[k] = 0
        restore_denormals(mode)
