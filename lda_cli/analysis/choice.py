"""Choosing the number of topics, by fitting each candidate and scoring it on held-out text."""

import math
from dataclasses import dataclass

import numpy as np

from lda_cli.analysis.health import dead_topics
from lda_cli.analysis.perplexity import Completion
from lda_cli.analysis.quality import Quality, evaluate
from lda_cli.corpus.corpus import Corpus
from lda_cli.fitting.job import Job
from lda_cli.fitting.loop import train
from lda_cli.fitting.plans import lda_plan

LEAST_GAIN = 0.01  # of perplexity, for more topics to be worth having


@dataclass(frozen=True)
class Trial:
    n_topics: int
    n_dead: int
    quality: Quality
    completion: Completion


def try_topics(job: Job, method: str, test: Corpus) -> Trial:
    """Fit the job as `est` would, and score it on `test`."""
    fitted, tokens = train(lda_plan(job, method)), np.zeros(job.settings.n_topics)
    model, corpus = fitted.model, job.corpus
    for documents, weights in zip(corpus, fitted.document_weights(), strict=True):
        tokens += documents.lengths() @ model.proportions(weights)
    quality = evaluate(model, corpus.word_counts, test, corpus, job.threads, job.settings.seed)
    assert quality.completion is not None
    n_dead = len(dead_topics(tokens / tokens.sum()))
    return Trial(model.n_topics, n_dead, quality, quality.completion)


def best_of(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.completion.perplexity)


def recommend(trials: list[Trial]) -> Trial:
    """The fewest topics that predict about as well as the best number does."""
    best = best_of(trials).completion
    close = (trial for trial in trials if _is_close(trial.completion, best))
    return min(close, key=lambda trial: trial.n_topics)


def _is_close(completion: Completion, best: Completion) -> bool:
    """Within LEAST_GAIN, or within one standard error of the difference over documents."""
    gaps = best.log_likelihoods - completion.log_likelihoods
    gap = gaps.sum() / best.n_tokens
    error = math.sqrt(np.square(gaps - gap * best.tokens).sum()) / best.n_tokens
    return bool(gap <= max(math.log1p(LEAST_GAIN), error))
