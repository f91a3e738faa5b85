from lda_cli.arrays import Array, Doubles, Floats, Ints, Offsets

def infer(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    prior: Floats,
    n_topics: int,
    max_steps: int,
    tolerance: float,
    gammas: Floats,
    site_pairs: Floats,
    masses: Floats,
    ratios: Floats,
    likelihoods: Doubles,
) -> None: ...
def add_statistics(
    rows: Ints,
    starts: Offsets,
    entries: Ints,
    documents: Array,
    ratios: Floats,
    sites: Floats,
    gammas: Floats,
    topics: Floats,
    n_topics: int,
    statistics: Doubles,
) -> None: ...
