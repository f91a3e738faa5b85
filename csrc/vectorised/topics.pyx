"""Whole-matrix steps on word-major topics: one row a word, padded with zeros to whole vectors."""
from libc.stdint cimport int32_t, int64_t, uint16_t

from scratch cimport *
from special cimport *
from vector cimport *

ctypedef fused number:
    int32_t
    float
    double


def add_statistics(
    const int32_t[::1] rows, const int64_t[::1] starts, const int32_t[::1] entries,
    const uint16_t[::1] documents, const float[::1] ratios, const float[:, ::1] weights,
    const float[:, ::1] topics, int n_topics, double[:, ::1] statistics,
):
    """statistics[w] += topics[w] * (ratios[entries of w] @ weights[documents of w]).

    Each term is rounded to a multiple of 2**-23. The float64 sums are then exact, so shards
    may be added in any order and on any machine.
    """
    cdef list owner = []
    cdef Py_ssize_t width = topics.shape[1], n_vectors = vectors_for(n_topics)
    cdef float* total = floats(owner, width)
    cdef const float* base = &weights[0, 0]
    cdef const float* a
    cdef const float* b
    cdef const float* c
    cdef const float* d
    cdef double* out
    cdef vec ra, rb, rc, rd, term
    cdef Py_ssize_t row, i, j, k, end
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for row in range(rows.shape[0]):
            i, end = starts[row], starts[row + 1]
            while i + 4 <= end:
                a, ra = base + documents[i] * width, splat(ratios[entries[i]])
                b, rb = base + documents[i + 1] * width, splat(ratios[entries[i + 1]])
                c, rc = base + documents[i + 2] * width, splat(ratios[entries[i + 2]])
                d, rd = base + documents[i + 3] * width, splat(ratios[entries[i + 3]])
                for j in range(n_vectors):
                    k = j * LANES
                    term = ra * load(a + k) + rb * load(b + k) + rc * load(c + k) + rd * load(d + k)
                    store(total + k, load(total + k) + term)
                i += 4
            while i < end:
                a, ra = base + documents[i] * width, splat(ratios[entries[i]])
                for j in range(n_vectors):
                    store(total + j * LANES, load(total + j * LANES) + ra * load(a + j * LANES))
                i += 1
            a, out = &topics[rows[row], 0], &statistics[rows[row], 0]
            for k in range(n_vectors * LANES):
                out[k] += (total[k] * a[k] + <float>1) - <float>1
                total[k] = 0
        restore_denormals(mode)


def column_sums(const number[:, ::1] counts, double[::1] sums):
    """sums += counts.sum(axis=0), in float64."""
    cdef Py_ssize_t w, k
    cdef const number* row
    cdef double* out = &sums[0]
    with nogil:
        for w in range(counts.shape[0]):
            row = &counts[w, 0]
            for k in range(counts.shape[1]):
                out[k] += row[k]


def log_shares(
    const number[:, ::1] counts, float eta, const float[::1] scales, int n_topics,
    float[:, ::1] logs,
):
    """logs = log((counts + eta) * scales), at least log(1e-37). Returns their sum."""
    cdef Py_ssize_t w, j, k, width = logs.shape[1], last = vectors_for(n_topics) - 1
    cdef const number* row
    cdef float* out
    cdef vec value, row_sum, real = first_lanes(n_topics - last * LANES)
    cdef double total = 0
    with nogil:
        for w in range(counts.shape[0]):
            row, out = &counts[w, 0], &logs[w, 0]
            for k in range(width):
                out[k] = (<float>row[k] + eta) * scales[k]
            row_sum = splat(0)
            for j in range(last + 1):
                value = vlog(vmax(load(out + j * LANES), splat(1e-37)))
                if j == last:
                    value *= real
                store(out + j * LANES, value)
                row_sum += value
            total += hsum(row_sum)
    return total


