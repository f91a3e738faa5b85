"""Inference by the slides' and lda-c's own procedure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lda_cli.arrays import Doubles, even_runs
from lda_cli.corpus.documents import Documents
from lda_cli.errors import Problem
from lda_cli.kernels import classic
from lda_cli.models.base import Inference, Model
from lda_cli.models.dirichlet import DirichletModel
from lda_cli.passes.threads import Threads

CELLS_A_RUN = 1 << 16
DOCUMENT_TOLERANCES = {"lda": 1e-5, "taglda": 1e-4}


@dataclass(frozen=True)
class Posterior:
    documents: Documents
    gamma: Doubles
    bounds: Doubles
    phi: Doubles
    xi: Doubles

    def tokens(self) -> Doubles:
        """Entries x topics: how many of each entry's tokens each topic takes."""
        return self.phi * self.documents.counts[:, None]

    def by_document(self) -> Iterator["Posterior"]:
        for d, (first, last) in enumerate(pairwise(self.documents.starts)):
            row, entries = slice(d, d + 1), slice(first, last)
            yield Posterior(
                self.documents[row], self.gamma[row], self.bounds[row], self.phi[entries],
                self.xi[entries],
            )  # fmt: skip


@dataclass(frozen=True)
class Classic:
    model: DirichletModel
    max_steps: int  # -1 for no limit
    tolerance: float

    @classmethod
    def of(
        cls, model: Model, document_max_iter: int | None = None, document_tol: float | None = None
    ) -> "Classic":
        """The slides' settings, unless others are given."""
        if not isinstance(model, DirichletModel) or model.kind not in DOCUMENT_TOLERANCES:
            raise Problem("--classic and --settings serve only LDA and TagLDA models")
        tolerance = DOCUMENT_TOLERANCES[model.kind] if document_tol is None else document_tol
        return cls(model, document_max_iter or 100, tolerance)

    def runs(self, documents: Documents) -> list[Documents]:
        """Small enough that phi can be kept for all their entries."""
        cuts = even_runs(documents.starts, CELLS_A_RUN / self.model.n_topics)
        return [documents[rows] for rows in cuts]

    def posterior(self, documents: Documents) -> Posterior:
        results = classic.infer(
            documents.starts, documents.counts, *self.model.classic_terms(documents),
            np.ascontiguousarray(self.model.alpha, np.float64), self.max_steps, self.tolerance,
        )  # fmt: skip
        return Posterior(documents, *results)

    def infer(self, documents: Documents, threads: Threads, *, assign: bool = False) -> Inference:
        def summarise(run: Documents) -> tuple[Doubles, ...]:
            posterior = self.posterior(run)
            return posterior.gamma, posterior.bounds, posterior.phi.argmax(axis=1)

        parts = threads.map(summarise, self.runs(documents))
        gamma, bounds, topics = map(np.concatenate, zip(*parts, strict=True))
        return Inference(gamma, bounds, topics.astype(np.int32) if assign else None)
