"""Every command on a tiny corpus, a usual one, and one ten times that."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row
from lda_cli.corpus.lines import text_lines

COMMANDS = [
    "prepare TEXT --text-column text -o CORPUS",
    "prepare TEXT --text-column subject --text-column text -o TAGGED",
    "est CORPUS -k 20 -o MODEL",
    *(f"est CORPUS -k 20 --method {name} -o OTHER" for name in ("gibbs", "cvb0", "online", "ep")),
    "est CORPUS -k 20 --classic --max-iter 1 -o OTHER",
    "taglda-est TAGGED -k 20 -o OTHER",
    *(f"{name}-est CORPUS -k 20 -o OTHER" for name in ("plsa", "lsi", "ctm")),
    "slda-est CORPUS -k 20 --response size -o OTHER",
    "hlda-est CORPUS --depth 3 -o OTHER",
    "choose-k CORPUS -k 10,20",
    "inf MODEL CORPUS",
    "inf MODEL TEXT",
    "inf MODEL CORPUS --assignments --format jsonl",
    "eval MODEL CORPUS",
    "show-topics MODEL --docs 3",
    "search MODEL people",
    "report MODEL -o FILE",
    *(f"export MODEL --format {name} -o FILE" for name in ("npz", "doc-topics", "pyldavis")),
    "export MODEL --format lda-c -o FOLDER",
]


def run(bench: Bench) -> Iterator[Row]:
    if not (path := bench.find("20news", "*.jsonl*")):
        return
    posts = [json.loads(line) for _, line in text_lines(path)]
    lines = [json.dumps(post | {"size": len(post["text"]) ** 0.1}) + "\n" for post in posts]
    sizes = [lines[::400], lines[::10], lines]
    for index, part in enumerate(sizes):
        (bench.work / f"TEXT{index}").write_text("".join(part))
    for command in COMMANDS:
        timings = []
        for index in range(len(sizes)):
            words = [bench.work / f"{w}{index}" if w.isupper() else w for w in command.split()]
            timings.append(
                bench.ours(*words, *["--force"] * ("-o" in words), stdout=Path(os.devnull))
            )
        smaller = zip(sizes, timings[:-1], strict=False)
        others = "; ".join(
            f"{len(p):,}: {t.seconds:.2f} s, {t.megabytes:.0f} MB" for p, t in smaller
        )
        yield Row(f"`{command}`", timings[-1], others)
