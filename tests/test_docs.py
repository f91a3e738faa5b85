"""Every example in the docs is run, and every command and option is documented."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import ROOT, SAMPLES, run

from lda_cli import limits
from lda_cli.cli.main import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = {name: cli.get_command(None, name) for name in cli.list_commands(None)}


def examples(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)


def shell(script, folder):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=False,
    )  # fmt: skip
    assert done.returncode == 0, f"{script}\n{done.stderr}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_a_pages_examples_run(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    for script in examples(page):
        shell(script, tmp_path)


def test_the_examples_in_help_run(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    for name in sorted(COMMANDS, key=lambda name: not name.endswith("est")):
        shell(COMMANDS[name].epilog.removeprefix("Example: "), tmp_path)


@pytest.mark.parametrize("name", COMMANDS)
def test_commands_and_options_are_documented(name):
    manual = "".join(page.read_text() for page in PAGES)
    assert f"`{name}" in (ROOT / "docs/commands.md").read_text()
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option):
            assert option.help and any(re.search(rf"{flag}\b", manual) for flag in option.opts), (
                option
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_limits_are_stated():
    page = (ROOT / "docs/limits.md").read_text()
    assert [
        name
        for name, value in vars(limits).items()
        if name.startswith("MOST") and f"{value:,}" not in page
    ] == []


def test_shell_completion():
    environment = {
        "_LDA_CLI_COMPLETE": "bash_complete",
        "COMP_WORDS": "lda-cli est --met",
        "COMP_CWORD": "2",
    }
    assert run(env=environment).stdout == "plain,--method\n"


def test_help_loads_no_numerical_library():
    loaded = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert " click\n" in loaded and "numpy" not in loaded and "rich" not in loaded
