"""`--response`: a number for each document, from a file or from the corpus's own columns."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from lda_cli.arrays import Array, Doubles
from lda_cli.corpus.corpus import Corpus
from lda_cli.corpus.files import find_file, uncompressed_name
from lda_cli.corpus.labels import LABELS, Labels
from lda_cli.corpus.lines import text_lines
from lda_cli.corpus.numbers import BadNumber, is_missing, is_number, parse_numbers
from lda_cli.corpus.reading import COUNTS
from lda_cli.corpus.text.columns import column_named, find_id_column, listed, text_of
from lda_cli.corpus.text.delimited import delimited_rows
from lda_cli.corpus.text.formats import SUFFIXES, suffix_of
from lda_cli.corpus.text.header import SAMPLE_ROWS, Row, records_of
from lda_cli.corpus.text.json_lines import json_records
from lda_cli.corpus.text.options import Reading
from lda_cli.corpus.text.sheets import sheet_rows
from lda_cli.errors import BadFile, Problem
from lda_cli.events import note

LEAST_SPREAD = 1e-12  # of the largest response
UNNAMED = "column1"


@dataclass(frozen=True)
class Responses:
    path: Path
    values: Doubles  # NaN where there is none
    ids: list[str] | None = None
    blank: Array | None = None  # in a file of one value a line, the empty lines

    def fingerprint(self) -> str:
        placing = repr(self.ids).encode() if self.blank is None else self.blank.tobytes()
        crc = zlib.crc32(self.values.data, zlib.crc32(placing))
        return f"{len(self.values)} values, checksum {crc:08x}"

    def of(self, corpus: Corpus) -> Doubles:
        """One for each document, in the corpus's order."""
        values = self._counted(corpus.n_documents)
        if self.ids and corpus.labels:
            values = values[self._rows([label.id for label in corpus.labels], self.ids)]
        known = values[~np.isnan(values) & (corpus.lengths > 0)]
        if not len(known):
            raise BadFile(self.path, None, "no document that has words has a response")
        if not known.std() > LEAST_SPREAD * np.abs(known).max():
            raise BadFile(self.path, None, f"every response is {known[0]:g}; they must vary")
        note(f"{len(known):,} of {len(values):,} documents have words and a response.")
        return values

    def _counted(self, n_documents: int) -> Doubles:
        """Empty lines are missing values or mere spacing, whichever gives the right count."""
        blank = np.zeros(len(self.values), bool) if self.blank is None else self.blank
        if np.count_nonzero(~blank) == n_documents:
            return self.values[~blank]
        if len(blank) >= n_documents and blank[n_documents:].all():
            return self.values[:n_documents]
        n_given = int(np.flatnonzero(~blank).max(initial=-1)) + 1
        reason = f"it has {n_given:,} responses, but the corpus has {n_documents:,} documents"
        raise BadFile(self.path, None, f"{reason}; write NA for a missing one")

    def _rows(self, wanted: list[str], ids: list[str]) -> list[int]:
        rows = {name: row for row, name in enumerate(ids)}
        if ids == wanted or rows.keys().isdisjoint(wanted):
            return list(range(len(ids)))
        if lacking := [name for name in wanted if name not in rows]:
            reason = f"no row has the id {lacking[0]!r}; mend the ids, or drop them to go by order"
            raise BadFile(self.path, None, reason)
        if len(rows) < len(ids):
            raise BadFile(self.path, None, "its ids repeat, and are not in the corpus's order")
        note("Responses are matched to documents by id.")
        return [rows[name] for name in wanted]


def read_responses(name: str, column: str | None, corpus_path: Path) -> Responses:
    """`name` is a file, or else a column of the corpus's documents.jsonl."""
    path = Path(name)
    if not column and name != "-" and (path.is_dir() or not path.exists()):
        return _from_labels(name, corpus_path)
    if SUFFIXES.get(suffix_of(path)) not in ("xlsx", "jsonl") and (plain := _from_lines(path)):
        return plain
    if path.is_fifo() or name == "-":
        raise BadFile(path, None, "a pipe must give one value a line; save a table as a file")
    return _from_table(path, column)


def _from_labels(name: str, corpus_path: Path) -> Responses:
    is_prepared = uncompressed_name(corpus_path).lower() == COUNTS
    folder = corpus_path.parent if is_prepared else corpus_path
    if not (path := find_file(folder, LABELS) if folder.is_dir() else None):
        raise Problem(f"--response {name} is no file, and {corpus_path} has no columns")
    names = list({name: 0 for label in Labels(path) for name in label.columns})
    if not (column := column_named(name, names)):
        known = f"the corpus has {listed(names)}" if names else "the corpus has none"
        raise Problem(f"--response {name} is neither a file nor a column; {known}")
    cells = [label.text_of(column) for label in Labels(path)]
    return Responses(path, _parsed(path, cells, list(range(1, len(cells) + 1))))


