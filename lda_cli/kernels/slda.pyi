from lda_cli.arrays import Doubles, Floats, Ints, Offsets

def infer(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    alpha: Floats,
    effects: Floats,
    n_topics: int,
    noise: float,
    responses: Doubles,
    max_steps: int,
    tolerance: float,
    masses: Floats,
    tilts: Floats,
    weights: Floats,
    ratios: Floats,
    slopes: Floats,
    log_norms: Doubles,
) -> None: ...
