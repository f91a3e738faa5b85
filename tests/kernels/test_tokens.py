import random
import re
from itertools import pairwise

import numpy as np
import pytest

from lda_cli.kernels.bags import count_lines, opening, tally
from lda_cli.kernels.tokens import Scanner


def spelled(texts, whole_fields=False, mark_stops=False):
    scanner = Scanner(whole_fields, mark_stops)
    starts, numbers = scanner.scan(texts)
    spellings = scanner.spellings
    assert len(set(spellings)) == len(spellings)
    words = [spellings[number].decode() for number in numbers]
    return [words[a:b] for a, b in pairwise(starts)]


def random_texts():
    draw = random.Random(0)
    alphabet = "abcabcabcZ9éЖ語𠮷" * 2 + "\u0301'\u200d" + " \n\0\u00a0,-😀"
    return ["".join(draw.choices(alphabet, k=draw.randrange(60))) for _ in range(3000)]


def test_words_match_a_regular_expression():
    word = re.compile("[^\\W_](?:['\u200d]*(?:[^\\W_]|\u0301))*")
    texts = random_texts()
    assert spelled(texts) == [word.findall(text) for text in texts]


def test_fields_match_split():
    texts = random_texts()
    assert spelled(texts, whole_fields=True) == [t.replace("\0", " ").split() for t in texts]


def test_punctuation_and_the_end_of_a_text_end_phrases():
    found = spelled(["new york, sci-fi\nfilm", "", "a.b.c."], mark_stops=True)
    assert found[0] == ["new", "york", "", "sci", "fi", "film", ""]
    assert [list(filter(None, words)) for words in found[1:]] == [[], ["a", "b", "c"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("see [this](https://a.org/b_c?d=e) or www.a.org/x now", "see this or now"),
        ("ask,jo.b-c@mail.example.org. Meet@noon. @jo", "ask Meet noon jo"),
        ("begin\nM8F5G$:6X@*&AE;&QO('=O<FQD\nend", "begin end"),
        ("**********WARNING********** [BUG][URGENT][NETWORK]", "WARNING BUG URGENT NETWORK"),
        ("\x1b[1;31mred\x1b[0m \ud800 \x1b[", "red"),
    ],
)
def test_what_is_not_prose_is_passed_over(text, words):
    assert spelled([text]) == [words.split()]


def test_openings():
    for text in random_texts():
        whole = " ".join(text.split())
        assert opening(text, 20) == (whole if len(whole) <= 20 else whole[:19] + "…")


def test_tally_matches_a_dense_count():
    words = np.random.default_rng(0).integers(-2, 30, (40, 25), dtype=np.int32)
    dense = (words[:, :, None] == np.arange(30)).sum(axis=1)
    rows = np.zeros((30, 3), np.int64)
    for first in range(40):
        tally(np.array([0, 25]), words[first], first, rows)
    assert np.array_equal(rows[:, :2].T, [dense.sum(axis=0), (dense > 0).sum(axis=0)])


def test_count_lines():
    starts, values = np.array([0, 0, 2, 2]), np.array([0, 2**31 - 1], np.int32)
    assert count_lines(starts, values, values, None) == b"0\n2 0:0 2147483647:2147483647\n0\n"
    assert count_lines(starts[1:3], values // 10**8, values % 7, values % 2) == b"2 0:0:0 21:1:1\n"
