"""hlda-est against tomotopy's, for the same number of sweeps. Quality is the size of the tree.

Our time also holds the warm start's sweeps. tomotopy is faster on one thread than on two.
"""

from collections.abc import Iterator

from benchmarks.harness import Bench, Row, timed
from benchmarks.splits import split_of, token_lists
from lda_cli.defaults import SWEEPS_AN_ITERATION

DEPTH, GAMMA, ITERATIONS = 3, 1.0, 20
OUR_ETA = 0.5  # gives a tree about as large as the peer's


def run(bench: Bench) -> Iterator[Row]:
    if not (split := split_of(bench, "ap")):
        return
    import tomotopy

    peer, n_sweeps = (
        tomotopy.HLDAModel(depth=DEPTH, gamma=GAMMA, seed=1),
        ITERATIONS * SWEEPS_AN_ITERATION,
    )
    for tokens in token_lists(split.train):
        peer.add_doc(tokens)
    theirs = timed(lambda: peer.train(n_sweeps, workers=1))
    for seed in bench.seeds:
        model = bench.work / f"hlda-{seed}"
        ours = bench.ours(
            "hlda-est", split.path, "--depth", DEPTH, "--gamma", GAMMA, "--eta", OUR_ETA,
            "--max-iter", ITERATIONS, "--seed", seed, "-o", model,
        )  # fmt: skip
        yield Row(
            f"hlda-est, ap, depth {DEPTH}, {n_sweeps} sweeps, seed {seed}", ours,
            f"{len(bench.exported(model)['parents'])} nodes", "tomotopy", theirs,
            f"{peer.live_k} nodes",
        )  # fmt: skip
