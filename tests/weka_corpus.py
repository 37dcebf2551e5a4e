"""Command lines with real Weka's recorded output. Run this file to record them again.

Each line of cases/*.txt is `comparison | command`. The comparisons are the functions in test_weka_corpus.py.
"""

import hashlib
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

CASES = Path(__file__).parent / "cases"
TIMING = re.compile(r"^(Time taken|Elapsed time).*\n", re.MULTILINE)
LONG_NUMBER = re.compile(r"-?\d+\.\d{7,}(?:E-?\d+)?")
KERNEL_COUNT = re.compile(r"(?<=Number of kernel evaluations:).*")


class Case(NamedTuple):
    topic: str
    comparison: str
    command: str

    @property
    def recording(self):
        scheme = self.command.split()[0].rpartition(".")[2]
        digest = hashlib.sha256(self.command.encode()).hexdigest()[:8]
        return CASES / "recorded" / self.topic / f"{scheme}-{digest}.txt"


def without_timings(text):
    return TIMING.sub("", text)


def lines(text):
    return [line.rstrip() for line in LONG_NUMBER.sub("#", KERNEL_COUNT.sub("", text)).split("\n")]


def same(ours, wekas):
    """Line for line. Spacing and blank lines count. Numbers printed in full may differ in their last digits."""
    assert lines(ours) == lines(wekas)
    got, want = ([float(n) for n in LONG_NUMBER.findall(text)] for text in (ours, wekas))
    assert got == pytest.approx(want, rel=1e-7, abs=1e-9)


def read_cases(topics=()):
    return [
        Case(file.stem, *(part.strip() for part in line.split("|", 1)))
        for file in sorted(CASES.glob("*.txt"))
        if not topics or file.stem in topics
        for line in file.read_text().splitlines()
        if line and not line.startswith("#")
    ]


def record(weka, topics):
    cases = read_cases(topics)
    for case in cases:
        words = shlex.split(weka) + shlex.split(case.command)
        run = subprocess.run(words, cwd=CASES.parent.parent, capture_output=True, encoding="utf-8", check=True)
        if not run.stdout.strip() or "Exception" in run.stderr:  # Weka exits with 0 after an error
            sys.exit(f"Weka failed on: {case.command}\n{run.stderr[-1000:]}")
        case.recording.parent.mkdir(parents=True, exist_ok=True)
        case.recording.write_text(without_timings(run.stdout), encoding="utf-8")
    for folder in {case.recording.parent for case in cases}:
        for stale in set(folder.iterdir()) - {case.recording for case in cases}:
            stale.unlink()
    print(f"Recorded {len(cases)} cases.")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not sys.argv[1]:
        sys.exit('Name the Weka command: make record WEKA="java -cp weka.jar"')
    record(sys.argv[1], sys.argv[2:])
