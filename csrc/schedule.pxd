# The block schedule of the collapsed methods.
#
# A shard is cut into P tiles of documents and P groups of words. In round r, tile i works on
# group (i + r) % P, so the blocks of a round share no document and no word. Any number of
# threads may take tickets; a round starts when the one before it is done. A block sees the topic
# totals as they stood when its round began, plus its own changes, whichever thread runs it.
from libc.stdint cimport int64_t

from scratch cimport *

cdef extern from "<sched.h>" nogil:
    int sched_yield()

cdef extern from * nogil:
    enum: SEQUENTIAL "__ATOMIC_SEQ_CST"
    int64_t fetch_add "__atomic_fetch_add"(int64_t* p, int64_t n, int order)
    int64_t fetch "__atomic_load_n"(int64_t* p, int order)


cdef struct Schedule:
    int n_tiles
    int width
    int64_t n_tickets
    int64_t issued
    int64_t done
    const double* totals  # when the call began
    double* changes  # by round parity and tile: what the tile has changed so far


cdef inline Schedule new_schedule(
    list owner, int n_tiles, int n_rounds, const double[::1] totals
) except *:
    cdef int width = totals.shape[0]
    cdef double* changes = <double*>scratch(owner, 2 * n_tiles * width * sizeof(double))
    return Schedule(n_tiles, width, <int64_t>n_tiles * n_rounds, 0, 0, &totals[0], changes)


cdef inline bint take_ticket(Schedule* schedule, int* round, int* tile) noexcept nogil:
    cdef int64_t ticket = fetch_add(&schedule.issued, 1, SEQUENTIAL)
    if ticket >= schedule.n_tickets:
        return False
    round[0], tile[0] = ticket // schedule.n_tiles, ticket % schedule.n_tiles
    while fetch(&schedule.done, SEQUENTIAL) < ticket - tile[0]:
        sched_yield()
    return True


cdef inline double* changes_before(const Schedule* schedule, int round, int tile) noexcept nogil:
    return schedule.changes + ((round % 2) * schedule.n_tiles + tile) * schedule.width


cdef inline void totals_before(const Schedule* schedule, int round, double* totals) noexcept nogil:
    cdef int tile, k
    cdef const double* changes
    for k in range(schedule.width):
        totals[k] = schedule.totals[k]
    for tile in range(schedule.n_tiles):
        changes = changes_before(schedule, round, tile)
        for k in range(schedule.width):
            totals[k] += changes[k]


cdef inline void hand_in(Schedule* schedule, int round, int tile, float* change) noexcept nogil:
    """Record a block's change to the totals, and clear it for the next block."""
    cdef const double* before = changes_before(schedule, round, tile)
    cdef double* after = changes_before(schedule, round + 1, tile)
    cdef int k
    for k in range(schedule.width):
        after[k] = before[k] + change[k]
        change[k] = 0
    fetch_add(&schedule.done, 1, SEQUENTIAL)


cdef inline object final_totals(const Schedule* schedule):
    import numpy
    totals = numpy.empty(schedule.width)
    cdef double[::1] view = totals
    totals_before(schedule, schedule.n_tickets // schedule.n_tiles, &view[0])
    return totals
