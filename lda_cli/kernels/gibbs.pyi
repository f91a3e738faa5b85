from lda_cli.arrays import Array, Doubles, Floats, Ints

class Sweeps:
    def __init__(
        self,
        layout: object,
        assigned: Array,
        word_counts: Ints,
        room: Floats,
        totals: Doubles,
        alpha: Floats,
        n_topics: int,
        eta: float,
        n_sweeps: int,
        key: int,
        tally: Ints | None,
        log_norms: Doubles,
    ) -> None: ...
    def work(self) -> None: ...
    def totals(self) -> Doubles: ...

class SparseSweeps(Sweeps): ...

def draw_topics(
    words: Ints,
    documents: Array,
    topics: Floats,
    weights: Floats,
    n_topics: int,
    shares: Floats,
    assigned: Array,
) -> None: ...
def count(rows: Array, assigned: Array, counts: Ints) -> None: ...
