from lda_cli.arrays import Doubles, Floats, Ints, Offsets

def infer(
    starts: Offsets,
    words: Ints,
    counts: Ints,
    topics: Floats,
    log_scales: Doubles,
    prior: Doubles,
    previous: Floats | None,
    soft_steps: int,
    max_steps: int,
    tolerance: float,
    masses: Floats,
    weights: Floats,
    ratios: Floats,
    bounds: Doubles,
    log_theta: Doubles,
) -> None: ...
