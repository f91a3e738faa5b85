"""Each method of `est`, under its defaults, against the peer that it has to beat."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Row
from benchmarks.races import race

RACES = [
    ("ap", 20, "", "tomotopy", 1000),
    ("ap", 100, "", "tomotopy", 1000),
    ("kos", 50, "", "tomotopy", 1000),
    ("nips", 100, "", "tomotopy", 1000),
    ("imdb", 100, "", "tomotopy", 200),
    ("ap", 1000, "", "topica sparse", 200),
    ("ap", 100, "--method gibbs", "topica sparse", 1000),
    ("ap", 100, "--method cvb0", "topica CVB0", 60),
    ("imdb", 100, "--method online", "gensim", 1),
    ("de-news", 30, "", "tomotopy", 1000),
    ("sentences", 25, "", "tomotopy", 1000),
]


def run(bench: Bench) -> Iterator[Row]:
    for job in RACES:
        yield from race(bench, *job)
