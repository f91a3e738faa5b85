"""What every training command does around its plan: read, lock, log, checkpoint, save, print."""

import shlex
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import asdict
from functools import partial
from typing import IO, Any

import click

from lda_cli.cli.console import Stopped
from lda_cli.cli.run import Run
from lda_cli.cli.summary import summarise
from lda_cli.cli.writing import check_free, is_stdout
from lda_cli.corpus.corpus import Corpus
from lda_cli.corpus.reading import Source, read_corpus
from lda_cli.errors import BadFile, Problem
from lda_cli.events import note, progress
from lda_cli.fitting.checkpoints import Checkpoints, differences
from lda_cli.fitting.classic import ClassicEm, ClassicSettings
from lda_cli.fitting.job import Job, Settings
from lda_cli.fitting.loop import train, uninterrupted
from lda_cli.fitting.method import Method
from lda_cli.fitting.starts import given_topics
from lda_cli.models.base import Model
from lda_cli.models.saved import load_model, save_model
from lda_cli.output.log import IterationLog
from lda_cli.passes.places import place_for
from lda_cli.passes.threads import Threads
from lda_cli.store.shelf import Shelf
from lda_cli.store.workspace import Workspace, model_files

Plan = Callable[[Job], list[Method]]


def fit(
    run: Run,
    settings: Settings,
    plan: Plan,
    *,
    method: str = "",
    tagged: bool = False,
    start: Callable[[Job], Model | None] = given_topics,
    distributed: bool = False,
) -> None:
    """`start` loads what --init names; `distributed` says if --scheduler can serve the plan."""
    classic = isinstance(settings, ClassicSettings)
    if run.trace and not classic:
        raise click.UsageError("--trace needs --classic.", click.get_current_context())
    if run.scheduler and not distributed:
        reason = "--scheduler covers est --method vem, taglda-est and inf, without --classic."
        raise click.UsageError(reason, click.get_current_context())
    if is_stdout(run.output):
        raise click.UsageError("A model is a folder, so -o cannot be -.")
    check_free(run.log, run.force or run.resume, run.corpus, run.vocab)
    with ExitStack() as stack:
        workspace = stack.enter_context(Workspace(run.output, force=run.force))
        resuming = run.resume and workspace.checkpoint.exists()
        finished = run.resume and not (resuming and run.force) and bool(model_files(run.output))
        if workspace.checkpoint.exists() and not (run.resume or run.force):
            raise Problem(
                f"{workspace.path} holds a stopped run; add --resume, or --force to drop it"
            )
        if not finished:
            workspace.check_output()
        threads = Threads(run.threads)
        place = stack.enter_context(place_for(run.scheduler, threads))
        corpus = _read(run, tagged)
        job = Job(corpus if classic else corpus.merged(), settings, threads, place)
        command = click.get_current_context().command.name
        identity = {"command": command, "method": method, "corpus": job.corpus.fingerprint()}
        identity |= asdict(settings)
        if finished and not (changed := differences(load_model(run.output).settings, identity)):
            note(f"{run.output} is already finished.")
        elif finished and not run.force:
            raise Problem(f"{run.output} is the finished model of another run: {changed}")
        else:
            _train(run, job, plan, start, workspace, identity, resuming)
    summarise(load_model(run.output))


def _read(run: Run, tagged: bool) -> Corpus:
    try:
        corpus = read_corpus(Source(run.corpus, run.vocab), Shelf(run.memory), tagged=tagged)
    except BadFile as fault:
        from lda_cli.corpus.text.formats import holds_counts

        if run.corpus.is_file() and not holds_counts(run.corpus):
            raise Problem(f"{fault}. If this is raw text, run `lda-cli prepare` first.") from None
        raise
    if not corpus.n_tokens:
        raise BadFile(corpus.name, 1, "the corpus is empty: no document has a word")
    return corpus


def _train(
    run: Run,
    job: Job,
    plan: Plan,
    start: Callable[[Job], Model | None],
    workspace: Workspace,
    identity: dict[str, Any],
    resuming: bool,
) -> None:
    methods = plan(job)
    job.corpus.shelf.reserve(max(method.working_bytes() for method in methods))
    given = None if resuming else start(job)
    if not resuming:
        workspace.clear()
    with ExitStack() as stack:
        file = stack.enter_context((workspace.draft / "log.txt").open("ab"))
        checkpoints = Checkpoints(workspace.checkpoint, identity, file.tell, run.checkpoint_every)
        position = None
        if resuming:
            position, log_size = checkpoints.restore(methods)
            file.seek(file.truncate(min(log_size, file.tell())))
            note(f"Resuming {position.method.title} after iteration {len(position.objectives)}.")
        write = partial(_write_log, file, stack.enter_context(_log_copy(run)))
        log = IterationLog(write, job.corpus.vocabulary, run.log_beta == "full")
        if run.trace and isinstance(methods[-1], ClassicEm):
            methods[-1].tracer = log.trace
        try:
            position = train(methods, given, [log, checkpoints], position)
            with progress("Saving the model"):
                weights = position.document_weights()
                model, objectives = position.model, position.objectives
                save_model(workspace.draft, model, job.corpus, weights, objectives, identity)
        except Stopped as stop:
            with uninterrupted():
                checkpoints.save()
            if not workspace.checkpoint.exists():
                raise
            command = shlex.join(["lda-cli", *sys.argv[1:], *["--resume"] * (not run.resume)])
            raise Stopped(stop.signal, f"Stopped. To go on: {command}") from None
    with uninterrupted():
        workspace.publish()


def _log_copy(run: Run) -> AbstractContextManager[IO[bytes] | None]:
    if run.log is None or is_stdout(run.log):
        return nullcontext(sys.stdout.buffer if run.log else None)
    return run.log.open("ab" if run.resume else "wb")


def _write_log(file: IO[bytes], copy: IO[bytes] | None, text: str) -> None:
    file.write(data := text.encode())
    file.flush()
    if copy:
        with suppress(BrokenPipeError):  # the model is still wanted
            copy.write(data)
            copy.flush()