def _parsed(path: Path, cells: list[str], lines: list[int]) -> Doubles:
    try:
        return parse_numbers(cells)
    except BadNumber as bad:
        raise BadFile(path, lines[bad.index], bad.reason) from None


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell)


def _from_lines(path: Path) -> Responses | None:
    """A value a line, under any titles. None if the file is a table."""
    lines = [line.strip().strip(",;").strip('"') for _, line in text_lines(path)]
    filled = [line for line in lines if line]
    if not filled:
        raise BadFile(path, None, "it holds no responses")
    titles = list(takewhile(lambda line: not _is_value(line), filled))
    values = filled[len(titles) :][:SAMPLE_ROWS]
    if len(titles) > len(values) or 2 * sum(map(_is_value, values)) <= len(values):
        return None
    if titles and re.search(r"[,;\t]", titles[-1]) and not all("," not in v for v in values):
        return None
    firsts = [value.partition(",")[0] for value in values if "," in value]
    if not titles and len(set(firsts)) == len(values):
        raise BadFile(path, 1, "is the comma a separator or a decimal mark? Add a header")
    first = lines.index(titles[-1]) + 1 if titles else 0
    numbers, cells = list(range(first + 1, len(lines) + 1)), lines[first:]
    return Responses(path, _parsed(path, cells, numbers), blank=np.array([not c for c in cells]))


def _rows_of(path: Path, reading: Reading) -> Iterator[Row]:
    form = SUFFIXES.get(suffix_of(path))
    usual = "\t" if form == "tsv" else ","
    rows = sheet_rows(path, None) if form == "xlsx" else delimited_rows(path, reading, usual)
    head = list(islice(rows, 2))
    # pandas leaves its index unnamed, which would make a header of two cells look like a title.
    if [list(map(bool, cells))[:2] for _, cells in head] in ([[0, 1], [1, 1]], [[0, 1], [1, 0]]):
        head[0][1][0] = UNNAMED
    return chain(head, rows)


def _from_table(path: Path, column: str | None) -> Responses:
    reading = Reading(text_columns=(column,) if column else ())
    is_json = SUFFIXES.get(suffix_of(path)) == "jsonl"
    records = (
        json_records(path, None) if is_json else records_of(path, _rows_of(path, reading), reading)
    )
    # Long cells are prose, which need not be kept.
    table = [{name: text_of(value)[:200] for name, value in row.items()} for row in records]
    names = list({name: 0 for record in table for name in record})
    id_column = find_id_column(names) or _unnamed_ids(table, names)
    chosen = _choose(path, table, [name for name in names if name != id_column], column)
    cells = [record.get(chosen, "") for record in table]
    ids = [record.get(id_column, "") for record in table] if id_column else None
    try:
        return Responses(path, parse_numbers(cells), ids)
    except BadNumber as bad:
        wanted = set(table[bad.index].values()) - {""}
        rows = () if is_json else _rows_of(path, reading)
        found = (line for line, row in rows if wanted <= {cell.strip()[:200] for cell in row})
        line = bad.index + 1 if is_json else next(found, None)
        raise BadFile(path, line, bad.reason) from None


def _unnamed_ids(table: list[dict[str, str]], names: list[str]) -> str:
    """A first column with no name, as R and pandas write, holds ids unless it holds numbers."""
    is_first = len(names) > 1 and names[0] == UNNAMED
    return UNNAMED if is_first and not any(_is_value(row.get(UNNAMED, "")) for row in table) else ""


def _choose(path: Path, table: list[dict[str, str]], names: list[str], column: str | None) -> str:
    def is_numeric(name: str) -> bool:
        filled = (row[name] for row in table if not is_missing(row.get(name, "")))
        cells = list(islice(filled, SAMPLE_ROWS))
        counts_rows = name == UNNAMED and cells[:3] in (["0", "1", "2"], ["1", "2", "3"])
        return 2 * sum(map(is_number, cells)) > len(cells) and not (counts_rows and names[1:])

    if chosen := column_named(column, names) if column else None:
        return chosen
    if column:
        raise BadFile(path, None, f"no column {column!r}; it has {listed(names)}")
    numeric = list(filter(is_numeric, names))
    if len(numeric) != 1:
        reason = f"choose with --response-column among {listed(numeric)}"
        raise BadFile(path, None, reason if numeric else "it has no column of numbers")
    note(f"Responses from the column {numeric[0]!r}.")
    return numeric[0]
