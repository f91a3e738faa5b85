"""A training command's options, parted into those of the run and the settings of the fit."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from lda_cli.corpus.settings import read_settings
from lda_cli.fitting.job import Settings


@dataclass(frozen=True)
class Run:
    """The options that never change a result."""

    corpus: Path
    output: Path
    vocab: Path | None
    force: bool
    resume: bool
    checkpoint_every: float | None
    log: Path | None
    log_beta: str
    scheduler: str | None
    threads: int | None
    memory: int | None
    trace: bool = False

    @classmethod
    def take(cls, options: dict[str, Any]) -> "Run":
        """Remove a run's options from a command's; the rest are its settings."""
        return cls(**{f.name: options.pop(f.name) for f in fields(cls) if f.name in options})


def settings_of(cls: type[Settings], options: dict[str, Any]) -> Settings:
    if options.get("n_topics") is None:
        raise click.UsageError("Missing option '-k'.", click.get_current_context())
    return cls(**{name: value for name, value in options.items() if value is not None})


def with_settings_file(
    cls: type[Settings], options: dict[str, Any], path: Path | None
) -> dict[str, Any]:
    """The command line comes before the file."""
    from_file = read_settings(path, {field.name for field in fields(cls)}) if path else {}
    return from_file | {name: value for name, value in options.items() if value is not None}
