"""Reading a user's file, or stdin for `-`: decompression, decoding and line numbers."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import webencodings

from lda_cli import limits
from lda_cli.errors import BadFile
from lda_cli.events import progress

BLOCK_BYTES = 1 << 21
DECOMPRESSORS: dict[bytes, Callable[[Any], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda raw: gzip.GzipFile(fileobj=raw),
    b"\xfd7zXZ\x00": lzma.LZMAFile,
    **{b"BZh%d" % level: bz2.BZ2File for level in range(1, 10)},
}
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")


class _Counted(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self.stream, self.n_read = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        n: int = self.stream.readinto(buffer)
        self.n_read += n
        return n


def byte_blocks(path: Path) -> Iterator[bytes]:
    """The file's bytes, decompressed."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as source:
        counted = _Counted(source)
        stream: io.BufferedIOBase = io.BufferedReader(counted)
        head = stream.peek(8)  # type: ignore[attr-defined]
        for magic, decompress in DECOMPRESSORS.items():
            if head.startswith(magic):
                stream = decompress(stream)
        size = os.fstat(source.fileno()).st_size if str(path) != "-" else 0
        n_shown = n_given = 0
        with progress(f"Reading {path.name}", size or None) as advance:
            while block := _read(stream, path):
                n_given += len(block)
                most = limits.MOST_COMPRESSION_RATIO * counted.n_read
                if n_given > max(most, limits.UNCHECKED_DECOMPRESSED_BYTES):
                    ratio = limits.MOST_COMPRESSION_RATIO
                    reason = f"it expands over {ratio} times; if that is right, decompress it first"
                    raise BadFile(path, None, reason)
                advance(counted.n_read - n_shown)
                n_shown = counted.n_read
                yield block


def _read(stream: io.BufferedIOBase, path: Path) -> bytes:
    try:
        return stream.read(BLOCK_BYTES)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise BadFile(path, None, f"cut off or damaged: {error}") from None


def text_blocks(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with its first line's number. Every line ends in a plain \\n.

    A byte-order mark overrides `encoding`.
    """
    line, pending, n_pending = 1, [""], 0
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        for piece in webencodings.iter_decode(byte_blocks(path), encoding, "strict")[0]:
            whole, ending, rest = newlines.decode(piece).rpartition("\n")
            if ending:
                block = "".join([*pending, whole, ending])
                yield line, block
                line, pending, n_pending = line + block.count("\n"), [], 0
            pending.append(rest)
            n_pending += len(rest)
            if n_pending > limits.MOST_LINE_CHARACTERS:
                most = limits.MOST_LINE_CHARACTERS
                raise BadFile(path, line, f"the line is over the limit of {most:,} characters")
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        raise BadFile(path, line, f"not {encoding.upper()} text; save it as UTF-8") from None
    if last := "".join(pending) + newlines.decode("", final=True):
        yield line, last.removesuffix("\n") + "\n"


def text_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its line break."""
    for first, block in text_blocks(path):
        yield from enumerate(block.split("\n")[:-1], first)


def uncompressed_name(path: Path) -> str:
    return path.stem if path.suffix.lower() in COMPRESSED_SUFFIXES else path.name


def find_file(folder: Path, *names: str) -> Path | None:
    """The first of these files that the folder holds, compressed or not, in any letter case."""
    found = {entry.name: entry for entry in sorted(folder.iterdir(), reverse=True)}
    folded = {name.lower(): entry for name, entry in found.items()}
    for name in (name + suffix for name in names for suffix in ("", *COMPRESSED_SUFFIXES)):
        if (entry := found.get(name) or folded.get(name.lower())) and not entry.is_dir():
            return entry
    return None
