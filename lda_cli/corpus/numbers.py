"""A column of numbers as people write them, with gaps."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from lda_cli.arrays import Doubles

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "?"}
TRUTHS = {"true": "1", "false": "0"}
LARGEST = 1e15
SPACING = str.maketrans({"\u2212": "-", "\u00a0": "", "\u202f": ""})


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d?\d?(?:[{group}]\d\d\d)+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?")


WITH_POINT, WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


class BadNumber(Exception):
    def __init__(self, index: int, reason: str) -> None:
        self.index, self.reason = index, reason


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(SPACING)).strip().lower()
    return "" if text in MISSING else TRUTHS.get(text, text)


def is_number(text: str) -> bool:
    return bool(WITH_POINT.fullmatch(text := _plain(text)) or WITH_COMMA.fullmatch(text))


def is_missing(text: str) -> bool:
    return not _plain(text)


def parse_numbers(cells: Sequence[str]) -> Doubles:
    """NaN where a value is missing. The column as a whole shows if a comma is its decimal mark."""
    texts = list(map(_plain, cells))
    commas = [text for text in texts if "," in text]
    decimal_comma = any(WITH_COMMA.fullmatch(t) and not WITH_POINT.fullmatch(t) for t in commas)
    decimal_point = any("." in text and not WITH_COMMA.fullmatch(text) for text in texts)
    pattern = WITH_COMMA if decimal_comma and not decimal_point else WITH_POINT
    marks = str.maketrans({",": ".", ".": ""} if pattern is WITH_COMMA else {",": ""})
    values = np.full(len(texts), math.nan)
    for index, text in enumerate(texts):
        if not text:
            continue
        shown = repr(cells[index][:40])
        if not pattern.fullmatch(text):
            reason = "has another decimal mark than the rest" if is_number(text) else "is no number"
            raise BadNumber(index, f"{shown} {reason}")
        if text.count(",") == 1 and not (decimal_comma or decimal_point):
            raise BadNumber(index, f"is the comma in {shown} a decimal mark? Write 1.234 or 1234")
        values[index] = value = float(text.translate(marks))
        if abs(value) > LARGEST:
            raise BadNumber(index, f"{shown} is over the limit of {LARGEST:g}")
    return values
