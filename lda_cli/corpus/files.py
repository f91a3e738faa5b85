"""Reading a user's file, or stdin for `-`: decompression, decoding and line numbers."""

import bz2
import codecs
import gzip
import io
import itertools
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import webencodings

from lda_cli import limits
from lda_cli.errors import BadFile
from lda_cli.events import note, progress

BLOCK_BYTES = 1 << 21
HEAD_BYTES = 1 << 17
DECOMPRESSORS: dict[bytes, Callable[[Any], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda raw: gzip.GzipFile(fileobj=raw),
    b"\xfd7zXZ\x00": lzma.LZMAFile,
    **{b"BZh%d" % level: bz2.BZ2File for level in range(1, 10)},
}
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
# What spreadsheets and editors save when not asked for UTF-8, by the computer's region.
# Windows-1250 is left out: text with few accents cannot tell it from Windows-1252.
USUAL_ENCODINGS = ["utf-8", "cp1252", "cp1251", "cp1253", "cp1256", "cp932", "gb18030"]
NOT_ASCII = re.compile(rb"[\x80-\xff]")

_peeked: dict[Path, Iterator[bytes]] = {}  # pipes, which cannot be opened twice
_noted: set[str] = set()  # encodings; a folder may hold thousands of files in one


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
    return _peeked.pop(path, None) or _blocks(path, BLOCK_BYTES)


def head_of(path: Path) -> bytes:
    """The first bytes, which stay to be read."""
    if str(path) != "-" and path.is_file():
        with closing(_blocks(path, HEAD_BYTES)) as file:
            return next(file, b"")
    blocks = byte_blocks(path)
    first = next(blocks, b"")
    _peeked[path] = itertools.chain([first], blocks)
    return first[:HEAD_BYTES]


def head_lines(head: bytes) -> list[str]:
    """Good enough to tell a format by, in any encoding."""
    lines = re.split(r"\r\n?|\n", webencodings.decode(head, "utf-8")[0])
    return lines[:-1] or lines if len(head) == HEAD_BYTES else lines


def _blocks(path: Path, block_bytes: int) -> Generator[bytes, None, None]:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as source:
        counted = _Counted(source)
        stream: io.BufferedIOBase = io.BufferedReader(counted)
        head = stream.peek(8)  # type: ignore[attr-defined]
        for magic, decompress in DECOMPRESSORS.items():
            if head.startswith(magic):
                stream = decompress(stream)
        size = os.fstat(source.fileno()).st_size if str(path) != "-" else 0
        n_shown = n_given = 0
        held: list[bytes] = []  # while over the ratio, so that no parsing delays a refusal
        with progress(f"Reading {path.name}", size or None) as advance:
            while block := _read(stream, block_bytes, path):
                n_given += len(block)
                most = limits.MOST_COMPRESSION_RATIO * counted.n_read
                if n_given > max(most, limits.UNCHECKED_DECOMPRESSED_BYTES):
                    ratio = limits.MOST_COMPRESSION_RATIO
                    reason = f"it expands over {ratio} times; if that is right, decompress it first"
                    raise BadFile(path, None, reason)
                advance(counted.n_read - n_shown)
                n_shown = counted.n_read
                held.append(block)
                while held and n_given <= most:
                    yield held.pop(0)
            yield from held


def _read(stream: io.BufferedIOBase, size: int, path: Path) -> bytes:
    try:
        return stream.read(size)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise BadFile(path, None, f"cut off or damaged: {error}") from None


def _decoded(path: Path, encoding: str | None) -> Iterator[str]:
    blocks = byte_blocks(path)
    for block in blocks:
        if encoding is None and block.isascii():
            yield block.decode()
            continue
        encoding = encoding or _encoding_of(path, block)
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
        yield from webencodings.iter_decode(itertools.chain([block], blocks), codec, "strict")[0]


def _encoding_of(path: Path, block: bytes) -> str:
    first = next(NOT_ASCII.finditer(block)).start()
    sample = block[max(first - 100, 0) : first + 4000]
    wide = re.sub("[\0-\x7f]+", "", sample.decode(errors="replace"))
    if 2 * wide.count("\ufffd") <= len(wide):  # a stray byte is damage, not another encoding
        return "utf-8"
    import chardet

    encoding = chardet.detect(sample, include_encodings=USUAL_ENCODINGS)["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf") and encoding not in _noted:
        _noted.add(encoding)
        note(f"Reading {path} as {encoding}; --encoding names another.")
    return encoding


def text_blocks(path: Path, encoding: str | None = "utf-8") -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with its first line's number. Every line ends in a plain \\n.

    A byte-order mark overrides `encoding`, and None leaves it to be detected.
    """
    line, pending, n_pending = 1, [""], 0
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        for piece in _decoded(path, encoding):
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
        raise BadFile(
            path, line, f"not {(encoding or error.encoding).upper()} text; save it as UTF-8"
        ) from None
    if last := "".join(pending) + newlines.decode("", final=True):
        yield line, last.removesuffix("\n") + "\n"


def text_lines(path: Path, encoding: str | None = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its line break."""
    for first, block in text_blocks(path, encoding):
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
