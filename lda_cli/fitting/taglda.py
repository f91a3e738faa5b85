"""Fitting TagLDA: by its equations, and as the slides' program ran it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lda_cli import defaults
from lda_cli.arrays import Array, Arrays, Doubles, Offsets
from lda_cli.corpus.vocabulary import Vocabulary
from lda_cli.errors import Problem
from lda_cli.fitting.classic import ClassicEm, ClassicSettings, Statistics
from lda_cli.fitting.job import Job, Settings
from lda_cli.fitting.starts import (
    NAMED_STARTS,
    check_shape,
    given_topics,
    in_ids_of,
    new_lda,
    prefix_alpha,
    topics_from,
)
from lda_cli.fitting.vem import VariationalEm
from lda_cli.models import ldac
from lda_cli.models.base import Model
from lda_cli.models.classic import Posterior
from lda_cli.models.lda import safe_log
from lda_cli.models.saved import load_model
from lda_cli.models.taglda import Pairs, TagLda, log_prior, normalisers_of, update_factor
from lda_cli.passes.base import Passes
from lda_cli.passes.topics import Emission
from lda_cli.store.folder import MANIFEST

ROUNDS = 2  # of tau then pi, in one M-step


@dataclass(frozen=True, kw_only=True)
class TagSettings(Settings):
    sigma: float = defaults.SIGMA
    tag_sigma: float = defaults.SIGMA


@dataclass(frozen=True, kw_only=True)
class ClassicTagSettings(TagSettings, ClassicSettings):
    pass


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


class TagEm(VariationalEm):
    settings: TagSettings

    @cached_property
    def pairs(self) -> Pairs:
        n_tags = len(tags_of(self.job))
        keys = [np.unique(Pairs.keys_of(documents, n_tags)) for documents in self.corpus]
        return Pairs(np.unique(np.concatenate(keys)), n_tags)

    @cached_property
    def passes(self) -> Passes:
        return self.job.passes(replace(self.corpus.changed(self.pairs.as_words), tags=None))

    def working_bytes(self) -> int:
        by_pair = 28 * len(self.pairs.keys) * self.shape[1]
        return super().working_bytes() + by_pair + 20 * self.shape[0] * self.pairs.n_tags

    def start(self, given: Model | None) -> Arrays:
        state = factors_from(self.job, given).arrays()
        state |= {name: state[name].astype(np.float32, order="C") for name in ("tau", "pi")}
        return state | self._log_prior(state)

    def _log_prior(self, state: Arrays) -> Arrays:
        parts = (state["tau"], self.settings.sigma), (state["pi"], self.settings.tag_sigma)
        total = sum(log_prior(logs, float(state["eta"]), sigma) for logs, sigma in parts)
        return {"log_prior": np.array(total)}

    def model(self, state: Arrays) -> TagLda:
        return TagLda.of(state, self.corpus.vocabulary, self.corpus.tags)

    def emission(self, state: Arrays) -> Emission:
        return Emission.from_logs(self.model(state).log_emission(self.pairs), self.threads)

    def maximise(self, state: Arrays, statistics: Doubles, rounds: int = ROUNDS) -> Arrays:
        pairs, eta, by_pair = self.pairs, float(state["eta"]), statistics[:, : self.n_topics]
        by_topic = _summed(by_pair, pairs.words, self.shape[0])
        tokens = _summed(by_pair, pairs.tags, pairs.n_tags).T
        by_tag = np.zeros(state["pi"].shape, np.float32)
        by_tag[pairs.words, pairs.tags] = by_pair.sum(axis=1)
        tau, pi, z = state["tau"], state["pi"], state["normalisers"]
        for _ in range(rounds):
            pi, z = update_factor(
                by_tag, tau, tokens / z, eta, self.settings.tag_sigma, self.threads
            )
            tau, z = update_factor(
                by_topic, pi, (tokens / z).T, eta, self.settings.sigma, self.threads
            )
            z = z.T
        arrays = {
            "tau": tau,
            "pi": pi,
            "normalisers": np.ascontiguousarray(z),
            "tag_counts": tokens,
        }
        return arrays | self._log_prior(state | arrays)


def _summed(rows: Doubles, groups: Offsets, n_groups: int) -> Doubles:
    return np.stack([np.bincount(groups, column, n_groups) for column in rows.T], axis=1)


class ClassicTagLda(ClassicEm):
    """The slides' printed run, which departs from their equations: see docs/taglda.md."""

    kind = "taglda"
    settings: ClassicTagSettings

    def working_bytes(self) -> int:
        return super().working_bytes() + 56 * self.shape[0] * len(tags_of(self.job))

    def start(self, given: Model | None) -> Arrays:
        state = factors_from(self.job, given).arrays() | {"eta": np.array(self.settings.eta or 0.0)}
        return state | {name: state[name].astype(np.float64) for name in ("tau", "pi")}

    def model(self, state: Arrays) -> TagLda:
        return TagLda.of(state, self.corpus.vocabulary, self.corpus.tags)

    def no_statistics(self) -> Statistics:
        factors = ("Tau", "Topic", self.n_topics), ("Pi", "Tag", len(tags_of(self.job)))
        return {
            (f"{name} suff stats {order}", prefix): np.zeros((self.shape[0], width))
            for name, prefix, width in factors
            for order in (1, 2)
        } | {("", ""): np.zeros((len(tags_of(self.job)), self.n_topics))}

    def accumulate(self, state: Arrays, posterior: Posterior, statistics: Statistics) -> None:
        tau_first, tau_second, pi_first, pi_second, by_tag = statistics.values()
        words, tags = posterior.documents.words, posterior.documents.tags
        assert tags is not None
        tokens = posterior.tokens()
        demand = tokens / posterior.xi[:, None]
        np.add.at(tau_first, words, tokens)
        np.add.at(tau_second, words, demand * np.exp(state["pi"][words, tags])[:, None])
        np.add.at(pi_first, (words, tags), posterior.documents.counts)
        np.add.at(pi_second, (words, tags), (demand * np.exp(state["tau"][words])).sum(axis=1))
        np.add.at(by_tag, tags, tokens)

    def maximise(self, state: Arrays, statistics: Statistics) -> Arrays:
        def printed_root(first: Doubles, second: Doubles, sigma: float) -> Doubles:
            return safe_log(sigma * (np.sqrt(second**2 + 4 * (first + state["eta"])) - second) / 2)

        tau_first, tau_second, pi_first, pi_second, by_tag = statistics.values()
        tau = printed_root(tau_first, tau_second, self.settings.sigma)
        pi = printed_root(pi_first, pi_second, self.settings.tag_sigma)
        return {
            "tau": tau,
            "pi": pi,
            "normalisers": normalisers_of(tau, pi),
            "tag_counts": by_tag.T,
        }
