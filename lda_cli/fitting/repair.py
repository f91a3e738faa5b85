"""A move that Gibbs sampling cannot make: join two halves of a theme, and part two joined themes.

A chain that has given one topic two themes, and another theme two topics, stays there for good.
"""

import numpy as np

from lda_cli.arrays import Doubles, Ints
from lda_cli.fitting.splitting import AllTokens
from lda_cli.passes.sampler import Tokens, document_counts
from lda_cli.passes.topics import overlaps

# Overlap in words plus overlap in documents. Two halves of a planted topic score about 1.4, and
# the closest topics of real corpora about 1.05.
SAME_THEME = 1.15
SAME_WORDS = 0.75  # overlap in words alone, for halves that have shared out the documents
# A surplus topic withers slowly. Below these shares of an even one, less overlap will do, or none.
WITHERING_SHARE, WITHERING_WORDS, DEAD_SHARE = 0.3, 0.4, 0.01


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


def repair(
    shards: list[Tokens], by_word: Ints, alpha: Doubles, random: "np.random.Generator"
) -> Doubles | None:
    """Move tokens in place, and return alpha to match; None if no topic could be freed."""
    n_topics = len(alpha)
    by_document = [document_counts(tokens, n_topics)[:, :n_topics] for tokens in shards]
    if not (pairs := joins(by_word[:, :n_topics], np.concatenate(by_document))):
        return None
    tokens, alpha = AllTokens(shards, n_topics), alpha.copy()
    others = set(np.flatnonzero(tokens.sizes).tolist()) - {*pairs, *pairs.values()}
    halves = [(*tokens.halve(topic, random), topic) for topic in sorted(others)]
    halves.sort(key=lambda half: -half[1])
    for (freed, kept), (upper, gain, parted) in zip(pairs.items(), halves, strict=False):
        if gain > 0:
            tokens.topics[tokens.members[freed]] = kept
            tokens.topics[tokens.members[parted][upper]] = freed
            alpha[kept] += alpha[freed]
            alpha[freed] = alpha[parted] = alpha[parted] / 2
    tokens.write_back()
    return alpha
