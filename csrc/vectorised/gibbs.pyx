"""Collapsed Gibbs sampling on the block schedule.

p(z = k) is proportional to (n_dk + alpha_k) (n_wk + eta) / (n_k + V eta), without the token.

One draw is a long chain of dependent steps, so tokens go in batches: take them all out of the
counts, draw for each, put them all back. The layout gives a batch different words, and keeps it
a tiny share of its block. A batch of one is the textbook sampler.
"""
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memset

from draw cimport *
from schedule cimport *
from scratch cimport *
from vector cimport *

cdef enum:
    MOST_BATCH = 32
    MOST_UNROLLED = 8  # vectors a row


cdef struct Block:
    Py_ssize_t first, last
    uint64_t key
    bint scored
    double log_norms
    # A thread's own memory:
    double* totals
    float* base  # n_k + V eta when the block began
    float* change
    float* inverse  # 1 / (base + change), zero in the padding
    float* partial
    float* word_weights  # sparse sampler: a row of (n_wk + eta) * inverse for each batch place


cdef class Sweeps:
    """Some sweeps over one shard. Every thread calls `work`; counts and topics change in place."""

    cdef list owner
    cdef Schedule schedule
    cdef const int64_t[::1] blocks, tiles
    cdef const int32_t[::1] words
    cdef const uint16_t[::1] documents
    cdef uint16_t[::1] assigned
    cdef int32_t[:, ::1] word_counts, document_counts
    cdef int32_t* tally
    cdef const float[::1] alpha
    cdef float eta
    cdef int n_topics, batch, n_sweeps
    cdef uint64_t key
    cdef double[::1] log_norms

    def __init__(
        self, layout, assigned, word_counts, document_counts, totals, alpha, int n_topics,
        float eta, int n_sweeps, uint64_t key, int32_t[:, ::1] tally, log_norms,
    ):
        self.owner = [totals, tally]
        self.blocks, self.tiles, self.batch = layout.blocks, layout.tiles, layout.batch
        self.words, self.documents, self.assigned = layout.words, layout.documents, assigned
        self.word_counts, self.document_counts = word_counts, document_counts
        self.alpha, self.eta, self.n_topics = alpha, eta, n_topics
        self.n_sweeps, self.key, self.log_norms = n_sweeps, key, log_norms
        self.tally = NULL if tally is None else &tally[0, 0]
        cdef int n_tiles = self.tiles.shape[0] - 1
        self.schedule = new_schedule(self.owner, n_tiles, n_sweeps * n_tiles, totals)

    def totals(self):
        return final_totals(&self.schedule)

    def work(self):
        cdef list owner = []
        cdef int k, round, tile, index, width = self.schedule.width, n_tiles = self.schedule.n_tiles
        cdef Block block
        block.totals = <double*>floats(owner, 2 * width)
        block.base, block.change = floats(owner, width), floats(owner, width)
        block.inverse = floats(owner, width)
        block.partial = floats(owner, self.longest_list())
        block.word_weights = floats(owner, self.batch * width)
        cdef double smoothing = <double>self.eta * self.word_counts.shape[0]
        with nogil:
            while take_ticket(&self.schedule, &round, &tile):
                if round % n_tiles == 0:
                    self.open_tile(&block, tile, round == 0)
                index = tile * n_tiles + (tile + round) % n_tiles
                block.first, block.last = self.blocks[index], self.blocks[index + 1]
                block.key = subkey(self.key, round * n_tiles + tile)
                block.scored, block.log_norms = round // n_tiles == self.n_sweeps - 1, 0
                totals_before(&self.schedule, round, block.totals)
                for k in range(width):
                    block.base[k] = block.totals[k] + smoothing if k < self.n_topics else 1e30
                self.sample(&block)
                self.log_norms[tile] += block.log_norms
                hand_in(&self.schedule, round, tile, block.change)

    cdef Py_ssize_t longest_list(self):
        return self.schedule.width

    cdef void open_tile(self, Block* block, int tile, bint first_sweep) noexcept nogil:
        cdef Py_ssize_t i, n_tiles = self.schedule.n_tiles
        if not first_sweep:
            return
        memset(
            &self.document_counts[self.tiles[tile], 0], 0,
            (self.tiles[tile + 1] - self.tiles[tile]) * self.schedule.width * sizeof(int32_t),
        )
        for i in range(self.blocks[tile * n_tiles], self.blocks[(tile + 1) * n_tiles]):
            self.document_counts[self.documents[i], self.assigned[i]] += 1

    cdef void sample(self, Block* block) noexcept nogil:
        cdef int n_vectors = vectors_for(self.n_topics)
        if n_vectors == 1:
            sample_dense(self, block, 1)
        elif n_vectors == 2:
            sample_dense(self, block, 2)
        elif n_vectors == 3:
            sample_dense(self, block, 3)
        elif n_vectors == 4:
            sample_dense(self, block, 4)
        elif n_vectors == 5:
            sample_dense(self, block, 5)
        elif n_vectors == 6:
            sample_dense(self, block, 6)
        elif n_vectors == 7:
            sample_dense(self, block, 7)
        elif n_vectors == 8:
            sample_dense(self, block, 8)
        else:
            sample_dense(self, block, n_vectors)


