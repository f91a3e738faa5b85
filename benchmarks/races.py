"""`est` against a peer on one held-out split. Quality is perplexity / NPMI / diversity."""

import shutil
from collections.abc import Iterator

from benchmarks.harness import Bench, Row
from benchmarks.peers import PEERS
from benchmarks.splits import split_of


def race(
    bench: Bench, corpus: str, n_topics: int, options: str, peer: str, iterations: int
) -> Iterator[Row]:
    """One row: the median time over the seeds, and each seed's quality."""
    if not (split := split_of(bench, corpus)):
        return
    theirs, topics = PEERS[peer](split.train, n_topics, iterations)
    model, timings, scores = bench.work / "raced.model", [], []
    for seed in bench.seeds:
        fit = ["est", split.path, "-k", n_topics, *options.split(), "--seed", seed]
        timings.append(bench.ours(*fit, "-o", model))
        scores.append(split.score(bench.exported(model)["topic_word"]))
        shutil.rmtree(model)
    median = sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2]
    job, quality = f"{corpus}, K = {n_topics} {options}".strip(), "<br>".join(map(str, scores))
    yield Row(job, median, quality, f"{peer}, {iterations}", theirs, str(split.score(topics)))
