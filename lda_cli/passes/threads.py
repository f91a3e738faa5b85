"""A pool for kernels that release the GIL. How work is cut up never depends on its size."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from lda_cli.machine import usable_cores

T = TypeVar("T")
R = TypeVar("R")


class Threads:
    def __init__(self, size: int | None = None) -> None:
        self.size = size or usable_cores()
        self._pool = ThreadPoolExecutor(self.size)

    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Results in order. The calling thread takes its share."""
        queue = deque(enumerate(items))
        results: list[Any] = [None] * len(items)

        def drain() -> None:
            while True:
                try:
                    index, item = queue.popleft()
                except IndexError:
                    return
                results[index] = work(item)

        helpers = [self._pool.submit(drain) for _ in range(min(self.size, len(items)) - 1)]
        try:
            drain()
        finally:
            queue.clear()  # after Ctrl-C, helpers stop at the end of their item
            wait(helpers)
        for helper in helpers:
            helper.result()
        return results

    def together(self, work: Callable[[], None], most: int) -> None:
        """Run a kernel that shares out its own work, on at most this many threads."""
        self.map(lambda _: work(), range(min(self.size, most)))
