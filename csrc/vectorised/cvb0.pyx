"""Zero-order collapsed variational Bayes (Asuncion et al., 2009) on the block schedule."""
from libc.stdint cimport int32_t, int64_t, uint16_t

from schedule cimport *
from scratch cimport *
from vector cimport *


cdef class Sweep:
    """One sweep over a shard. Every thread calls `work`. For an entry (d, w, c), in NumPy:

        p = (n_d - g + alpha) * (n_w - g + eta) / (n - g + V * eta)
        change = c * (p / p.sum() - g)  # added to n_d, n_w and n

    The shares g are kept as bfloat16, which halves the memory traffic that bounds the speed.
    The totals n are read afresh once a batch.
    """

    cdef list owner
    cdef Schedule schedule
    cdef const int64_t[::1] blocks
    cdef const int32_t[::1] words, counts
    cdef const uint16_t[::1] documents
    cdef const uint16_t[:, ::1] before
    cdef uint16_t[:, ::1] after
    cdef float[:, ::1] word_counts, document_counts
    cdef const float[::1] alpha
    cdef float eta
    cdef int n_topics, batch
    cdef double[::1] log_norms

    def __init__(
        self, layout, before, after, word_counts, document_counts, totals, alpha, int n_topics,
        float eta, log_norms,
    ):
        self.owner = [totals]
        self.blocks, self.batch, self.counts = layout.blocks, layout.batch, layout.counts
        self.words, self.documents = layout.words, layout.documents
        self.before, self.after = before, after
        self.word_counts, self.document_counts = word_counts, document_counts
        self.alpha, self.eta, self.n_topics, self.log_norms = alpha, eta, n_topics, log_norms
        self.schedule = new_schedule(self.owner, len(log_norms), len(log_norms), totals)

    def totals(self):
        return final_totals(&self.schedule)

    def work(self):
        cdef list owner = []
        cdef int k, round, tile, index, width = self.schedule.width, n_tiles = self.schedule.n_tiles
        cdef double* start = <double*>floats(owner, 2 * width)
        cdef float* totals = floats(owner, width)
        cdef float* change = floats(owner, width)
        cdef float* weights = floats(owner, width)
        cdef float norms[32 + LANES]
        cdef float counts[32 + LANES]
        cdef double log_norms, smoothing = <double>self.eta * self.word_counts.shape[0]
        cdef Py_ssize_t at, i, n, last
        cdef unsigned mode
        with nogil:
            mode = flush_denormals()
            while take_ticket(&self.schedule, &round, &tile):
                index = tile * n_tiles + (tile + round) % n_tiles
                at, last, log_norms = self.blocks[index], self.blocks[index + 1], 0
                totals_before(&self.schedule, round, start)
                while at < last:
                    n = min(self.batch, last - at)
                    for k in range(width):
                        totals[k] = <float>start[k] + change[k]
                    for i in range(n):
                        counts[i] = self.counts[at + i]
                        norms[i] = update(self, at + i, totals, smoothing, change, weights)
                    store(counts + n, splat(0))
                    store(norms + n, splat(1))
                    for i in range(vectors_for(n)):
                        log_norms += hsum(load(counts + i * LANES) * vlog(load(norms + i * LANES)))
                    at += n
                self.log_norms[tile] += log_norms
                hand_in(&self.schedule, round, tile, change)
            restore_denormals(mode)


cdef inline float update(
    Sweep sweep, Py_ssize_t entry, const float* totals, float smoothing, float* change,
    float* weights,
) noexcept nogil:
    cdef float* word_row = &sweep.word_counts[sweep.words[entry], 0]
    cdef float* document_row = &sweep.document_counts[sweep.documents[entry], 0]
    cdef const uint16_t* before = &sweep.before[entry, 0]
    cdef uint16_t* after = &sweep.after[entry, 0]
    cdef const float* alpha = &sweep.alpha[0]
    cdef vec zero = splat(0), eta = splat(sweep.eta), count = splat(sweep.counts[entry])
    cdef vec own, weight, share, scale, total = zero
    cdef Py_ssize_t j, k, n_vectors = vectors_for(sweep.n_topics)
    for j in range(n_vectors):
        k = j * LANES
        own = load_half(before + k)
        # Rounding can leave a count just under the entry's own share.
        weight = (
            (vmax(load(document_row + k) - own, zero) + load(alpha + k))
            * (vmax(load(word_row + k) - own, zero) + eta)
            / (vmax(load(totals + k) - own, zero) + splat(smoothing))
        )
        store(weights + k, weight)
        total += weight
    cdef float norm = hsum(total)
    scale = splat(1 / norm)
    for j in range(n_vectors):
        k = j * LANES
        share = round_half(load(weights + k) * scale)
        store_half(after + k, share)
        share = (share - load_half(before + k)) * count
        store(word_row + k, load(word_row + k) + share)
        store(document_row + k, load(document_row + k) + share)
        store(change + k, load(change + k) + share)
    return norm


def start(
    layout, const float[:, ::1] topics, const float[:, ::1] weights, int n_topics,
    uint16_t[:, ::1] shares, float[:, ::1] word_counts, float[:, ::1] document_counts,
):
    """Set each entry's shares in proportion to topics[word] * weights[document], and count them."""
    cdef const int32_t[::1] words = layout.words, counts = layout.counts
    cdef const uint16_t[::1] documents = layout.documents
    cdef Py_ssize_t i, j, k, w, d, n_vectors = vectors_for(n_topics)
    cdef vec total, share
    with nogil:
        for i in range(words.shape[0]):
            w, d, total = words[i], documents[i], splat(0)
            for j in range(n_vectors):
                total += load(&topics[w, j * LANES]) * load(&weights[d, j * LANES])
            total = splat(1 / hsum(total))
            for j in range(n_vectors):
                k = j * LANES
                share = round_half(load(&topics[w, k]) * load(&weights[d, k]) * total)
                store_half(&shares[i, k], share)
                share *= splat(counts[i])
                store(&word_counts[w, k], load(&word_counts[w, k]) + share)
                store(&document_counts[d, k], load(&document_counts[d, k]) + share)
