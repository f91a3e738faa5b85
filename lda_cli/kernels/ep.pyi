from lda_cli.arrays import Array, Doubles, Floats, Ints, Offsets

def infer(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    alpha: Floats,
    n_topics: int,
    cold: bool,
    max_steps: int,
    tolerance: float,
    gammas: Floats,
    site_pairs: Floats,
    masses: Floats,
    likelihoods: Doubles,
) -> None: ...
def add_statistics(
    rows: Ints,
    starts: Offsets,
    entries: Ints,
    documents: Array,
    counts: Ints,
    sites: Floats,
    gammas: Floats,
    topics: Floats,
    n_topics: int,
    statistics: Doubles,
) -> None: ...
