import os
import shlex
import signal
from pathlib import Path
from typing import NamedTuple

import pytest

from wekalike.cli.main import main

ROOT = Path(__file__).parent.parent
os.environ["WEKALIKE_TRACEBACK"] = "1"
# As on the command line. BLAS's and libsvm's own threads wait by spinning, which is very slow beside other tests.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
# A run in the background inherits an ignored Ctrl-C, and would pass that on to the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty current folder, in which datasets/ is at hand."""
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(workdir, capfd):
    """cli("classify ...") runs a command line in `workdir`, and asserts its exit code."""

    def run(command, code=0):
        capfd.readouterr()
        outcome = Outcome(main(shlex.split(command)), *capfd.readouterr())
        assert outcome.code == code, outcome.err
        return outcome

    return run
