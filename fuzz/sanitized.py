"""Run Python on a copy of the project whose kernels have AddressSanitizer and UBSan.

The copy lives in build/sanitized and is built with gcc on Linux, for the one instruction set that
lda-cli would choose; LDA_CLI_ISA names another. Usage: python fuzz/sanitized.py ARGUMENT...
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from lda_cli.kernels import INSTRUCTION_SET

ROOT = Path(__file__).parents[1]
COPY = ROOT / "build" / "sanitized"
SOURCES = ("csrc", "fuzz", "lda_cli", "sample_data", "tests")
BUILD_FILES = ("LICENSE", "README.md", "pyproject.toml", "setup.py")
SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow"
EDITS = {
    "setup.py": {
        '"-O3", "-g0"': f'"-O1", "-g1", "-fno-wrapv", *"{SANITIZERS}".split()',
        "for name in INSTRUCTION_SETS": f'for name in ["{INSTRUCTION_SET}"]',
    },
    # The slack that aligns a buffer would hide a small overrun. The kernels need no alignment.
    "csrc/scratch.pxd": {"n_bytes + 128": "max(n_bytes, 1)", "+ 63) & ~<size_t>63": ")"},
    "lda_cli/arrays.py": {"size + CACHE_LINE": "size", "-raw.ctypes.data % CACHE_LINE": "0"},
}


def source_files() -> Iterator[Path]:
    for source in (ROOT / name for name in SOURCES + BUILD_FILES):
        files = filter(Path.is_file, (source, *source.rglob("*")))
        yield from (file for file in files if file.suffix not in (".so", ".pyc"))


def copy_sources() -> None:
    """A file that has not changed is left alone, so that it is not compiled again."""
    for source in source_files():
        name, data = source.relative_to(ROOT), source.read_bytes()
        for old, new in EDITS.get(name.as_posix(), {}).items():
            if old.encode() not in data:
                sys.exit(f"{name} no longer holds {old!r}; update EDITS in {__file__}")
            data = data.replace(old.encode(), new.encode())
        if not (copy := COPY / name).exists() or copy.read_bytes() != data:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)


def library(name: str) -> str:
    return subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()


def main() -> None:
    copy_sources()
    os.chdir(COPY)
    build = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(build, env=os.environ | {"CC": "gcc", "LDFLAGS": SANITIZERS}, check=True)
    environment = os.environ | {
        # ASan must be loaded first, and must see C++'s library to follow its exceptions.
        "LD_PRELOAD": f"{library('libasan.so')} {library('libstdc++.so')}",
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1",
        "UBSAN_OPTIONS": os.environ.get("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"),
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(COPY),
    }
    os.execve(sys.executable, [sys.executable, *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
