"""Our output against Weka's, for every case in cases/."""

import re

import pytest
from weka_corpus import read_cases, without_timings

LONG_NUMBER = re.compile(r"-?\d+\.\d{7,}(?:E-?\d+)?")
KERNEL_COUNT = re.compile(r"(?<=Number of kernel evaluations:).*")
HEADLINES = {"Correctly Classified Instances": 1.0, "Correlation coefficient": 0.005, "Mean absolute error": 0.01}


def lines(text):
    return [line.rstrip() for line in LONG_NUMBER.sub("#", KERNEL_COUNT.sub("", text)).split("\n")]


def same(ours, wekas):
    """Line for line. Spacing and blank lines count. Numbers printed in full may differ in their last digits."""
    assert lines(ours) == lines(wekas)
    got, want = ([float(n) for n in LONG_NUMBER.findall(text)] for text in (ours, wekas))
    assert got == pytest.approx(want, rel=1e-7, abs=1e-9)


def only(ours, wekas):
    """Output for programs. It is compared in the same way, but for the name of a filtered relation."""
    same(*(re.sub(r"\A@relation .*weka\.filters.*", "@relation", text) for text in (ours, wekas)))


def near(ours, wekas):
    """For solvers that stop within a tolerance: the headline figures."""
    compared = 0
    for label, slack in HEADLINES.items():
        got, want = ([float(n) for n in re.findall(rf"^{label} +(\S+)", text, re.M)] for text in (ours, wekas))
        assert got == pytest.approx(want, abs=slack, rel=0.02 if "error" in label else 0.005)
        compared += len(want)
    assert compared


@pytest.mark.parametrize("case", read_cases(), ids=lambda case: f"{case.topic}-{case.recording.stem}")
def test_agrees_with_weka(case, cli):
    compare = {"only": only, "same": same, "near": near}[case.comparison]
    compare(without_timings(cli(case.command).out), case.recording.read_text(encoding="utf-8"))
