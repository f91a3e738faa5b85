"""Orderings of a shard's entries, made once and used by every pass."""
from libc.stdint cimport int32_t, int64_t

import numpy


def stable_order(const int32_t[::1] keys, Py_ssize_t n_keys):
    """Counting sort. Returns argsort(keys, kind="stable") and where each key's run starts."""
    order_array = numpy.empty(keys.shape[0], numpy.int32)
    starts_array = numpy.zeros(n_keys + 2, numpy.int64)
    cdef int32_t[::1] order = order_array
    cdef int64_t[::1] starts = starts_array
    cdef Py_ssize_t i
    with nogil:
        for i in range(keys.shape[0]):
            starts[keys[i] + 2] += 1
        for i in range(2, n_keys + 2):
            starts[i] += starts[i - 1]
        for i in range(keys.shape[0]):
            order[starts[keys[i] + 1]] = i
            starts[keys[i] + 1] += 1
    return order_array, starts_array[: n_keys + 1]


def balanced_groups(const int64_t[::1] sizes, int n_groups):
    """Deal runs of neighbouring ids to whichever group is lightest.

    Runs keep two threads off neighbouring rows; dealing mixes common and rare words in each group.
    """
    groups_array = numpy.empty(sizes.shape[0], numpy.int32)
    cdef int32_t[::1] groups = groups_array
    cdef int64_t[::1] loads = numpy.zeros(n_groups, numpy.int64)
    cdef int64_t run = 0, enough = numpy.sum(sizes) // (64 * n_groups)
    cdef Py_ssize_t i, g, group = 0
    for i in range(sizes.shape[0]):
        groups[i] = group
        loads[group] += sizes[i]
        run += sizes[i]
        if run > enough:
            run = 0
            for g in range(n_groups):
                if loads[g] < loads[group]:
                    group = g
    return groups_array


def interleave(const int32_t[::1] order, const int64_t[::1] blocks, int batch):
    """Cut each block into `batch` runs and take one item of each run in turn."""
    woven_array = numpy.empty(order.shape[0], numpy.int32)
    cdef int32_t[::1] woven = woven_array
    cdef Py_ssize_t block, run, i, source, size
    with nogil:
        for block in range(blocks.shape[0] - 1):
            source, size = blocks[block], blocks[block + 1] - blocks[block]
            for run in range(batch):
                for i in range((size - run + batch - 1) // batch):
                    woven[blocks[block] + i * batch + run] = order[source]
                    source += 1
    return woven_array
