from lda_cli.arrays import Array, Doubles, Floats

class Sweep:
    def __init__(
        self,
        layout: object,
        before: Array,
        after: Array,
        word_counts: Floats,
        document_counts: Floats,
        totals: Doubles,
        alpha: Floats,
        n_topics: int,
        eta: float,
        log_norms: Doubles,
    ) -> None: ...
    def work(self) -> None: ...
    def totals(self) -> Doubles: ...

def start(
    layout: object,
    topics: Floats,
    weights: Floats,
    n_topics: int,
    shares: Array,
    word_counts: Floats,
    document_counts: Floats,
) -> None: ...
