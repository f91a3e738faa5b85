from lda_cli.arrays import Doubles, Ints, Offsets

def infer(
    starts: Offsets,
    counts: Ints,
    log_emissions: Doubles,
    normalisers: Doubles | None,
    alpha: Doubles,
    max_steps: int,
    tolerance: float,
) -> tuple[Doubles, Doubles, Doubles, Doubles]: ...
