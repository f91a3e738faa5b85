"""Sending results to stdout or to files that appear whole."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from lda_cli.errors import Problem
from lda_cli.store.durable import replacing


def is_stdout(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def check_free(path: Path | None, force: bool, *inputs: Path | None) -> None:
    """Refuse, before any work, to overwrite a file unasked, or ever to overwrite an input."""
    if path is None or is_stdout(path):
        return
    if path.is_dir():
        raise Problem(f"{path} is a folder; name a file")
    if not path.is_file():
        return
    if not force:
        raise Problem(f"{path} exists; choose another name, or replace it with --force")
    if any(_belongs_to(path.resolve(), source.resolve()) for source in inputs if source):
        raise Problem(f"{path} is part of this command's input; choose another name")


def _belongs_to(path: Path, source: Path) -> bool:
    from lda_cli.corpus.labels import LABELS
    from lda_cli.corpus.reading import COUNTS, RECIPE, TAG_IDS, WORD_IDS
    from lda_cli.store.workspace import model_files

    if path.parent == source:
        return path.name in {COUNTS, WORD_IDS, TAG_IDS, LABELS, RECIPE} | model_files(source)
    return source in (path, path.with_suffix("") if path.suffix in (".beta", ".other") else None)


@contextmanager
def opened(path: Path | None) -> Iterator[BinaryIO]:
    if path is None or is_stdout(path):
        yield sys.stdout.buffer
    else:
        with replacing(path) as file:
            yield file


def write_together(paths: Sequence[Path | None], parts: Iterable[Iterable[str]]) -> None:
    """Each part has a piece for each file. The files appear only once all are written."""
    with ExitStack() as stack:
        files = [stack.enter_context(opened(path)) for path in paths]
        for pieces in parts:
            for file, piece in zip(files, pieces, strict=False):
                file.write(piece.encode(errors="backslashreplace"))


def write_text(path: Path | None, pieces: Iterable[str]) -> None:
    write_together([path], ([piece] for piece in pieces))


def print_lines(lines: Iterable[str]) -> None:
    write_text(None, (f"{line}\n" for line in lines))
