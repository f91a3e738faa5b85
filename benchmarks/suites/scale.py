"""Ten copies of imdb, a memory budget, checkpoints and Ctrl-C, and a cluster on this machine."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CORES, PROGRAM, Bench, Row, Timing
from benchmarks.splits import split_of


def _same(first: Path, second: Path) -> str:
    same = all(file.read_bytes() == (second / file.name).read_bytes() for file in first.iterdir())
    return "same bytes" if same else "DIFFERENT BYTES"


def _time_to_stop(*arguments: object) -> Timing:
    command = [PROGRAM, *map(str, arguments), "--log", "-", "--quiet"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    process.stdout.readline()
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    began = time.perf_counter()
    process.communicate()
    assert process.returncode == 130
    return Timing(time.perf_counter() - began)


def run(bench: Bench) -> Iterator[Row]:
    from distributed import LocalCluster

    if not (split := split_of(bench, "imdb")):
        return
    first, other, tenfold = (
        bench.work / "one.model",
        bench.work / "other.model",
        bench.work / "tenfold",
    )
    fit = ["est", split.path, "-k", 100, "--force", "-o"]
    one = bench.ours(*fit, first)
    yield Row("imdb, K = 100", one, str(split.score(bench.exported(first)["topic_word"])))
    yield Row(
        "with --memory 400M", bench.ours(*fit, other, "--memory", "400M"), _same(first, other)
    )
    yield Row("from Ctrl-C to exit", _time_to_stop(*fit, other))

    local = bench.ours(*fit, other, "--scheduler", "local")
    yield Row("with --scheduler local", local, _same(first, other), f"{CORES} threads", one)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with LocalCluster(n_workers=CORES, threads_per_worker=1, dashboard_address=None) as cluster:
        remote = ["--scheduler", cluster.scheduler_address]
        running = bench.ours(*fit, other, *remote)
        yield Row(
            f"on {CORES} running one-thread workers",
            running,
            _same(first, other),
            f"{CORES} threads",
            one,
        )
        plain = [*fit, other, "--init", "random", "--max-iter", 10]
        timings = bench.ours(*plain, *remote), bench.ours(*plain)
        yield Row(
            "the same, 10 EM iterations alone", timings[0], "", f"{CORES} threads", timings[1]
        )

    tenfold.mkdir()
    shutil.copy(split.path.with_name("vocab.txt"), tenfold)
    (tenfold / "model.input").write_bytes(split.path.read_bytes() * 10)
    fit[1] = tenfold
    ten = bench.ours(*fit, other)
    arrays = bench.exported(other)
    yield Row("ten copies of imdb", ten, str(split.score(arrays["topic_word"])), "one copy", one)
    yield Row("inf, ten copies", bench.ours("inf", other, tenfold, stdout=Path(os.devnull)))
    yield Row("from Ctrl-C to exit, ten copies", _time_to_stop(*fit, other))
    shutil.rmtree(tenfold)
