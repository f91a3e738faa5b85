"""python -m benchmarks CORPORA [SUITE ...]: print a table of our times beside the peers'."""

import importlib
import tempfile
from pathlib import Path

import click

from benchmarks.harness import Bench, Row

SUITES = sorted(path.stem for path in Path(__file__).with_name("suites").glob("[a-z]*.py"))


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--seeds", default=1, help="How many seeds to run lda-cli with.")
def main(corpora: Path, suites: tuple[str, ...], seeds: int) -> None:
    """CORPORA holds a folder for each corpus; docs/benchmarks.md names them."""
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(corpora, Path(work), list(range(1, seeds + 1)))
        for suite in suites or SUITES:
            print(f"\n## {suite}\n\n{Row.HEADER}", flush=True)
            for row in importlib.import_module(f"benchmarks.suites.{suite}").run(bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
