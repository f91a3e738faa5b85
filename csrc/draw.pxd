# Random numbers that depend on a key and a position alone, and draws from unnormalised weights.
from libc.stdint cimport uint32_t, uint64_t

from vector cimport *


cdef inline uint64_t subkey(uint64_t key, uint64_t n) noexcept nogil:
    """The n-th output of a SplitMix64 stream."""
    key += (n + 1) * 0x9E3779B97F4A7C15ULL
    key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ (key >> 27)) * 0x94D049BB133111EBULL
    return key ^ (key >> 31)


cdef inline float uniform(uint64_t key, uint32_t position) noexcept nogil:
    """A multiple of 2**-24 in [0, 1). Only 32-bit steps, so a loop of these vectorises."""
    cdef uint32_t x = (position + <uint32_t>key) * 0x9E3779B1U
    x = (x ^ (x >> 16)) * 0x85EBCA6BU + <uint32_t>(key >> 32)
    x = (x ^ (x >> 13)) * 0xC2B2AE35U
    return <int>((x ^ (x >> 16)) >> 8) * <float>(1.0 / 16777216)


cdef inline int pick(
    const float* partial, int n_vectors, vec column, vec running, vec target
) noexcept nogil:
    """The index whose weight covers `target`, counting the weights lane by lane.

    `partial` holds the weights summed down the vectors, `column` is the last of those sums, and
    `running` is its running sum across the lanes. Rounding can give an index in the padding.
    """
    cdef int j, chosen = count_at_most(running, target) & (LANES - 1)
    cdef float rest = lane(target - (running - column), chosen)
    cdef int depth = 0
    for j in range(n_vectors - 1):
        depth += partial[j * LANES + chosen] <= rest
    return depth * LANES + chosen


cdef inline int draw_product(
    const float* a, const float* b, float* partial, int n_vectors, float share
) noexcept nogil:
    cdef int j
    cdef vec running, column = splat(0)
    for j in range(n_vectors):
        column += load(a + j * LANES) * load(b + j * LANES)
        store(partial + j * LANES, column)
    running = running_sum(column)
    return pick(partial, n_vectors, column, running, last_lane(running) * splat(share))