cdef inline void invert_totals(const Block* block, int n_vectors, float* inverse) noexcept nogil:
    cdef int j
    cdef vec total
    for j in range(n_vectors):
        total = load(block.base + j * LANES) + load(block.change + j * LANES)
        total = vmax(total, splat(1e-12))
        store(inverse + j * LANES, if_less(total, splat(1e29), splat(1) / total, splat(0)))


cdef inline void score(Block* block, float* norms, int n) noexcept nogil:
    cdef int i
    if block.scored:
        store(norms + n, splat(1))
        for i in range(vectors_for(n)):
            block.log_norms += hsum(vlog(load(norms + i * LANES)))


cdef inline void sample_dense(Sweeps sweeps, Block* block, int n_vectors) noexcept nogil:
    # With a constant n_vectors, these two arrays live in registers.
    cdef float own_partial[MOST_UNROLLED * LANES]
    cdef float own_inverse[MOST_UNROLLED * LANES]
    cdef float* partial = &own_partial[0] if n_vectors <= MOST_UNROLLED else block.partial
    cdef float* inverse = &own_inverse[0] if n_vectors <= MOST_UNROLLED else block.inverse
    cdef float draws[MOST_BATCH]
    cdef float norms[MOST_BATCH + LANES]
    cdef int32_t* word_rows[MOST_BATCH]
    cdef int32_t* document_rows[MOST_BATCH]
    cdef const int32_t* words = &sweeps.words[0]
    cdef const uint16_t* documents = &sweeps.documents[0]
    cdef uint16_t* assigned = &sweeps.assigned[0]
    cdef int32_t* word_counts = &sweeps.word_counts[0, 0]
    cdef int32_t* document_counts = &sweeps.document_counts[0, 0]
    cdef const float* alpha = &sweeps.alpha[0]
    cdef float* change = block.change
    cdef const int32_t* word_row
    cdef const int32_t* document_row
    cdef vec column, running, total, eta = splat(sweeps.eta)
    cdef Py_ssize_t i, j, k, n, at = block.first, width = sweeps.schedule.width
    cdef int topic, n_topics = sweeps.n_topics
    while at < block.last:
        n = min(sweeps.batch, block.last - at)
        for i in range(n):
            topic = assigned[at + i]
            word_rows[i] = word_counts + words[at + i] * width
            document_rows[i] = document_counts + documents[at + i] * width
            word_rows[i][topic] -= 1
            document_rows[i][topic] -= 1
            change[topic] -= 1
        for i in range(MOST_BATCH):
            draws[i] = uniform(block.key, at + i)
        invert_totals(block, n_vectors, inverse)
        for i in range(n):
            word_row, document_row = word_rows[i], document_rows[i]
            column = splat(0)
            for j in range(n_vectors):
                k = j * LANES
                column += (load_counts(document_row + k) + load(alpha + k)) * (
                    (load_counts(word_row + k) + eta) * load(inverse + k)
                )
                store(partial + k, column)
            running = running_sum(column)
            total = last_lane(running)
            norms[i] = lane(total, 0)
            topic = pick(partial, n_vectors, column, running, total * splat(draws[i]))
            if topic < n_topics:
                assigned[at + i] = topic
        for i in range(n):
            topic = assigned[at + i]
            word_rows[i][topic] += 1
            document_rows[i][topic] += 1
            change[topic] += 1
        if sweeps.tally != NULL:
            for i in range(n):
                sweeps.tally[words[at + i] * width + assigned[at + i]] += 1
        score(block, norms, n)
        at += n


