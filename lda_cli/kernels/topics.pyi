from lda_cli.arrays import Array, Doubles, Floats, Ints, Offsets

def add_statistics(
    rows: Ints,
    starts: Offsets,
    entries: Ints,
    documents: Array,
    ratios: Floats,
    weights: Floats,
    topics: Floats,
    n_topics: int,
    statistics: Doubles,
) -> None: ...
def column_sums(counts: Array, sums: Doubles) -> None: ...
def log_shares(counts: Array, eta: float, scales: Floats, n_topics: int, logs: Floats) -> float: ...
def scaled_exp(logs: Floats, n_topics: int, topics: Floats, scales: Doubles) -> None: ...
def count_tables(counts: Array, prior: Floats, tables: Doubles) -> None: ...
def top_rows(scores: Floats, top: Ints) -> None: ...
def approximations(x: Floats, out: Floats) -> None: ...
def blend(
    counts: Floats,
    statistics: Doubles,
    kept: float,
    gained: float,
    eta: float,
    scales: Floats,
    topics: Floats,
) -> None: ...
