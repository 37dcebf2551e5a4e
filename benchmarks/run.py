"""Times the jobs in jobs.py as whole processes, beside Weka and the peers, and writes docs/benchmarks.csv."""

import argparse
import csv
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from jobs import JOBS

HERE = Path(__file__).parent
FOLDER = HERE.parent / "build/benchmarks"
WEKALIKE = [str(Path(sys.executable).with_name("wekalike"))]
# These slow down start-up and BLAS, for every tool.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
# A rival is stopped once it has taken this many times our time, which is past the aim.
WEKA_PATIENCE, PEER_PATIENCE = 12, 4
OUR_PATIENCE_SECONDS = 120
RESULTS = HERE.parent / "docs/benchmarks.csv"
TITLES = [
    *("group", "job", "input", "seconds", "megabytes", "weka_times", "weka_megabytes", "peer_times", "peer_megabytes"),
    *("fit_seconds", "predict_seconds", "peer_fit_times", "peer_predict_times", "tenfold_seconds", "tenfold_megabytes"),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    state: str  # done, stopped or failed
    errors: str

    @property
    def inner_seconds(self):
        return [float(word) for word in self.errors.splitlines()[-1].split()] if self.state == "done" else []


def timed(command, patience=OUR_PATIENCE_SECONDS):
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=out, stderr=err, start_new_session=True)
        timer = threading.Timer(patience, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        err.seek(0)
        errors = err.read()
    failed = status or re.search(r"\tat weka\.|Weka exception", errors)  # Weka exits with 0 after an error
    return Run(
        seconds, usage.ru_maxrss / 1024, "stopped" if seconds >= patience else "failed" if failed else "done", errors
    )


def best_of(command, patience=OUR_PATIENCE_SECONDS):
    """The quickest of up to three runs, within about a second."""
    runs = [timed(command, patience)]
    while len(runs) < 3 and runs[-1].state == "done" and sum(run.seconds for run in runs) < 0.7:
        runs.append(timed(command, patience))
    return min(runs)


def input_file(job, test=False, scale=1, ending=None):
    """Made in a process of its own, because a child's peak memory starts from its parent's."""
    path = FOLDER / f"{job.shape}-{scale}{'-test' * test}.{ending or job.ending}"
    if not path.exists():
        subprocess.run([sys.executable, HERE / "inputs.py", job.shape, str(scale), str(int(test)), path], check=True)
    return str(path)


def words_of(line, job, tool, scale=1):
    files = {name: input_file(job, name == "test", scale) for name in ("train", "test") if f"{{{name}}}" in line}
    return [word.format(model=FOLDER / f"{tool}.model", **files) for word in shlex.split(line)]


def run_tool(program, line, job, tool, patience=OUR_PATIENCE_SECONDS):
    if job.setup:
        timed(program + words_of(job.setup, job, tool))
    return best_of(program + words_of(line, job, tool), patience)


def peer_files(job):
    ending = "libsvm" if job.shape in ("sparse", "baskets") else "csv"
    return [input_file(job, test, ending=ending) for test in (False, True)[: 1 + ("{test}" in job.ours)]]


def run_peers(job, python, patience):
    runs = [timed([python, HERE / "peers.py", peer, *peer_files(job)], patience) for peer in job.peers]
    return min(runs, key=lambda run: (run.state == "failed", run.seconds))


def inside_python(job, python, patience):
    """Our seconds for `fit` and `predict`, and then the fastest peer's as multiples of them."""
    script, files = HERE / "in_python.py", peer_files(job)
    own = timed([sys.executable, script, "wekalike", job.scheme, *files]).inner_seconds
    rivals = [timed([python, script, "peer", peer, *files], patience).inner_seconds for peer in job.peers if python]
    fastest = map(min, zip(*filter(None, rivals), strict=True))
    ratios = [f"{theirs / ours:.1f}" for theirs, ours in zip(fastest, own, strict=False)]
    return [*([f"{seconds:.4f}" for seconds in own] or ["", ""]), *[*ratios, "", ""][:2]]


def against(rival, ours):
    """The rival's time as a multiple of ours, and its memory. Both are lower bounds when it was stopped."""
    if rival is None or rival.state == "failed":
        return ["fails" if rival else "", ""]
    sign = ">" * (rival.state == "stopped")
    return [f"{sign}{rival.seconds / ours.seconds:.1f}", f"{sign}{rival.megabytes:.0f}"]


def measure(job, options):
    ours = run_tool(WEKALIKE, job.ours, job, "wekalike")
    if ours.state != "done":
        print(ours.errors, file=sys.stderr)
        return [ours.state]
    weka = peer = None
    if options.weka and job.weka:
        weka = run_tool(shlex.split(options.weka), job.weka, job, "weka", WEKA_PATIENCE * ours.seconds)
    if options.peers and job.peers:
        peer = run_peers(job, options.peers, max(3, PEER_PATIENCE * ours.seconds))
    inner, growth = [""] * 4, ["", ""]
    if job.scheme:
        inner = inside_python(job, options.peers, max(8, 3 * PEER_PATIENCE * ours.seconds))
    if job.grows:
        large = timed(WEKALIKE + words_of(job.ours, job, "wekalike", 10))
        growth = [f"{large.seconds:.2f}", f"{large.megabytes:.0f}"] if large.state == "done" else [large.state, ""]
    figures = [f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", *against(weka, ours), *against(peer, ours)]
    return [*figures, *inner, *growth]


def key_of(job):
    return job.group, job.name.removesuffix(" -num-slots 0"), job.shape


def write_results(measured):
    """Jobs that were not run keep their rows."""
    old = list(csv.reader(RESULTS.read_text().splitlines())) if RESULTS.exists() else []
    known = {tuple(row[:3]): row[3:] for row in old} | measured
    rows = [[*key, *known[key], *[""] * len(TITLES)][: len(TITLES)] for key in map(key_of, JOBS) if key in known]
    with RESULTS.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([TITLES, *rows])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="run only jobs whose group, name and input hold all of these")
    parser.add_argument("--weka", help='the command that runs Weka, such as "java -cp weka.jar"')
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has the peers of requirements.txt")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    chosen = [job for job in JOBS if all(pattern in " ".join(job[:3]) for pattern in options.patterns)]
    for job in chosen:
        figures = measure(job, options)
        write_results({key_of(job): figures})
        print(*key_of(job), *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
