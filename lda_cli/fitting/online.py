"""Stochastic variational EM (Hoffman, Blei and Bach, 2010). An iteration is one pass.

Each batch's statistics, scaled up to the corpus, are blended into a running average. As in
`vem`, the topics are the smoothed statistics themselves, not the mean of their logs.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from lda_cli.arrays import Arrays, Doubles, Floats, padded, row_runs
from lda_cli.corpus.corpus import shelve
from lda_cli.fitting.job import Job
from lda_cli.fitting.method import OBJECTIVE, Method
from lda_cli.fitting.priors import alpha_ceiling, fit_alpha
from lda_cli.fitting.starts import topics_from
from lda_cli.models.base import Model
from lda_cli.models.lda import Lda
from lda_cli.passes.estep import Effort, add_statistics, fit_documents
from lda_cli.passes.local import LocalPasses
from lda_cli.passes.topics import Emission, log_topics

EFFORT = Effort(soft_steps=1, max_steps=8, tolerance=2e-2)  # more steps give less coherent topics
BATCHES_A_PASS, BATCH_SIZES = 8, (128, 2048)
UPDATES = 24  # by default, enough passes to make this many
DELAY, DECAY = 2.0, 0.5
ORDER_STREAM = 6


def step_size(update: int) -> float:
    return float((DELAY + update) ** -DECAY)


class Online(Method):
    title = "Online EM"

    def __init__(self, job: Job) -> None:
        n_documents = job.corpus.n_documents
        self.batch_size = int(np.clip(math.ceil(n_documents / BATCHES_A_PASS), *BATCH_SIZES))
        super().__init__(job, math.ceil(UPDATES / math.ceil(n_documents / self.batch_size)), tol=0)

    @cached_property
    def passes(self) -> LocalPasses:
        # Equal batches: a short last one would be scaled up into noise.
        n_documents = self.corpus.n_documents
        size = math.ceil(n_documents / math.ceil(n_documents / self.batch_size))
        batches = shelve(self.corpus, self.corpus.shelf, size)
        return self.job.local_passes(replace(self.corpus, shards=batches))

    def start(self, given: Model | None) -> Arrays:
        lda = topics_from(self.job, given)
        sizes = self.corpus.n_tokens * lda.alpha / lda.alpha.sum()
        counts = padded(np.exp(lda.log_beta) * sizes.astype(np.float32))
        return lda.arrays() | {"counts": counts, "n_updates": np.array(0)}

    def step(self, state: Arrays, iteration: int) -> Arrays:
        log_beta, alpha, counts = state["log_beta"], state["alpha"], padded(state["counts"])
        n_updates, bound, shards = int(state["n_updates"]), 0.0, self.passes.shards
        for index in self.settings.random(ORDER_STREAM, iteration).permutation(len(shards)):
            documents = shards[index].documents
            if not (lengths := documents.lengths()).any():
                continue
            emission = Emission.from_logs(log_beta, self.threads)
            fitted = fit_documents(documents, emission, alpha, EFFORT, self.threads)
            statistics = self.passes.zeros(self.shape)
            add_statistics(
                shards[index], emission, fitted.ratios, fitted.weights, self.threads, statistics
            )
            # A batch counts for its tokens, so a few short documents move the topics little.
            rate = min(1, step_size(n_updates) * len(shards) * lengths.sum() / self.corpus.n_tokens)
            self._blend(counts, statistics, rate, self.corpus.n_tokens / lengths.sum())
            log_beta, _ = log_topics(counts, self.n_topics, float(state["eta"]), self.threads)
            mean_log_theta = fitted.log_theta / np.count_nonzero(lengths)
            most = alpha_ceiling(self.settings, n_updates // 8)
            best = fit_alpha(alpha, mean_log_theta, self.settings.alpha_rule, most)
            alpha = alpha + rate * (best - alpha)
            n_updates, bound = n_updates + 1, bound + fitted.bounds.sum()
        arrays = {"log_beta": log_beta, "alpha": alpha, "counts": counts}
        return state | arrays | {"n_updates": np.array(n_updates), OBJECTIVE: np.array(bound)}

    def _blend(self, counts: Floats, statistics: Doubles, rate: float, scale: float) -> None:
        def blend(rows: slice) -> None:
            counts[rows] *= np.float32(1 - rate)
            counts[rows] += statistics[rows].astype(np.float32) * np.float32(rate * scale)

        self.threads.map(blend, row_runs(*self.shape))

    def model(self, state: Arrays) -> Lda:
        return Lda.of(state, self.corpus.vocabulary)
