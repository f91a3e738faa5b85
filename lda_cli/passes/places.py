"""From --scheduler to a way of running passes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from lda_cli.corpus.corpus import Corpus
from lda_cli.passes.base import Passes
from lda_cli.passes.local import LocalPasses, shards_of
from lda_cli.passes.threads import Threads

Place = Callable[[Corpus], Passes]


@contextmanager
def place_for(scheduler: str | None, threads: Threads) -> Iterator[Place]:
    if scheduler is None:
        yield lambda corpus: LocalPasses(shards_of(corpus), threads)
        return
    from lda_cli.passes.cluster import connect
    from lda_cli.passes.remote import RemotePasses

    with connect(scheduler, threads.size) as cluster, ExitStack() as stack:

        def on_cluster(corpus: Corpus) -> Passes:
            stack.callback((passes := RemotePasses(cluster, corpus)).close)
            return passes

        yield on_cluster
