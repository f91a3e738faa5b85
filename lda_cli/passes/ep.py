"""Expectation propagation over a shard: by document for gamma, then by word for the statistics."""

from dataclasses import dataclass

import numpy as np

from lda_cli.arrays import Doubles, Floats, aligned, even_runs, padded
from lda_cli.corpus.documents import Documents
from lda_cli.kernels import ep
from lda_cli.passes.estep import CELLS_A_TASK, ByWord, Effort, document_runs, fit_documents
from lda_cli.passes.shard import Shard
from lda_cli.passes.threads import Threads
from lda_cli.passes.topics import Emission, count_tables

GAMMA, SITES = "gamma", "sites"  # the shard state
VARIATIONAL_START = Effort(soft_steps=2, max_steps=20, tolerance=1e-2)


@dataclass(frozen=True)
class Propagated:
    mass: Floats  # each document's tokens in each topic
    ratios: Floats
    likelihoods: Doubles


@dataclass(frozen=True)
class Propagation:
    emission: Emission
    alpha: Doubles
    max_steps: int
    tolerance: float  # the share of a document's tokens that may still move in a step

    def first_guess(self, documents: Documents, threads: Threads) -> tuple[Floats, Floats]:
        """The variational gamma, and new sites."""
        gamma = fit_documents(documents, self.emission, self.alpha, VARIATIONAL_START, threads).mass
        gamma[:, len(self.alpha) :] = 0
        gamma += padded(self.alpha)
        return gamma, np.zeros((len(documents.words), 2), np.float32)

    def refine(
        self, documents: Documents, gamma: Floats, sites: Floats, threads: Threads
    ) -> Propagated:
        """Changes gamma and the sites in place."""
        emission, alpha = self.emission, padded(self.alpha)
        out = Propagated(
            aligned(gamma.shape), np.empty(len(sites), np.float32), np.empty(len(documents))
        )

        def refine_run(rows: slice) -> None:
            ep.infer(
                documents.starts[rows.start : rows.stop + 1], documents.words, documents.counts,
                emission.topics, emission.log_scales, alpha, emission.n_topics, self.max_steps,
                self.tolerance, gamma[rows], sites, out.mass[rows], out.ratios,
                out.likelihoods[rows],
            )  # fmt: skip

        threads.map(refine_run, document_runs(documents, gamma.shape[1]))
        return out

    def visit(
        self, from_previous: bool, shard: Shard, threads: Threads, statistics: Doubles
    ) -> tuple[float, Doubles]:
        """Add a shard's statistics, and return its log likelihood and the tables for alpha."""
        if from_previous:
            gamma, sites = shard.update(GAMMA), shard.update(SITES)
        else:
            gamma, sites = self.first_guess(shard.documents, threads)
        found = self.refine(shard.documents, gamma, sites, threads)
        if not from_previous:
            shard.write(GAMMA, gamma.shape)[...] = gamma
            shard.write(SITES, sites.shape)[...] = sites
        index, emission = shard.layout(ByWord.build), self.emission

        def add(run: slice) -> None:
            ep.add_statistics(
                index.rows[run], index.starts[run.start : run.stop + 1], index.entries,
                index.documents, found.ratios, sites, gamma, emission.topics, emission.n_topics,
                statistics,
            )  # fmt: skip

        threads.map(add, even_runs(index.starts, CELLS_A_TASK / gamma.shape[1]))
        return float(found.likelihoods.sum()), count_tables(found.mass, self.alpha, threads)
