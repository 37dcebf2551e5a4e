"""A seeded mutation fuzzer. Any ending but success or a WekalikeError is a finding.

An input depends only on its target and number, so `fuzz.py csv --first 812 --count 1` tries that one again.
"""

import argparse
import mmap
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from functools import partial
from pathlib import Path
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path[1:1] = map(str, Path(__file__).resolve().parents[1:3])

import fuzz_expressions  # noqa: E402
import fuzz_files  # noqa: E402
import fuzz_models  # noqa: E402
import fuzz_words  # noqa: E402

from wekalike.core import limits  # noqa: E402
from wekalike.core.errors import WekalikeError  # noqa: E402

TARGETS = {
    **{form: partial(fuzz_files.table, form) for form in ("arff", "csv", "libsvm", "baskets", "access-log")},
    "c45": fuzz_files.c45,
    "costs": fuzz_files.costs,
    "expressions": fuzz_expressions.expression,
    "options": fuzz_words.option_string,
    "commands": fuzz_words.command_line,
    "models": fuzz_models.model,
}
HANG_SECONDS = 8  # of processor time
MEMORY = 2**30


def record(target, number, what):
    given = Path("input").read_bytes() if Path("input").exists() else b""
    with open("findings", "a") as findings:
        print(f"{what!a:.220}\t{target} {number}: {given!r:.400}", file=findings)


def place_of(error):
    frame = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename][-1]
    return f"{type(error).__name__} at {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} | {error}"


def work(target, counters, end, deadline):
    """Try inputs in this process. `counters` has the current number, and how many inputs were accepted."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open("errors", os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND), 2)
    warnings.simplefilter("ignore")
    limits.memory_size = lambda: MEMORY
    if "ASAN_OPTIONS" not in os.environ:  # the sanitizer reserves terabytes, and has a cap of its own
        resource.setrlimit(resource.RLIMIT_AS, (4 * MEMORY, 4 * MEMORY))
    # A failed bounds check in a loop that cannot raise is only reported here.
    sys.unraisablehook = lambda lost: record(target, counters[0], f"ignored in {lost.object} | {lost.exc_value!r}")
    while counters[0] < end and time.monotonic() < deadline:
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            TARGETS[target](Random(f"{target} {counters[0]}"))
            counters[1] += 1
        except WekalikeError:
            pass
        except Exception as error:
            record(target, counters[0], place_of(error))
        counters[0] += 1


def fuzz(target, first, count, seconds):
    """Run workers in a scratch folder, a new one after each crash. Returns the findings."""
    counters, deadline = memoryview(mmap.mmap(-1, 16)).cast("q"), time.monotonic() + seconds
    counters[0] = first
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("findings").touch()
        while counters[0] < first + count and time.monotonic() < deadline:
            if not (worker := os.fork()):
                try:
                    work(target, counters, first + count, deadline)
                    os._exit(0)
                finally:
                    os._exit(1)
            if code := os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]):
                summary = Path("errors").read_text(errors="replace").partition("SUMMARY:")[2].partition("\n")[0]
                what = "hang" if code == -signal.SIGPROF else f"crash {code} {summary[:40]} {summary[40:][-120:]}"
                record(target, counters[0], what)
                counters[0] += 1
        findings = Path("findings").read_text().splitlines()
    print(f"{target}: {counters[0] - first} inputs, {counters[1]} accepted, {len(findings)} findings", flush=True)
    return findings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    parser.add_argument("--count", type=int, default=10**9, help="the most inputs for each target")
    parser.add_argument("--seconds", type=float, default=60, help="the most time for each target")
    given = parser.parse_args()
    failed = False
    for target in given.targets:
        by_place = {}
        for finding in fuzz(target, given.first, given.count, given.seconds):
            by_place.setdefault(finding.partition(" | ")[0], []).append(finding)
        for alike in by_place.values():
            print(f"  {len(alike)} x {alike[0]}", flush=True)
        failed |= bool(by_place)
    return failed


if __name__ == "__main__":
    sys.exit(main())