cdef class SparseSweeps(Sweeps):
    """The same draws at a cost that follows the number of topics in a document, not K.

    With q = (n_wk + eta) / (n_k + V eta), the weights are n_dk q + alpha q. The first part runs
    over a list of the document's topics. The second has one sum per word, and is seldom drawn.
    Each token knows its place in the list, and a topic may stand there twice, so nothing is
    ever searched for. Lists are rebuilt at the start of a sweep.
    """

    cdef const int64_t[::1] token_starts
    cdef const int32_t[::1] by_document
    cdef int64_t[::1] list_starts
    cdef int32_t[::1] list_lengths, list_topics, places
    cdef float[::1] list_counts

    def __init__(self, layout, assigned, *arguments):
        import numpy
        super().__init__(layout, assigned, *arguments)
        self.token_starts, self.by_document = layout.token_starts, layout.by_document
        lengths = numpy.diff(layout.token_starts)
        room = (numpy.minimum(lengths, self.n_topics) + lengths) // 16 * 16 + 32
        self.list_starts = numpy.concatenate([[0], numpy.cumsum(room)])
        self.list_lengths = numpy.empty(len(lengths), numpy.int32)
        self.list_topics = numpy.zeros(room.sum(), numpy.int32)
        self.list_counts = numpy.zeros(room.sum(), numpy.float32)
        self.places = numpy.empty(len(assigned), numpy.int32)

    cdef Py_ssize_t longest_list(self):
        import numpy
        return max(self.schedule.width, numpy.diff(self.list_starts).max())

    cdef void open_tile(self, Block* block, int tile, bint first_sweep) noexcept nogil:
        cdef int32_t* place_of = <int32_t*>block.partial
        cdef int32_t* topics
        cdef float* counts
        cdef Py_ssize_t d, i, token
        cdef int topic, n, place
        memset(place_of, -1, self.n_topics * sizeof(int32_t))
        for d in range(self.tiles[tile], self.tiles[tile + 1]):
            topics = &self.list_topics[self.list_starts[d]]
            counts = &self.list_counts[self.list_starts[d]]
            if not first_sweep:
                memset(counts, 0, self.list_lengths[d] * sizeof(float))
            n = 0
            for i in range(self.token_starts[d], self.token_starts[d + 1]):
                token = self.by_document[i]
                topic = self.assigned[token]
                place = n if place_of[topic] < 0 else place_of[topic]
                n += place == n
                place_of[topic] = self.places[token] = place
                topics[place] = topic
                counts[place] += 1
            self.list_lengths[d] = n
            for i in range(n):
                place_of[topics[i]] = -1

    cdef void sample(self, Block* block) noexcept nogil:
        cdef int32_t held_words[MOST_BATCH]
        cdef float prior_parts[MOST_BATCH]
        cdef float draws[MOST_BATCH]
        cdef float norms[MOST_BATCH + LANES]
        cdef int chosen[MOST_BATCH]
        cdef Py_ssize_t i, j, k, n, d, at = block.first, width = self.schedule.width
        cdef int topic, length, n_vectors = vectors_for(self.n_topics)
        cdef const float* alpha = &self.alpha[0]
        cdef float* q
        cdef float* counts
        cdef float* partial = block.partial
        cdef int32_t* topics
        cdef int32_t* word_row
        cdef vec column, running, weights
        cdef float listed, target
        invert_totals(block, n_vectors, block.inverse)
        memset(held_words, -1, sizeof(held_words))
        while at < block.last:
            n = min(self.batch, block.last - at)
            for i in range(n):
                q, word_row = block.word_weights + i * width, &self.word_counts[self.words[at + i], 0]
                if held_words[i] != self.words[at + i]:
                    held_words[i], column = self.words[at + i], splat(0)
                    for j in range(n_vectors):
                        k = j * LANES
                        weights = (load_counts(word_row + k) + splat(self.eta)) * load(block.inverse + k)
                        store(q + k, weights)
                        column += weights * load(alpha + k)
                    prior_parts[i] = hsum(column)
                self.list_counts[self.list_starts[self.documents[at + i]] + self.places[at + i]] -= 1
                prior_parts[i] += move(self, block, word_row, q, self.assigned[at + i], -1)
            for i in range(n):
                draws[i] = uniform(block.key, at + i)
            for i in range(n):
                q, d = block.word_weights + i * width, self.documents[at + i]
                topics = &self.list_topics[self.list_starts[d]]
                counts = &self.list_counts[self.list_starts[d]]
                length, column = self.list_lengths[d], splat(0)
                for j in range(vectors_for(length)):
                    column += load(counts + j * LANES) * gather(q, topics + j * LANES)
                    store(partial + j * LANES, column)
                running = running_sum(column)
                listed = lane(running, LANES - 1)
                norms[i] = listed + max(prior_parts[i], <float>1e-30)
                target = draws[i] * norms[i]
                if target < listed:
                    k = pick(partial, vectors_for(length), column, running, splat(target))
                    chosen[i] = k if k < length else self.places[at + i]
                else:
                    topic = draw_product(
                        alpha, q, partial, n_vectors, uniform(~block.key, at + i)
                    )
                    chosen[i] = ~(topic if topic < self.n_topics else self.assigned[at + i])
            for i in range(n):
                d, k = self.documents[at + i], chosen[i]
                topics = &self.list_topics[self.list_starts[d]]
                if k < 0:
                    k = self.list_lengths[d]
                    topics[k] = ~chosen[i]
                    self.list_lengths[d] += 1
                self.list_counts[self.list_starts[d] + k] += 1
                topic = self.assigned[at + i] = topics[k]
                word_row = &self.word_counts[held_words[i], 0]
                prior_parts[i] += move(self, block, word_row, block.word_weights + i * width, topic, 1)
                if self.tally != NULL:
                    self.tally[held_words[i] * width + topic] += 1
            score(block, norms, n)
            at += n


