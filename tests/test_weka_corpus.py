"""Our output against Weka's, for every case in cases/."""

import re

import pytest
from weka_corpus import read_cases, same, without_timings

HEADLINES = {"Correctly Classified Instances": 1.0, "Correlation coefficient": 0.005, "Mean absolute error": 0.01}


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
