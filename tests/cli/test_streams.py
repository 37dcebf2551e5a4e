"""Exit 0 means that every output was written, whichever stream was closed or redirected."""

import errno
import io
import os
import subprocess
import sys

import pytest

from wekalike import WekalikeError
from wekalike.formats.outlets import outlet

WEKALIKE = f"{sys.executable} -m wekalike"
IRIS = "datasets/iris.arff"


def shell(line, **streams):
    return subprocess.run(["bash", "-c", line.replace("wekalike", WEKALIKE)], **streams).returncode


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_later_output_is_written_after_the_reader_has_gone(workdir, closed_pipe):
    assert shell(f"wekalike filter Normalize -c last -b -i {IRIS} -r {IRIS} -s b.arff", stdout=closed_pipe) == 0
    assert (workdir / "b.arff").read_text().count("Iris-setosa\n") == 50


@pytest.mark.parametrize("redirection", ["", ">&- 2>&- <&-"])
def test_a_notice_that_nobody_reads_stops_nothing(workdir, closed_pipe, redirection):
    (workdir / "n.csv").write_text("a,b\n$1,2\n$3,4\n")
    assert shell(f"wekalike convert n.csv o.arff {redirection}", stderr=closed_pipe) == 0
    assert (workdir / "o.arff").read_text().endswith("@data\n\n1,2\n3,4\n")


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_a_report_that_goes_nowhere_is_a_failure(workdir, redirection):
    assert shell(f"wekalike classify ZeroR {IRIS} -d m.model {redirection} 2>said") == 1
    assert "Cannot write to standard output" in (workdir / "said").read_text()
    assert not (workdir / "m.model").exists()


@pytest.mark.parametrize(("name", "number"), [("/dev/stdout", 1), ("link", 5)])
def test_a_descriptor_is_written_to_and_not_replaced(workdir, name, number):
    (workdir / "log").write_text("before\n")
    (workdir / "link").symlink_to("/dev/fd/5")
    assert shell(f"{{ wekalike describe {IRIS} --output {name} && echo after >&{number}; }} {number}>>log") == 0
    lines = (workdir / "log").read_text().splitlines()
    assert (lines[0], lines[1].split(), lines[-1]) == ("before", ["Relation:", "iris"], "after")


class Refusing(io.BytesIO):
    def write(self, piece):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_only_on_windows_does_an_invalid_argument_mean_a_closed_pipe(monkeypatch):
    with pytest.raises(WekalikeError, match="Invalid"), outlet(Refusing(), "it") as stream:
        stream.write(b"x")
    monkeypatch.setattr(sys, "platform", "win32")
    with outlet(Refusing(), "it") as stream:
        stream.write(b"x")
        pytest.fail("the block went on")


def test_another_broken_pipe_is_not_taken_for_the_readers():
    with pytest.raises(BrokenPipeError), outlet(io.BytesIO(), "it"):
        raise BrokenPipeError


def test_an_inherited_thread_count_does_not_reach_blas():
    script = (
        "import wekalike.cli.main as m, threadpoolctl;"
        "m.main = lambda _: __import__('numpy') and 10 + threadpoolctl.threadpool_info()[0]['num_threads'];"
        "m.run()"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}).returncode == 11
    )
