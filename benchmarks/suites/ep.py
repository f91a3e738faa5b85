"""An iteration of expectation propagation against one of variational EM."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Row, Timing
from benchmarks.splits import Split, split_of

N_ITERATIONS = 40


def run(bench: Bench) -> Iterator[Row]:
    if not (split := split_of(bench, "ap")):
        return
    for k in (20, 100):
        ep, em = (_measure(bench, split, k, method) for method in ("ep", "vem"))
        yield Row(f"EP, ap, K = {k}, defaults", ep[0], ep[1], "--method vem", em[0], em[1])
        job = f"EP, ap, K = {k}, {N_ITERATIONS} iterations alone"
        yield Row(
            job, ep[2], f"{ep[2].seconds / em[2].seconds:.1f} times EM", "--method vem", em[2]
        )


def _measure(bench: Bench, split: Split, k: int, method: str) -> tuple[Timing, str, Timing]:
    """The whole fit and its score; then iterations alone, as the difference between two runs."""
    model = bench.work / "ap.model"
    fit = ["est", split.path, "-k", k, "--method", method, "-o", model, "--force"]
    whole = bench.ours(*fit)
    score = split.score(bench.exported(model)["topic_word"])
    short, long = (
        bench.ours(*fit, "--tol", 0, "--max-iter", n, repeats=3) for n in (1, 1 + N_ITERATIONS)
    )
    return whole, str(score), Timing(long.seconds - short.seconds, long.megabytes)
