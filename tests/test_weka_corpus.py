"""Our output against Weka's, for every case in cases/."""

import re

import pytest
from weka_corpus import read_cases

UNCOMPARED = ("Time taken", "Elapsed time", "Options:", "Number of kernel evaluations", "=== Evaluation ===")
LONG_NUMBER = re.compile(r"-?\d+\.\d{7,}(?:E-?\d+)?")
HEADLINES = {"Correctly Classified Instances": 1.0, "Correlation coefficient": 0.005, "Mean absolute error": 0.01}


def content(text):
    lines = [line.rstrip() for line in text.splitlines() if line.strip() and not line.startswith(UNCOMPARED)]
    return [line for line in lines if not re.match(r"@relation .*weka(like)?\.filters", line)]


def assert_same_lines(ours, wekas):
    """Spacing counts. Numbers printed in full may differ in their last digits, as `exp` does."""
    assert [LONG_NUMBER.sub("#", line) for line in ours] == [LONG_NUMBER.sub("#", line) for line in wekas]
    got, want = ([float(n) for n in LONG_NUMBER.findall("\n".join(lines))] for lines in (ours, wekas))
    assert got == pytest.approx(want, rel=1e-7, abs=1e-9)


def only(ours, wekas):
    """Output for programs: Weka's lines and no others."""
    assert_same_lines(content(ours), content(wekas))


def same(ours, wekas):
    """A report: after the run information, Weka's lines, apart from titled sections that only we print."""
    want = content(wekas)
    got, keeping = [], True
    for line in content(re.sub(r"\A=== Run information ===\n\n(.+\n)+", "", ours)):
        if re.fullmatch("=== .* ===", line):
            keeping = line in want or not got
            if line not in want:
                continue
        if keeping:
            got.append(line)
    assert_same_lines(got, want)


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
    compare(cli(case.command).out, case.recording.read_text(encoding="utf-8"))
