"""A short run of each target on the ordinary build, and the inputs that once failed. `make fuzz` runs many more."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SHORT_RUNS = {"arff csv libsvm baskets access-log c45 costs expressions options": 150, "commands": 60, "models": 300}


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


def test_a_label_that_is_not_utf8(cli):
    assert "not UTF-8" in cli("convert datasets/weather.nominal.arff --labels play:yes,no,\udcff", 2).err


def test_a_libsvm_index_of_zero_however_it_is_spelled(cli, workdir):
    (workdir / "padded.libsvm").write_text("1 00:7 2:8\n")
    assert cli("convert padded.libsvm --to csv").out == "att_0,att_1,att_2,class\n7,0,8,1\n"
    (workdir / "signed.libsvm").write_text("1 +0:7 2:8\n")
    assert "line 1" in cli("convert signed.libsvm --to csv", 1).err
