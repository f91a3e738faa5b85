"""--scheduler, on a real scheduler and worker processes, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from support import PROGRAM, ROOT, SAMPLES, folder_bytes, plant, refused, run, write_corpus

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def cluster(folder, *worker_folders):
    """Yields the address and the workers. Each worker imports from the folder it starts in."""
    file, processes = folder / "scheduler.json", []

    def start(program, *arguments, cwd=folder):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *arguments]
        log = (folder / f"{len(processes)}.log").open("w")
        with log:
            processes.append(subprocess.Popen(command, cwd=cwd, stderr=log))

    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        for cwd in worker_folders:
            start("dask_worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny", cwd=cwd)
        wait_for(
            lambda: (
                (folder / "0.log").read_text().count("Starting worker compute")
                == len(worker_folders)
            )
        )
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Three shards."""
    return write_corpus(
        tmp_path_factory.mktemp("corpus"), plant(n_words=60, n_documents=20_000, length=12).counts
    )


def test_a_cluster_gives_the_local_bytes_even_if_a_worker_dies(tmp_path, corpus):
    fit = ["est", corpus, "-k", 7, "--max-iter", 25, "--tol", 0]
    tagged = ["taglda-est", SAMPLES / "slides-taglda", "-k", 2]
    run(*fit, "-o", tmp_path / "local")
    run(*tagged, "-o", tmp_path / "local-tagged")
    with cluster(tmp_path, tmp_path, tmp_path, tmp_path) as (address, workers):
        run(*tagged, "-o", tmp_path / "tagged", "--scheduler", address)
        assert folder_bytes(tmp_path / "tagged") == folder_bytes(tmp_path / "local-tagged")
        infer = ["inf", tmp_path / "local", corpus, "--likelihood"]
        assert run(*infer, "--scheduler", address).stdout == run(*infer).stdout

        # With no checkpoint every pass is replayed; with them, only those since the last.
        for seconds in (999, 0.2):
            output = tmp_path / f"remote-{seconds}"
            options = ["-o", output, "--scheduler", address, "--checkpoint-every", seconds]
            process = subprocess.Popen(
                [*PROGRAM, *map(str, fit + options), "--log", "-"],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            assert "Iteration 8\n" in process.stdout
            workers.pop().kill()
            errors = process.communicate()[1]
            assert process.returncode == 0 and "lost the worker" in errors, errors
            assert folder_bytes(output) == folder_bytes(tmp_path / "local")


def test_a_local_cluster_stays_on_loopback_and_resumes(tmp_path, corpus):
    fit = ["est", corpus, "-k", 7, "--init", "random", "--max-iter", 40, "--tol", 0, "--threads", 2]
    command = [*PROGRAM, *map(str, fit), "-o", tmp_path / "a", "--scheduler", "local", "--log", "-"]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    assert "Iteration 2\n" in process.stdout
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    listening = [c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"]
    os.killpg(process.pid, 2)
    errors = process.communicate()[1]
    assert len(listening) >= 3 and set(listening) == {"127.0.0.1"}
    assert process.returncode == 130 and "Traceback" not in errors, errors
    assert "Resuming" in run(*fit, "-o", tmp_path / "a", "--resume", "--scheduler", "local").stderr
    run(*fit, "-o", tmp_path / "b")
    assert folder_bytes(tmp_path / "a") == folder_bytes(tmp_path / "b")


def test_a_worker_with_another_version_is_refused(tmp_path):
    shutil.copytree(
        ROOT / "lda_cli", tmp_path / "old/lda_cli", ignore=shutil.ignore_patterns("*.so")
    )
    (tmp_path / "old/lda_cli/__init__.py").write_text('__version__ = "0.0.1"\n')
    with cluster(tmp_path, tmp_path / "old") as (address, _):
        error = refused(
            "est", SAMPLES / "notices", "-k", 2, "-o", tmp_path / "m", "--scheduler", address
        )
    assert "has lda-cli 0.0.1" in error


def test_an_unreachable_scheduler_and_an_uncovered_method(tmp_path):
    fit = ["est", SAMPLES / "notices", "-k", 2, "-o", tmp_path / "m", "--scheduler"]
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        assert "cannot reach" in refused(*fit, f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
    assert "--scheduler covers" in run(*fit, "local", "--method", "gibbs", code=2).stderr
    assert not list(tmp_path.iterdir())
