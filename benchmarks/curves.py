"""python -m benchmarks.curves CORPORA PLOT.png: held-out quality against time, on ap at K = 100."""

import sys
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.harness import Bench
from benchmarks.peers import PEERS
from benchmarks.splits import split_of

OURS = {
    "default": [""],
    "gibbs": [f"--method gibbs --max-iter {n}" for n in (5, 40, 150)],
    "cvb0, from random": [
        f"--method cvb0 --init random --tol 0 --max-iter {n}" for n in (15, 30, 90)
    ],
    "online": [f"--method online --max-iter {n}" for n in (1, 3, 20)],
    "vem, from random": [f"--init random --tol 0 --max-iter {n}" for n in (10, 20, 60)],
}
THEIRS = {
    "tomotopy": (50, 200, 1000),
    "topica sparse": (50, 1000),
    "topica CVB0": (15, 60),
    "scikit-learn": (10, 20),
    "gensim": (3, 10),
}


def main(corpora: Path, output: Path) -> None:
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True)

    def draw(name: str, points: list, style: str) -> None:
        seconds, scores = (
            [timing.seconds for timing, _ in points],
            [split.score(t) for _, t in points],
        )
        size = {"markersize": 15, "zorder": 3, "color": "black"} if len(points) == 1 else {}
        left.semilogx(seconds, [s.perplexity for s in scores], style, label=name, **size)
        right.semilogx(seconds, [s.npmi for s in scores], style, **size)

    with tempfile.TemporaryDirectory() as work:
        bench, model = Bench(corpora, Path(work)), Path(work, "model")
        split = split_of(bench, "ap")
        fit = ["est", split.path, "-k", 100, "-o", model, "--force"]
        for name, runs in OURS.items():
            points = [
                (bench.ours(*fit, *o.split()), bench.exported(model)["topic_word"]) for o in runs
            ]
            draw(f"lda-cli {name}", points, "o-" if len(runs) > 1 else "*")
        for name, lengths in THEIRS.items():
            draw(name, [PEERS[name](split.train, 100, n) for n in lengths], "s--")
    for axes, title in (
        (left, "Held-out perplexity (lower is better)"),
        (right, "NPMI coherence (higher is better)"),
    ):
        axes.set(title=title, xlabel="Seconds: our whole process, a peer's fit alone")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(output, dpi=100)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
