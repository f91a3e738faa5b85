"""Pairs of words that stand side by side far more often than chance would have it."""

import numpy as np

from lda_cli.arrays import Offsets
from lda_cli.corpus.text.lexicon import Lexicon, pair_keys
from lda_cli.corpus.text.scanning import Scan

LEAST_NPMI = 0.5  # normalised pointwise mutual information: 0 by chance, 1 if never apart
LEAST_DOCUMENTS = 3
SAMPLE_TOKENS = 20_000_000  # a larger corpus is judged by batches spread through it


def find_phrases(scan: Scan, lexicon: Lexicon, least_documents: int) -> list[str]:
    step = int(scan.counts.sum()) // SAMPLE_TOKENS + 1
    word_counts = np.zeros(len(lexicon.words), np.int64)
    every: list[Offsets] = []
    once_a_document: list[Offsets] = []
    for batch in scan.batches[::step]:
        words = lexicon.words_in(tokens := batch.load())
        np.add.at(word_counts, words[words >= 0], 1)
        keys = pair_keys(words)
        places = np.flatnonzero(keys >= 0)
        places = places[np.argsort(keys[places], kind="stable")]
        keys, rows = keys[places], np.searchsorted(tokens.document_starts(), places, "right")
        every.append(keys)
        once_a_document.append(keys[(np.diff(keys, prepend=-1) | np.diff(rows, prepend=-1)) != 0])
    pairs, counts = np.unique(np.concatenate(every), return_counts=True)
    _, n_documents = np.unique(np.concatenate(once_a_document), return_counts=True)
    common = n_documents >= max(LEAST_DOCUMENTS, least_documents)
    first, second, counts = pairs[common] >> 32, pairs[common] & 0xFFFFFFFF, counts[common]
    total = float(word_counts.sum())
    information = np.log(counts * total / word_counts[first] / word_counts[second])
    strong = (information >= LEAST_NPMI * np.log(total / counts)) & (first != second)
    names = lexicon.words
    found = (f"{names[a]} {names[b]}" for a, b in zip(first[strong], second[strong], strict=True))
    return sorted(phrase for phrase in found if phrase.count(" ") == 1 and "=" not in phrase)
