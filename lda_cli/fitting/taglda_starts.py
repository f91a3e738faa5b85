"""TagLDA's starting tau and pi: from --init, or from plain topics."""

from pathlib import Path

import numpy as np

from lda_cli import defaults
from lda_cli.arrays import Array, Doubles
from lda_cli.corpus.vocabulary import Vocabulary
from lda_cli.errors import Problem
from lda_cli.fitting.classic import ClassicSettings
from lda_cli.fitting.job import Job
from lda_cli.fitting.starts import (
    NAMED_STARTS,
    check_shape,
    given_topics,
    in_ids_of,
    new_lda,
    prefix_alpha,
    topics_from,
)
from lda_cli.models import ldac
from lda_cli.models.base import Model
from lda_cli.models.saved import load_model
from lda_cli.models.taglda import TagLda, normalisers_of
from lda_cli.store.folder import MANIFEST


def tags_of(job: Job) -> Vocabulary:
    assert job.corpus.tags is not None
    return job.corpus.tags


def new_taglda(job: Job, tau: Array, pi: Array, alpha: Doubles | None, eta: float) -> TagLda:
    priors, shape = new_lda(job, tau, alpha, eta), (tau.shape[1], pi.shape[1])
    return TagLda(
        vocabulary=job.corpus.vocabulary, tags=tags_of(job), tau=tau, pi=pi, alpha=priors.alpha,
        eta=priors.eta, normalisers=normalisers_of(tau, pi), tag_counts=np.ones(shape),
        classic=np.array(isinstance(job.settings, ClassicSettings), np.int32),
    )  # fmt: skip


def given_factors(job: Job) -> Model | None:
    """What --init names: tau and pi, or else plain topics."""
    path, words, tags = Path(job.settings.init), job.corpus.vocabulary, tags_of(job)
    if job.settings.init in NAMED_STARTS:
        return None
    alpha: Doubles | None
    if (path / MANIFEST).exists():
        model = load_model(path).model
        if not isinstance(model, TagLda) or model.n_topics != job.settings.n_topics:
            return given_topics(job)
        assert model.tags is not None
        tau, pi, alpha, eta = model.tau, model.pi, model.alpha, float(model.eta) or defaults.ETA
        old_words, old_tags = model.vocabulary, model.tags
    elif ldac.beside(path, "tau").exists():
        tau, pi = (ldac.read_logs(ldac.beside(path, name)) for name in ("tau", "pi"))
        check_shape(job, ldac.beside(path, "tau"), tau, job.settings.n_topics, "topics")
        check_shape(job, ldac.beside(path, "pi"), pi, len(tags), "tags")
        if len(tau) != len(pi):
            raise Problem(f"{path}.tau has {len(tau):,} words and {path}.pi has {len(pi):,}")
        alpha, eta = prefix_alpha(path, tau), defaults.ETA
        old_words, old_tags = Vocabulary.of_ids(len(tau)), Vocabulary.of_ids(len(tags))
    else:
        return given_topics(job)
    pi = in_ids_of(tags, pi.T, old_tags, pi.mean(axis=1)).T
    tau, pi = (in_ids_of(words, logs, old_words, logs.mean(axis=0)) for logs in (tau, pi))
    return new_taglda(job, tau, pi, alpha, eta)


def factors_from(job: Job, given: Model | None) -> TagLda:
    if isinstance(given, TagLda):
        return given
    lda = topics_from(job, given)
    pi = np.zeros((len(lda.log_beta), len(tags_of(job))), np.float32)
    return new_taglda(job, lda.log_beta, pi, lda.alpha, float(lda.eta))
