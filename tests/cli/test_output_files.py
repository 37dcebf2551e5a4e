"""Whatever goes wrong while writing, nothing is lost and no half file is left."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

WEKALIKE = [sys.executable, "-m", "wekalike"]
ENDLESS = "classify MultilayerPerceptron datasets/iris.arff -N 10000000"


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("-d absent/m.model", 1, "there is no folder absent"),
        ("--output datasets", 1, "it is a folder"),
        ("--output datasets/../datasets/iris.arff", 2, "is an input of this run"),
        ("-d same --output same", 2, "Two outputs"),
        ("-classifications 'CSV -file absent/p.csv'", 1, "there is no folder absent"),
    ],
)
def test_a_bad_output_path_is_found_before_training(cli, options, code, message):
    assert message in cli(f"{ENDLESS} {options}", code).err


def test_the_list_of_schemes_does_not_replace_the_table_that_it_is_for(cli, workdir):
    (workdir / "t.csv").write_text(table := "a,b\n1,x\n2,y\n")
    assert "is an input of this run" in cli("schemes t.csv --output t.csv", 2).err
    assert (workdir / "t.csv").read_text() == table


def test_an_unwritable_folder_is_found_before_training(cli, workdir, monkeypatch):
    (workdir / "locked").mkdir(0o555)
    if os.geteuid() == 0:  # root may write anywhere, so answer as the system would for anyone else
        monkeypatch.setattr(os, "access", lambda path, mode: bool(os.stat(path).st_mode & 0o200))
    assert "permission denied" in cli(f"{ENDLESS} -d locked/m.model", 1).err


def test_a_full_disk_keeps_the_old_file(workdir):
    (workdir / "out.csv").write_text("old")

    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [*WEKALIKE, "generate", "vehicles", "out.csv", "--rows", "100000"]
    run = subprocess.run(command, preexec_fn=allow_only_small_files, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "Cannot write out.csv" in run.stderr
    assert sorted(os.listdir()) == ["datasets", "out.csv"]
    assert (workdir / "out.csv").read_text() == "old"


def test_a_kill_during_writing_keeps_the_old_file(workdir):
    (workdir / "out.csv").write_text("old")
    script = "from wekalike.formats.output import write_pieces as w; import sys; w('out.csv', iter(sys.stdin))"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as process:
        process.stdin.write(b"new\n" * 10_000)
        process.stdin.flush()
        while not any(part.stat().st_size for part in workdir.glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert (workdir / "out.csv").read_text() == "old"


def test_replacing_a_file_keeps_its_permissions_and_its_link(cli, workdir):
    (workdir / "real.csv").touch(0o600)
    (workdir / "link.csv").symlink_to("real.csv")
    cli("generate vehicles link.csv")
    assert (workdir / "link.csv").is_symlink()
    assert (workdir / "real.csv").read_text().startswith("wheels")
    assert (workdir / "real.csv").stat().st_mode & 0o777 == 0o600
