"""Parting topics: one in two for a repair, or all of a coarse model's into more."""

import numpy as np

from lda_cli.arrays import Array, Offsets, offsets
from lda_cli.passes.sampler import Tokens

POWER_STEPS, ENOUGH_TOKENS = 12, 4000


class AllTokens:
    """A copy of several shards' tokens, to be moved between topics and then written back."""

    def __init__(self, shards: list[Tokens], n_topics: int) -> None:
        firsts = offsets(np.array([blocks.tiles[-1] for blocks, _ in shards]))
        self.shards, self.n_documents = shards, int(firsts[-1])
        self.words = np.concatenate([blocks.words for blocks, _ in shards])
        rows = (b.documents + np.int32(n) for (b, _), n in zip(shards, firsts, strict=False))
        self.documents = np.concatenate(list(rows))
        self.topics = np.concatenate([assigned for _, assigned in shards])
        self.sizes = np.bincount(self.topics, minlength=n_topics)
        self.members = np.split(np.argsort(self.topics, kind="stable"), np.cumsum(self.sizes)[:-1])

    def halve(self, topic: int, random: "np.random.Generator") -> tuple[Array, float]:
        return _halve(self.words[self.members[topic]], self.documents[self.members[topic]], random)

    def write_back(self) -> None:
        ends = np.cumsum([len(assigned) for _, assigned in self.shards])
        for (_, assigned), part in zip(self.shards, np.split(self.topics, ends), strict=False):
            assigned[:] = part


def _halve(words: Array, documents: Array, random: "np.random.Generator") -> tuple[Array, float]:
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


def split(
    shards: list[Tokens],
    n_parents: int,
    n_topics: int,
    by_words_from: float,
    random: "np.random.Generator",
) -> Offsets:
    """Hand each document's part of a topic to one of its children. Returns how many each has.

    A topic of `by_words_from` tokens or more is first halved by its words.
    """
    tokens = AllTokens(shards, n_parents)
    ends = np.cumsum(np.sqrt(tokens.sizes)) / np.sqrt(tokens.sizes).sum() * (n_topics - n_parents)
    children: Offsets = 1 + np.diff(np.round(ends).astype(np.int64), prepend=0)
    for parent, (first, n) in enumerate(zip(offsets(children), children, strict=False)):
        members = tokens.members[parent]
        places = random.random(tokens.n_documents)[tokens.documents[members]]
        if n > 1 and len(members) >= by_words_from:
            upper, lower = tokens.halve(parent, random)[0], n // 2
            tokens.topics[members] = first + np.where(
                upper, lower + (places * (n - lower)).astype(int), (places * lower).astype(int)
            )
        else:
            tokens.topics[members] = first + (places * n).astype(int)
    tokens.write_back()
    return children
