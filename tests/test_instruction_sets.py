import os
import subprocess
import sys

import pytest
from support import ROOT, refused, run

from lda_cli.kernels import AVAILABLE, INSTRUCTION_SET


@pytest.mark.parametrize("name", [name for name in AVAILABLE if name != INSTRUCTION_SET])
def test_the_kernel_tests_pass_on_the_other_instruction_sets(name):
    environment = {"LDA_CLI_ISA": name}
    assert f"({name})" in run("--version", env=environment).stdout
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/kernels"],
        cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout


def test_an_unknown_instruction_set_is_refused():
    assert "baseline" in refused("--version", env={"LDA_CLI_ISA": "mmx"})
