"""Starting topics: random, seeded from documents, or what --init names."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lda_cli import defaults
from lda_cli.arrays import Array, Doubles, aligned, padded_width, row_runs
from lda_cli.corpus.vocabulary import Vocabulary
from lda_cli.errors import BadFile, Problem
from lda_cli.events import note
from lda_cli.fitting.job import Job, given_or
from lda_cli.models import ldac
from lda_cli.models.base import Model
from lda_cli.models.lda import Lda
from lda_cli.models.saved import load_model
from lda_cli.passes.topics import log_topics
from lda_cli.store.folder import MANIFEST

NAMED_STARTS = ("auto", "random", "seeded")
TOPIC_STREAM, SEED_STREAM = 1, 2


def new_lda(
    job: Job, log_beta: Array, alpha: Doubles | None = None, eta: float = defaults.ETA
) -> Lda:
    """The command line's alpha and eta come before the ones that a start brings."""
    if alpha is None or job.settings.alpha is not None:
        alpha = job.settings.first_alpha()
    elif job.settings.alpha_rule == "symmetric":
        alpha = np.full(len(alpha), alpha.mean())
    eta = given_or(job.settings.eta, eta)
    return Lda(vocabulary=job.corpus.vocabulary, log_beta=log_beta, alpha=alpha, eta=np.array(eta))


def topics_from(job: Job, given: Model | None) -> Lda:
    """What a method starts from: the given model's topics, or else random or seeded ones."""
    if isinstance(given, Lda):
        return given
    n_topics, n_words = job.settings.n_topics, len(job.corpus.vocabulary)
    counts = aligned((n_words, padded_width(n_topics)), zero=False)

    def randomise(rows: slice) -> None:
        job.settings.random(TOPIC_STREAM, rows.start).random(dtype=np.float32, out=counts[rows])

    job.threads.map(randomise, row_runs(*counts.shape))
    if job.settings.init == "seeded":
        counts *= 0.01  # enough to part two topics that drew the same document
        _add_documents(job, counts)
    return new_lda(job, log_topics(counts, n_topics, 1.0, job.threads)[0])


def _add_documents(job: Job, counts: Array) -> None:
    filled, n_topics = np.flatnonzero(job.corpus.lengths), job.settings.n_topics
    chosen = job.settings.random(SEED_STREAM).choice(
        filled, n_topics, replace=n_topics > len(filled)
    )
    first = 0
    for part in job.corpus:
        for topic in np.flatnonzero((first <= chosen) & (chosen < first + len(part))):
            document = part[chosen[topic] - first : chosen[topic] - first + 1]
            np.add.at(counts[:, topic], document.words, document.counts)
        first += len(part)


def check_shape(job: Job, source: Path, matrix: Array, n_columns: int, noun: str) -> None:
    """A text matrix goes by id, so it must have a value for each word."""
    if matrix.shape[1] != n_columns:
        raise BadFile(
            source, None, f"it has {matrix.shape[1]} {noun}, and this fit has {n_columns}"
        )
    highest = np.flatnonzero(job.corpus.word_counts)[-1]
    if not highest < len(matrix) <= len(job.corpus.vocabulary) and job.corpus.vocabulary.named:
        n_words = len(job.corpus.vocabulary)
        raise BadFile(source, 1, f"it has {len(matrix):,} words, and the corpus has {n_words:,}")


def prefix_alpha(prefix: Path, matrix: Array) -> Doubles | None:
    if not ldac.beside(prefix, "other").exists():
        return None
    return np.full(matrix.shape[1], ldac.read_alpha(prefix, matrix.shape))


def in_ids_of(vocabulary: Vocabulary, logs: Array, old: Vocabulary, new_rows: Array) -> Array:
    """Reorder a model's rows for another vocabulary. A word that it lacks takes its `new_rows`."""
    ids = vocabulary.ids_in(old)
    return np.where(ids[:, None] >= 0, logs[ids], new_rows)


def given_topics(job: Job) -> Lda | None:
    """The model folder or prefix that --init names, in the corpus's word ids."""
    if job.settings.init in NAMED_STARTS:
        return None
    path, corpus = Path(job.settings.init), job.corpus
    if not (path / MANIFEST).exists() and ldac.beside(path, "beta").exists():
        logs = ldac.read_log_beta(path)
        check_shape(job, ldac.beside(path, "beta"), logs, job.settings.n_topics, "topics")
        old, start = Vocabulary.of_ids(len(logs)), new_lda(job, logs, prefix_alpha(path, logs))
    else:
        model = load_model(path).model
        if not model.probabilistic:
            raise Problem(f"--init needs topics that are probabilities, and {path} has none")
        if model.n_topics != job.settings.n_topics:
            raise Problem(f"{path} has {model.n_topics} topics, and -k is {job.settings.n_topics}")
        logs, old, arrays = model.log_word_topic(), model.vocabulary, model.arrays()
        start = new_lda(job, logs, arrays.get("alpha"), float(arrays.get("eta", 0)) or defaults.ETA)
    n_new = int((corpus.vocabulary.ids_in(old) < 0).sum())
    # A new word starts at its frequency in every topic, so its documents decide where it goes.
    frequencies = np.log((corpus.word_counts[:, None] + 0.5) / corpus.n_tokens).astype(logs.dtype)
    logs = in_ids_of(corpus.vocabulary, logs, old, frequencies)
    if n_new or len(old) != len(logs):
        note(f"Starting from {path}: {n_new:,} of the corpus's {len(logs):,} words are new to it.")
        logs -= np.logaddexp.reduce(logs, axis=0, dtype=np.float64).astype(logs.dtype)
    return replace(start, log_beta=logs)
