"""From a spelling as it stands in the text to the word that it counts as."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST_WORD = 64
ELIDING = {"fr", "it", "ca"}
ELISION = re.compile(r"^(?:[a-z]{1,2}|\w*qu|\w*ll|quest)'")
FIRST_SYLLABLE = "\u3400"  # from Han and Hangul on, one character can be a word
VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u0670]")
JOINERS = "\u200c\u200d"  # the only invisible characters that are part of a spelling
PLAIN = {0x2019: "'", 0x0640: None} | dict.fromkeys(range(0xFE00, 0xFE10))


def folded(spelling: str, languages: Sequence[str] = ()) -> str:
    """Lower case, in one Unicode form, with accents and marks kept."""
    if len(spelling) > 4 * LONGEST_WORD:  # no word; and sorting a heap of marks takes long
        return spelling
    if "tr" in languages:
        spelling = unicodedata.normalize("NFC", spelling).replace("I", "ı")
    if spelling.isascii():
        return spelling.lower()
    if not spelling.isalpha():
        spelling = "".join(c for c in spelling if c in JOINERS or unicodedata.category(c) != "Cf")
    word = unicodedata.normalize("NFKC", spelling.translate(PLAIN))
    return word.replace("İ", "i").lower().strip()


def without_clitics(word: str, languages: Sequence[str]) -> str:
    """Drop the small words that an apostrophe attaches: team's, l'équipe, Ankara'da."""
    if not ELIDING.isdisjoint(languages):
        word = ELISION.sub("", word)
    if "tr" in languages:
        word = word.partition("'")[0]
    return word.removesuffix("'s") or word


def is_word(word: str, keep_numbers: bool) -> bool:
    if len(word) > LONGEST_WORD or (len(word) < 2 and word < FIRST_SYLLABLE):
        return keep_numbers and word.isdecimal() and len(word) == 1
    return word.isalpha() or any(map(str.isalnum if keep_numbers else str.isalpha, word))


def is_inflection(word: str) -> bool:
    """Segmenting Japanese leaves verb endings and particles, which are short runs of hiragana."""
    return 0 < len(word) <= 2 and min(word) >= "\u3041" and max(word) <= "\u309f"


def unvowelled(word: str) -> str:
    """Arabic and Hebrew stop lists are written without the optional vowel marks."""
    return VOWEL_MARKS.sub("", word)


def word_and_tag(field: str) -> tuple[str, str]:
    """Split word/tag at its last slash. Plain text has no tag, and its punctuation is attached."""
    word, _, tag = field.rpartition("/")
    if word and tag:
        return word.removesuffix("."), tag
    return field.strip("".join(c for c in set(field) if unicodedata.category(c)[0] in "PS")), ""
