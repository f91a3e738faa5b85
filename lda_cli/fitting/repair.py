"""A move that Gibbs sampling cannot make: join two halves of a theme, and part two joined themes.

A chain that has given one topic two themes, and another theme two topics, stays there for good.
"""

import numpy as np

from lda_cli.arrays import Array, Doubles, Ints, row_runs
from lda_cli.passes.sampler import Tokens, document_counts

# Overlap in words plus overlap in documents. Two halves of a planted topic score about 1.4, and
# the closest topics of real corpora about 1.05.
SAME_THEME = 1.15
SAME_WORDS = 0.75  # overlap in words alone, for halves that have shared out the documents
# A surplus topic withers slowly. Below these shares of an even one, less overlap will do, or none.
WITHERING_SHARE, WITHERING_WORDS, DEAD_SHARE = 0.3, 0.4, 0.01
POWER_STEPS, ENOUGH_TOKENS = 12, 4000


def overlaps(counts: Array) -> Doubles:
    """The Bhattacharyya coefficients of the columns."""
    products = np.zeros((counts.shape[1],) * 2)
    for rows in row_runs(*counts.shape):
        roots = np.sqrt(counts[rows], dtype=np.float32)
        products += roots.T @ roots
    norms = np.sqrt(products.diagonal()) + 1e-9
    return products / np.outer(norms, norms)


def joins(by_word: Ints, by_document: Ints) -> dict[int, int]:
    """Topics that can be freed, each with the one that takes its tokens. None is in two pairs."""
    sizes, in_words = by_document.sum(axis=0), overlaps(by_word)
    alike = np.maximum((in_words + overlaps(by_document)) / SAME_THEME, in_words / SAME_WORDS)
    np.fill_diagonal(alike, -1)
    pairs: dict[int, int] = {}
    for freed in np.argsort(sizes, kind="stable").tolist():
        kept = int(alike[freed].argmax())
        share = sizes[freed] / sizes.mean()
        withering = share < WITHERING_SHARE and in_words[freed, kept] > WITHERING_WORDS
        wasted = alike[freed, kept] > 1 or withering or share < DEAD_SHARE
        if wasted and kept != freed and not {freed, kept} & {*pairs, *pairs.values()}:
            pairs[freed] = kept
    return pairs


def halve(words: Array, documents: Array, random: "np.random.Generator") -> tuple[Array, float]:
    """Part one topic's tokens along the leading axis of their correspondence analysis.

    Returns each token's side, and the likelihood gained by knowing it from the document.
    """
    every, all_words = 1 + len(words) // ENOUGH_TOKENS, words
    sampled = documents % every == documents[0] % every
    words, documents = words[sampled], documents[sampled] // every
    known, words = np.unique(words, return_inverse=True)
    n_w, n_d = np.bincount(words), np.bincount(documents)
    by_word = random.standard_normal(len(n_w))
    for _ in range(POWER_STEPS):
        # The added counts stop a few rare words or short documents from taking the axis.
        by_document = np.bincount(documents, by_word[words]) / (n_d + 3)
        by_word = np.bincount(words, by_document[documents]) / (n_w + 3)
        by_word -= by_word @ n_w / len(words)
        by_word /= np.abs(by_word).max() + 1e-300
    upper = np.bincount(documents, by_word[words] > 0)

    def entropy(part: Array, whole: Array) -> float:
        share = (part + 0.5) / (whole + 1)
        return float(-(part * np.log(share) + (whole - part) * np.log1p(-share)).sum())

    # Each document's own share would gain about half a nat by chance.
    gain = entropy(upper.sum(), n_d.sum()) - entropy(upper, n_d) - (n_d > 1).sum() / 2
    return np.isin(all_words, known[by_word > 0], kind="table"), gain * len(all_words) / len(words)


def repair(
    shards: list[Tokens], by_word: Ints, alpha: Doubles, random: "np.random.Generator"
) -> Doubles | None:
    """Move tokens in place, and return alpha to match; None if no topic could be freed."""
    n_topics = len(alpha)
    by_document = [document_counts(tokens, n_topics)[:, :n_topics] for tokens in shards]
    if not (pairs := joins(by_word[:, :n_topics], np.concatenate(by_document))):
        return None
    firsts = np.cumsum([0, *map(len, by_document)])
    words = np.concatenate([blocks.words for blocks, _ in shards])
    documents = np.concatenate([b.documents + n for (b, _), n in zip(shards, firsts, strict=False)])
    topics, alpha = np.concatenate([assigned for _, assigned in shards]), alpha.copy()
    members = np.split(np.argsort(topics, kind="stable"), np.cumsum(np.bincount(topics))[:-1])
    halves = [
        (*halve(words[tokens], documents[tokens], random), topic)
        for topic, tokens in enumerate(members)
        if len(tokens) and topic not in (*pairs, *pairs.values())
    ]
    halves.sort(key=lambda half: -half[1])
    for (freed, kept), (sides, gain, parted) in zip(pairs.items(), halves, strict=False):
        if gain > 0:
            topics[topics == freed] = kept
            topics[members[parted][sides]] = freed
            alpha[kept] += alpha[freed]
            alpha[freed] = alpha[parted] = alpha[parted] / 2
    ends = np.cumsum([len(assigned) for _, assigned in shards])
    for (_, assigned), part in zip(shards, np.split(topics, ends), strict=False):
        assigned[:] = part
    return alpha
