"""The fuzzer's targets on seeded mutations, so that they run on every change."""

import random
import runpy
from collections import Counter

import pytest
from support import ROOT

from lda_cli.errors import Problem

SEEDS = runpy.run_path(ROOT / "fuzz/targets.py")["SEEDS"]


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_mutated_input_is_read_soundly_or_refused(tmp_path, target):
    draw, outcomes = random.Random(0), Counter()
    for trial in range(200):
        data = bytearray(draw.choice(SEEDS[target]))
        for _ in range(draw.randrange(4)):
            at = draw.randrange(len(data))
            data[at] = draw.choice([draw.randrange(256), draw.choice(data)])
        (folder := tmp_path / str(trial)).mkdir()
        try:
            target(bytes(data), folder)
            outcomes["read"] += 1
        except Problem:
            outcomes["refused"] += 1
    assert outcomes["read"] >= 10, outcomes
