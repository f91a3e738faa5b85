"""OUTPUT.partial: where a folder is built, under a lock, before one rename publishes it."""

import fcntl
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import Self

from lda_cli.errors import BadFile, Problem
from lda_cli.store.durable import sync
from lda_cli.store.folder import MANIFEST, Folder

LOCK = "lda-cli.lock"


def model_files(path: Path) -> set[str]:
    try:
        return {MANIFEST, *map(str, Folder.open(path).field("files", list))}
    except BadFile:
        return set()


class Workspace:
    """`own_files` names the files of an existing output that `force` may delete."""

    def __init__(
        self, output: Path, *, force: bool, own_files: Callable[[Path], set[str]] = model_files
    ) -> None:
        self.shown, self.output = output, output.resolve()
        self.force, self.own_files = force, own_files
        self.path = Path(f"{self.output}.partial")
        self.draft = self.path / "draft"
        self.checkpoint = self.path / "checkpoint.npz"
        self._replaced = self.path / "replaced"

    def __enter__(self) -> Self:
        if self.path.exists() and not (self.path / LOCK).exists() and any(self.path.iterdir()):
            raise Problem(f"{self.path} is in the way, and lda-cli did not make it")
        self._made = [parent for parent in self.path.parents if not parent.exists()]
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = (self.path / LOCK).open("a")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not os.path.samestat(os.fstat(self._lock.fileno()), (self.path / LOCK).stat()):
                raise BlockingIOError
        except (BlockingIOError, FileNotFoundError):
            self._lock.close()
            raise Problem(f"another run is writing {self.shown}") from None
        self._undo_half_swap()
        self.draft.mkdir(exist_ok=True)
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._lock:
            self._undo_half_swap()
            if error is None or not self.checkpoint.exists():
                self._remove()
            for parent in self._made:
                if not any(parent.iterdir()):
                    parent.rmdir()

    def _remove(self) -> None:
        # The lock goes last: it is the mark that what a killed run leaves here is ours.
        for entry in sorted(self.path.iterdir(), key=lambda entry: entry.name == LOCK):
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        self.path.rmdir()

    def _undo_half_swap(self) -> None:
        if self._replaced.exists() and not self.output.exists():
            self._replaced.rename(self.output)

    def check_output(self) -> None:
        if not self.output.exists():
            return
        if not self.force:
            raise Problem(f"{self.shown} exists; choose another name, or replace it with --force")
        if not self.output.is_dir():
            raise Problem(f"{self.shown} is a file; --force replaces only what lda-cli wrote")
        own = self.own_files(self.output) | {".DS_Store"}
        if others := sorted(e for e in self.output.iterdir() if e.name not in own or e.is_dir()):
            raise Problem(
                f"{self.shown} holds {others[0].name}, which this command did not write; "
                "--force never deletes other files"
            )

    def clear(self) -> None:
        """Drop what an earlier run left."""
        self.checkpoint.unlink(missing_ok=True)
        shutil.rmtree(self.draft)
        self.draft.mkdir()

    def publish(self) -> None:
        with ThreadPoolExecutor(16) as pool:  # waits that overlap share one journal commit
            list(pool.map(sync, [*self.draft.iterdir(), self.draft]))
        self.check_output()
        if self.output.exists():
            shutil.rmtree(self._replaced, ignore_errors=True)
            self.output.rename(self._replaced)
        self.draft.rename(self.output)
