"""PLSA against scikit-learn's Kullback-Leibler NMF, to the same training likelihood."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF

from benchmarks.harness import Bench, Row, Timing, timed
from benchmarks.splits import COUNT_FILES, read_counts

K = 50
PEERS = {"to its own stop": {}, "50 iterations": {"max_iter": 50}}


def run(bench: Bench) -> Iterator[Row]:
    if not (path := bench.find("ap", *COUNT_FILES)):
        return
    counts, model = read_counts(path).astype(float), bench.work / "ap.plsa"
    peers = {name: _nmf(counts, options) for name, options in PEERS.items()}
    for init in ("auto", "seeded"):
        fit = ["plsa-est", path, "-k", K, "--init", init, "--tol", 0, "-o", model, "--force"]
        bench.ours(*fit, "--max-iter", 200)
        objectives = np.load(model / "objectives.npy")
        for name, (theirs, target) in peers.items():
            n_iterations = min(len(objectives), 1 + (objectives < target).sum())
            ours = bench.ours(*fit, "--max-iter", n_iterations, repeats=3)
            arrays = bench.exported(model)
            reached = _likelihood(counts, arrays["doc_topic"], arrays["topic_word"])
            yield Row(
                f"PLSA, ap, K = {K}, --init {init}, {n_iterations} iterations", ours,
                f"log likelihood {reached:,.0f}", f"scikit-learn NMF, {name}", theirs,
                f"{target:,.0f}",
            )  # fmt: skip


def _nmf(counts: sparse.csr_matrix, options: dict[str, int]) -> tuple[Timing, float]:
    nmf, weights = NMF(K, beta_loss="kullback-leibler", solver="mu", random_state=1, **options), []
    timing = timed(lambda: weights.append(nmf.fit_transform(counts)))
    return timing, _likelihood(counts, weights[0], nmf.components_)


def _likelihood(counts: sparse.csr_matrix, weights: np.ndarray, topics: np.ndarray) -> float:
    """Each document's row of weights @ topics is taken as its distribution of words."""
    entries = counts.tocoo()
    values = np.einsum("ek,ek->e", weights[entries.row], topics.T[entries.col])
    return float(entries.data @ np.log(values / (weights @ topics.sum(axis=1))[entries.row]))
