"""A short run of each target on the ordinary build, and the inputs that once failed. `make fuzz` runs many more."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SHORT_RUNS = {"arff csv libsvm baskets access-log costs options": 150, "commands": 60, "models": 300}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the fuzzer needs fork")
@pytest.mark.parametrize("targets, count", SHORT_RUNS.items())
def test_a_short_run_finds_nothing(targets, count):
    words = [sys.executable, Path(__file__).with_name("fuzz.py"), *targets.split(), "--count", str(count)]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(f": {count} inputs") == len(targets.split())
    assert " 0 accepted" not in done.stdout


def test_a_header_line_far_past_the_end(cli):
    assert "no rows" in cli(f"describe datasets/sales.csv --header-line {2**53}", 1).err


def test_an_empty_spelling_of_missing_changes_nothing(cli):
    assert cli("convert datasets/iris.arff --missing ''").out == cli("convert datasets/iris.arff").out
