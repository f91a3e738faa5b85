"""What Gibbs sampling and CVB0 share: counts in place of topics, and priors learned from them."""

from functools import cached_property

import numpy as np

from lda_cli import defaults
from lda_cli.arrays import Array, Arrays, Doubles, Floats
from lda_cli.errors import Problem
from lda_cli.fitting.job import Job, given_or
from lda_cli.fitting.method import Method
from lda_cli.fitting.priors import Draws, collapsed_alpha, collapsed_eta
from lda_cli.fitting.starts import topics_from
from lda_cli.models.base import Model
from lda_cli.models.lda import Lda
from lda_cli.passes.estep import Effort, fit_documents
from lda_cli.passes.local import LocalPasses
from lda_cli.passes.shard import Shard
from lda_cli.passes.topics import count_tables, log_topics

# So few tokens ask for priors that blur every topic, and let a chain swap its topics' numbers.
TINY_TOKENS, MOST_TINY_PRIOR = 500, 0.1


class Collapsed(Method):
    """The objective is the log probability of each token given all the others, summed."""

    # Words come in bursts, so training counts ask for less smoothing than new documents need.
    least_eta = 0.02

    def __init__(self, job: Job, max_iter: int, tol: float) -> None:
        super().__init__(job, max_iter, tol)
        self.tiny = self.corpus.n_tokens < TINY_TOKENS
        if self.settings.eta == 0:
            raise Problem("--eta 0 needs --method vem and --init random, seeded or a model")

    @cached_property
    def passes(self) -> LocalPasses:
        return self.job.local_passes(self.corpus)

    @cached_property
    def documents(self) -> Draws:
        return Draws(self.corpus.lengths)

    def given_or_seeded(self, given: Model | None) -> Lda | None:
        return topics_from(self.job, given) if given or self.settings.init == "seeded" else None

    def first_weights(self, lda: Lda, shard: Shard) -> Floats:
        """Each document's topic weights under the starting topics, roughly."""
        effort = Effort(soft_steps=5, max_steps=1, tolerance=0)
        emission = lda.emission(self.threads)
        return fit_documents(shard.documents, emission, lda.alpha, effort, self.threads).weights

    def first_priors(self, given: Lda | None) -> Arrays:
        if given:
            return {"alpha": given.alpha, "eta": given.eta}
        eta = given_or(self.settings.eta, defaults.ETA)
        return {"alpha": self.settings.first_alpha(), "eta": np.array(eta)}

    def objective(self, state: Arrays, log_norms: float) -> Doubles:
        return np.array(log_norms - self.documents.log_normalisers(state["alpha"].sum()))

    def learn_priors(
        self, state: Arrays, tables: Doubles, counts: Array, totals: Doubles
    ) -> Arrays:
        alpha = collapsed_alpha(state["alpha"], tables, self.documents, self.settings.alpha_rule)
        eta = float(state["eta"])
        if self.settings.eta is None:
            word_tables = count_tables(counts, np.full(self.n_topics, eta), self.threads).sum()
            eta = collapsed_eta(
                eta, word_tables, totals[: self.n_topics], len(counts), self.least_eta
            )
        if self.tiny:
            alpha = np.minimum(alpha, np.maximum(self.settings.first_alpha(), MOST_TINY_PRIOR))
            eta = min(eta, self.settings.eta or MOST_TINY_PRIOR)
        return {"alpha": alpha, "eta": np.array(eta)}

    def lda(self, state: Arrays, counts: Array, n_samples: int = 1) -> Lda:
        log_beta, _ = log_topics(
            counts, self.n_topics, float(state["eta"]) * n_samples, self.threads
        )
        return Lda.of(state | {"log_beta": log_beta}, self.corpus.vocabulary)
