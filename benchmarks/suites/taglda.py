"""TagLDA on the Brown corpus: six coarse tags against `est`, then the full tag set."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse, special

from benchmarks.harness import Bench, Row
from benchmarks.splits import completion_perplexity
from lda_cli.corpus.lines import text_lines

COARSE = ("np", "nn", "vb", "jj", "rb")  # and a sixth for the rest
Tagged = list[list[tuple[int, int]]]


def _write(folder: Path, documents: Tagged) -> Path:
    folder.mkdir()
    lines = (f"{len(d)} " + " ".join(f"{word}:1:{tag}" for word, tag in d) for d in documents)
    (folder / "model.input").write_text("\n".join(lines))
    return folder


def run(bench: Bench) -> Iterator[Row]:
    if not (path := bench.find("brown", "*.tagged.txt*")):
        return
    texts = [[t.rpartition("/")[::2] for t in line.lower().split()] for _, line in text_lines(path)]
    uses = Counter(w for d, text in enumerate(texts) if d % 10 for w, _ in text if w.isalpha())
    ids = {word: i for i, word in enumerate(word for word in uses if uses[word] >= 5)}
    coarse = [
        [(ids[w], (*COARSE, t[:2]).index(t[:2])) for w, t in text if w in ids] for text in texts
    ]
    train, model = (
        _write(bench.work / "brown", [c for d, c in enumerate(coarse) if d % 10]),
        bench.work / "brown.model",
    )
    fit = [train, "-k", 20, "-o", model, "--force"]
    plain, ours = bench.ours("est", *fit, repeats=3), bench.ours("taglda-est", *fit, repeats=3)
    arrays = bench.exported(model)
    by_pair = special.softmax(
        arrays["pi"].T[:, :, None] + arrays["tau"].T[:, None], axis=0
    ).swapaxes(0, 1)
    test = np.array(
        [
            np.bincount([t * len(ids) + w for w, t in d], minlength=6 * len(ids))
            for d in coarse[::10]
        ]
    )
    perplexity = completion_perplexity(
        by_pair.reshape(-1, 20).astype(float), sparse.csr_matrix(test)
    )
    yield Row(
        "taglda-est, brown, 6 tags, K = 20",
        ours,
        f"perplexity {perplexity:.1f}",
        "est, same words",
        plain,
    )

    words, tags = {}, {}
    every = [
        [(words.setdefault(w, len(words)), tags.setdefault(t, len(tags))) for w, t in text]
        for text in texts
    ]
    whole = bench.ours(
        "taglda-est", _write(bench.work / "all-tags", every), "-k", 100, "-o", model, "--force"
    )
    yield Row(f"taglda-est, brown, {len(tags)} tags, {len(words):,} words, K = 100", whole)
