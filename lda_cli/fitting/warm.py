"""`--init auto`: Gibbs sampling on a bounded sample of the corpus, chosen by its size and K."""

from dataclasses import replace

import numpy as np

from lda_cli import defaults
from lda_cli.corpus.corpus import Corpus
from lda_cli.corpus.documents import Documents
from lda_cli.events import note
from lda_cli.fitting.gibbs import Gibbs
from lda_cli.fitting.job import Job
from lda_cli.fitting.method import Method

MOST_TOKENS = 12_000_000
LONGEST_DOCUMENT = 50_000
SAMPLE_STREAM = 7


class WarmStart(Gibbs):
    title = "Warm start"
    logged = False


def thinned(documents: Documents) -> Documents:
    """Scale down the counts of any document too long to sample token by token."""
    lengths = documents.lengths()
    if lengths.max() <= LONGEST_DOCUMENT:
        return documents
    scales = np.minimum(1, LONGEST_DOCUMENT / np.maximum(lengths, 1))[documents.rows()]
    return replace(documents, counts=np.ceil(documents.counts * scales).astype(np.int32))


def sample_of(job: Job, corpus: Corpus, n_tokens: int) -> Corpus:
    if corpus.n_tokens <= n_tokens:
        return corpus
    order = job.settings.random(SAMPLE_STREAM).permutation(corpus.n_documents)
    keep = np.zeros(corpus.n_documents, bool)
    keep[order[: 1 + np.searchsorted(np.cumsum(corpus.lengths[order]), n_tokens)]] = True
    return corpus.subset(keep)


def warm_start(job: Job) -> list[Method]:
    """The unlogged methods that come first in a plan; none unless --init is auto."""
    if job.settings.init != "auto":
        return []
    corpus = sample_of(job, job.corpus.untagged().changed(thinned), MOST_TOKENS)
    settings = replace(job.settings, max_iter=None, tol=None, eta=job.settings.eta or None)
    n_iterations = 20
    note(
        f"Warm start: {n_iterations * defaults.SWEEPS_AN_ITERATION} Gibbs sweeps over "
        f"{corpus.n_documents:,} documents."
    )
    return [WarmStart(replace(job, corpus=corpus, settings=settings), n_iterations)]
