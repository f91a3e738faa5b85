"""Timing whole lda-cli processes and peers' fits, and the rows that compare them."""

import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

PROGRAM = Path(sys.executable).with_name("lda-cli")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A child's peak memory counts its parent's at the fork, so a small process does the measuring.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - began, peak, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None


@dataclass(frozen=True)
class Row:
    job: str
    ours: Timing
    quality: str = ""
    peer: str = ""
    theirs: Timing | None = None
    peer_quality: str = ""

    HEADER = (
        "| Job | Seconds | MB | Quality | Peer | Seconds | Quality | Ratio |\n" + "| --- " * 8 + "|"
    )

    def __str__(self) -> str:
        cells = [
            self.job,
            f"{self.ours.seconds:.2f}",
            f"{self.ours.megabytes:.0f}" if self.ours.megabytes else "",
            self.quality,
        ]
        if self.theirs:
            ratio = self.theirs.seconds / self.ours.seconds
            cells += [self.peer, f"{self.theirs.seconds:.2f}", self.peer_quality, f"{ratio:.3g}x"]
        return "| " + " | ".join(cells + [""] * (8 - len(cells))) + " |"


@dataclass(frozen=True)
class Bench:
    corpora: Path  # a folder for each corpus
    work: Path  # scratch space
    seeds: list[int] = field(default_factory=lambda: [1])

    def find(self, corpus: str, *patterns: str) -> Path | None:
        """A corpus's file. A suite skips the rows whose corpus is not there."""
        found = (path for p in patterns for path in sorted((self.corpora / corpus).glob(p)))
        return next(found, None)

    def ours(self, *arguments: object, stdout: Path | None = None, repeats: int = 1) -> Timing:
        """The median of some whole runs of lda-cli."""
        timings = []
        for _ in range(repeats):
            with (stdout or self.work / "stdout").open("wb") as output:
                command = [sys.executable, "-c", STOPWATCH, PROGRAM, *map(str, arguments)]
                done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=False)
            if done.returncode:
                raise RuntimeError(done.stderr.decode())
            seconds, peak = map(float, done.stderr.split()[-2:])
            timings.append(Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
        return sorted(timings, key=lambda timing: timing.seconds)[repeats // 2]

    def exported(self, model: Path) -> dict[str, Any]:
        self.ours("export", model, "--format", "npz", "-o", self.work / "model.npz", "--force")
        return dict(np.load(self.work / "model.npz"))


def timed(fit: Callable[[], object]) -> Timing:
    """A peer's fit alone, without its imports or reading, which favours the peer."""
    with warnings.catch_warnings(action="ignore"):
        began = time.perf_counter()
        fit()
        return Timing(time.perf_counter() - began)
