from lda_cli.arrays import Doubles, Floats, Ints, Offsets

def infer(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    prior_mean: Floats,
    precision: Floats,
    max_steps: int,
    tolerance: float,
    means: Floats,
    variances: Floats,
    weights: Floats,
    ratios: Floats,
    bounds: Doubles,
) -> None: ...