def scaled_exp(const float[:, ::1] logs, int n_topics, float[:, ::1] topics, double[::1] scales):
    """scales = logs.max(axis=1); topics = maximum(exp(logs - scales), 1e-15)."""
    cdef Py_ssize_t w, j, last = vectors_for(n_topics) - 1
    cdef const float* row
    cdef float* out
    cdef vec top, value, real = first_lanes(n_topics - last * LANES)
    with nogil:
        for w in range(logs.shape[0]):
            row, out = &logs[w, 0], &topics[w, 0]
            top = if_less(splat(0), real, load(row + last * LANES), splat(-1e30))
            for j in range(last):
                top = vmax(top, load(row + j * LANES))
            scales[w] = hmax(top)
            top = splat(hmax(top))
            for j in range(last + 1):
                value = vexp(vmax(load(row + j * LANES) - top, splat(-34.5)))
                store(out + j * LANES, if_less(splat(0), real, value, splat(0)) if j == last else value)
            for j in range(last + 1, topics.shape[1] // LANES):
                store(out + j * LANES, splat(0))


def blend(
    float[:, ::1] counts, double[:, ::1] statistics, float kept, float gained, float eta,
    const float[::1] scales, float[:, ::1] topics,
):
    """counts = kept * counts + gained * statistics; topics = (counts + eta) * scales, floored.

    It leaves the statistics zero, ready for the next batch.
    """
    cdef Py_ssize_t w, j, k
    cdef float* row
    cdef double* fresh
    cdef float* out
    cdef const float* scale = &scales[0]
    cdef unsigned mode
    with nogil:
        mode = flush_denormals()
        for w in range(counts.shape[0]):
            row, fresh, out = &counts[w, 0], &statistics[w, 0], &topics[w, 0]
            for k in range(counts.shape[1]):
                row[k] = kept * row[k] + gained * <float>fresh[k]
                fresh[k] = 0
            for j in range(counts.shape[1] // LANES):
                k = j * LANES
                store(out + k, vmax((load(row + k) + splat(eta)) * load(scale + k), splat(1e-15)))
        restore_denormals(mode)


def count_tables(const number[:, ::1] counts, const float[::1] prior, double[::1] tables):
    """The statistic for a Dirichlet prior: how many of the counts were drawn from the prior.

    tables += where(counts < 1, counts, prior * (digamma(counts + prior) - digamma(prior))).sum(0)
    """
    cdef list owner = []
    cdef Py_ssize_t w, j, k, width = counts.shape[1]
    cdef float* row = floats(owner, 3 * width)
    cdef float* digamma_prior = row + width
    cdef float* partial = row + 2 * width
    cdef vec n, a
    with nogil:
        for j in range(width // LANES):
            store(digamma_prior + j * LANES, digamma(load(&prior[j * LANES])))
        for w in range(counts.shape[0]):
            for k in range(width):
                row[k] = counts[w, k]
            for j in range(width // LANES):
                k = j * LANES
                n, a = vmax(load(row + k), splat(0)), load(&prior[k])
                if count_at_most(n, splat(1)) < LANES:
                    n = if_less(n, splat(1), n, a * (digamma(n + a) - load(digamma_prior + k)))
                store(partial + k, load(partial + k) + n)
            if w % 256 == 255 or w == counts.shape[0] - 1:
                for k in range(width):
                    tables[k] += partial[k]
                    partial[k] = 0


def top_rows(const float[:, :] scores, int32_t[:, ::1] top):
    """top = argsort(-scores, axis=0, kind="stable")[:n].T, for scores whose rows are contiguous."""
    cdef list owner = []
    cdef Py_ssize_t n_topics = top.shape[0], n = top.shape[1], w, j, k, place
    cdef float* bar = floats(owner, n_topics + LANES)
    cdef float* best = floats(owner, n_topics * n)
    cdef const float* row
    with nogil:
        for w in range(scores.shape[0]):
            row = &scores[w, 0]
            for j in range(vectors_for(n_topics)):
                k = j * LANES
                if w >= n and k + LANES <= n_topics:
                    if count_at_most(load(row + k), load(bar + k)) == LANES:
                        continue
                for k in range(k, min(k + LANES, n_topics)):
                    if w >= n and not row[k] > bar[k]:
                        continue
                    place = min(w, n - 1)
                    while place > 0 and row[k] > best[k * n + place - 1]:
                        best[k * n + place] = best[k * n + place - 1]
                        top[k, place] = top[k, place - 1]
                        place -= 1
                    best[k * n + place], top[k, place] = row[k], w
                    bar[k] = best[k * n + n - 1]


def approximations(const float[::1] x, float[:, ::1] out):
    """exp, log, digamma, exp(digamma) and log gamma of x, so that tests can hold their errors."""
    cdef Py_ssize_t j
    cdef vec v
    for j in range(x.shape[0] // LANES):
        v = load(&x[j * LANES])
        store(&out[0, j * LANES], vexp(v))
        store(&out[1, j * LANES], vlog(v))
        store(&out[2, j * LANES], digamma(v))
        store(&out[3, j * LANES], exp_digamma(v))
        store(&out[4, j * LANES], log_gamma(v))
