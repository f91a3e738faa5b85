from lda_cli.arrays import Doubles, Floats, Ints, Offsets

def fold_in(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    n_topics: int,
    previous: Floats | None,
    max_steps: int,
    tolerance: float,
    masses: Floats,
    weights: Floats,
    ratios: Floats,
    likelihoods: Doubles,
) -> None: ...
