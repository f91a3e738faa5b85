"""Messages and progress bars, all on stderr."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lda_cli.events import Advance, Listener
from lda_cli.output.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

BAR_DELAY = 0.05  # seconds; a shorter stage does not pay for loading Rich


class Stopped(BaseException):
    """Ctrl-C or SIGTERM."""

    def __init__(self, signal: int, advice: str = "Stopped.") -> None:
        self.signal, self.advice = signal, advice


def say(message: str) -> None:
    with contextlib.suppress(OSError):  # a fit should outlive a closed stderr
        print(printable(message), file=sys.stderr, flush=True)


class Console(Listener):
    quiet = False
    _showing = False

    def note(self, message: str) -> None:
        if not self.quiet:
            say(message)

    def warn(self, message: str) -> None:
        say(f"Warning: {message}")

    @contextlib.contextmanager
    def progress(self, title: str, total: float | None) -> Iterator[Advance]:
        if self.quiet or self._showing or not sys.stderr.isatty():
            yield lambda amount: None
            return
        self._showing, bar = True, _Bar(printable(title), total)
        try:
            yield bar.advance
        finally:
            bar.close()
            self._showing = False


class _Bar:
    def __init__(self, title: str, total: float | None) -> None:
        self.title, self.total, self.done = title, total, 0.0
        self.shown: tuple[Progress, TaskID] | None = None
        self.timer = threading.Timer(BAR_DELAY, self.show)
        self.timer.daemon = True
        self.timer.start()

    def show(self) -> None:
        from rich import console, progress

        class Terminal(console.Console):
            def show_cursor(self, show: bool = True) -> bool:
                """Never hide it: a signal at the wrong moment would leave it hidden."""
                return False

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn() if self.total else progress.TimeElapsedColumn(),
            console=Terminal(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self.shown = bar, bar.add_task(self.title, total=self.total, completed=int(self.done))
        bar.start()

    def advance(self, amount: float) -> None:
        self.done += amount
        if self.shown:
            self.shown[0].update(self.shown[1], completed=self.done)

    def close(self) -> None:
        self.timer.cancel()
        self.timer.join()
        if self.shown:
            self.shown[0].stop()
