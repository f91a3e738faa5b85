"""ctm-est against topica's correlated topic model. Quality is perplexity / NPMI / diversity."""

from collections.abc import Iterator

from benchmarks.harness import CORES, Bench, Row, timed
from benchmarks.splits import in_id_order, split_of, token_lists

K, PEER_ITERATIONS = 50, 50


def run(bench: Bench) -> Iterator[Row]:
    if not (split := split_of(bench, "ap")):
        return
    import topica

    corpus, peer = topica.Corpus.from_documents(token_lists(split.train)), topica.CTM(K, seed=1)
    theirs = timed(
        lambda: peer.fit(corpus, iters=PEER_ITERATIONS, num_threads=CORES, progress=False)
    )
    peer_score = split.score(in_id_order(peer.topic_word, peer.vocabulary))
    for seed in bench.seeds:
        model = bench.work / f"ctm-{seed}"
        ours = bench.ours("ctm-est", split.path, "-k", K, "--seed", seed, "-o", model)
        score = split.score(bench.exported(model)["topic_word"])
        yield Row(
            f"ctm-est, ap, K = {K}, seed {seed}", ours, str(score),
            f"topica, {PEER_ITERATIONS} iterations", theirs, str(peer_score),
        )  # fmt: skip
