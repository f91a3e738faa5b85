"""The compiled kernels. The vectorised ones come from the folder of the chosen instruction set."""

import os
from pathlib import Path

from lda_cli.errors import Problem
from lda_cli.kernels.cpu import instruction_sets

AVAILABLE = instruction_sets()
INSTRUCTION_SET = os.environ.get("LDA_CLI_ISA", "").lower() or AVAILABLE[-1]
if INSTRUCTION_SET not in AVAILABLE:
    raise Problem(f"LDA_CLI_ISA is {INSTRUCTION_SET!r}; this processor runs {', '.join(AVAILABLE)}")
__path__.append(str(Path(__file__).with_name(INSTRUCTION_SET)))
