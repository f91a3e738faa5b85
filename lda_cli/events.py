"""How library code speaks of its work without printing. The command line listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]


class Listener:
    def note(self, message: str) -> None:
        """Something that was chosen or found."""

    def warn(self, message: str) -> None:
        """Something the user should see even under --quiet."""

    @contextmanager
    def progress(self, title: str, total: float | None) -> Iterator[Advance]:
        """A stage that may be long. Call the result with the amount just done."""
        yield lambda amount: None


SILENT = Listener()
listener: ContextVar[Listener] = ContextVar("listener", default=SILENT)


def note(message: str) -> None:
    listener.get().note(message)


def warn(message: str) -> None:
    listener.get().warn(message)


def progress(title: str, total: float | None = None) -> AbstractContextManager[Advance]:
    return listener.get().progress(title, total)