cdef inline float move(
    Sweeps sweeps, Block* block, int32_t* word_row, float* q, int topic, int step
) noexcept nogil:
    """Count a token in or out, refresh its word's weight, and return the change in alpha @ q."""
    cdef float before = q[topic]
    word_row[topic] += step
    block.change[topic] += step
    block.inverse[topic] = 1 / max(block.base[topic] + block.change[topic], <float>1e-12)
    q[topic] = (word_row[topic] + sweeps.eta) * block.inverse[topic]
    return sweeps.alpha[topic] * (q[topic] - before)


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


def draw_topics(
    const int32_t[::1] words, const uint16_t[::1] documents, const float[:, ::1] topics,
    const float[:, ::1] weights, int n_topics, const float[::1] shares, uint16_t[::1] assigned,
):
    """Draw each token's topic in proportion to topics[word] * weights[document]."""
    cdef list owner = []
    cdef float* partial = floats(owner, topics.shape[1])
    cdef Py_ssize_t i
    cdef int topic
    with nogil:
        for i in range(words.shape[0]):
            topic = draw_product(
                &topics[words[i], 0], &weights[documents[i], 0], partial, vectors_for(n_topics),
                shares[i],
            )
            assigned[i] = min(topic, n_topics - 1)


ctypedef fused index:
    int32_t
    uint16_t


def count(const index[::1] rows, const uint16_t[::1] assigned, int32_t[:, ::1] counts):
    """numpy.add.at(counts, (rows, assigned), 1)."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            counts[rows[i], assigned[i]] += 1
