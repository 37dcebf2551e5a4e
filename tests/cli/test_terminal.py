"""Progress, colour and completion, in a pseudo-terminal and in real shells."""

import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

WEKALIKE = str(Path(sys.executable).with_name("wekalike"))
ENDLESS = "classify MultilayerPerceptron datasets/iris.arff -N 10000000 -no-cv"


def in_terminal(command, interrupt_at=None, **environment):
    """What the screen received, and the exit code."""
    screen, device = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "COLUMNS": "100", **environment}
    process = subprocess.Popen([WEKALIKE, *command.split()], stdout=device, stderr=device, env=environment)
    os.close(device)
    shown = b""
    with suppress(OSError):  # reading fails once the process has gone
        while piece := os.read(screen, 65536):
            shown += piece
            if interrupt_at and interrupt_at in shown:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
    os.close(screen)
    return shown.decode(), process.wait()


def test_a_long_step_shows_the_time_left_and_ctrl_c_restores_the_cursor(workdir):
    shown, code = in_terminal(ENDLESS, interrupt_at=b" left")
    assert code == 130
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")
    assert "Traceback" not in shown


def test_titles_are_bold_only_on_a_terminal_that_wants_it(cli):
    command = "classify ZeroR datasets/iris.arff"
    assert "\x1b[1m=== Confusion Matrix ===" in in_terminal(command)[0]
    assert "\x1b" not in in_terminal(command, NO_COLOR="1")[0] + cli(command).out


@pytest.mark.parametrize("command", ["classify J48 e.csv -no-cv", "convert e.csv", "convert e.csv /dev/stderr"])
def test_labels_cannot_drive_the_terminal(workdir, command):
    (workdir / "e.csv").write_text("a,y\n" + "1,p\x1b[2J\x07\x9bq\n" * 2 + "8,r\n9,r\n", encoding="utf-8")
    shown, code = in_terminal(command)
    assert code == 0
    assert r"p\x1b[2J" in shown
    assert not {"\x07", "\x9b"} & set(shown)


def test_reports_and_errors_are_always_escaped_and_data_in_a_pipe_is_not(cli, workdir):
    (workdir / "e.csv").write_text("a,y\n1,p\x1b[2J\n2,r\n")
    assert "\x1b" not in cli("classify ZeroR e.csv -no-cv").out + cli("describe no\x1b[2J.csv", 1).err
    assert "p\x1b[2J" in cli("convert e.csv --to csv").out


def test_quiet_drops_notices_but_not_errors(cli):
    assert cli("classify LibSVM datasets/diabetes.arff -x 2").err.startswith("Note:")
    assert cli("classify LibSVM datasets/diabetes.arff -x 2 --quiet").err == ""
    assert cli("classify absent.csv --quiet", 1).err.startswith("Error:")


OFFERS = [
    ("cl", {"classify", "cluster"}),
    ("classify M5", {"M5P", "M5Rules"}),
    ("classify J48 --thresh", {"--threshold", "--threshold-file", "--threshold-label"}),
    ("classify data.csv --kernel s", {"sigmoid"}),
    ("weka.clusterers.F", {"weka.clusterers.FarthestFirst", "weka.clusterers.FilteredClusterer"}),
    ("weka.filters.unsupervised.attribute.Normalize --sc", {"--scale"}),
]
SHELL_SCRIPTS = {
    "bash": """eval "$(_WEKALIKE_COMPLETE=bash_source wekalike)"; COMP_WORDS=(wekalike {line})
        COMP_CWORD={last}; _wekalike_completion wekalike; printf '%s\\n' "${{COMPREPLY[@]}}" """,
    "zsh": """compdef() {{ :; }}; compadd() {{ print -l -- ${{(P)@[-1]}}; }}
        _describe() {{ print -l -- ${{(P)3}} | cut -d: -f1; }}
        eval "$(_WEKALIKE_COMPLETE=zsh_source wekalike)"; words=(wekalike {line}); CURRENT=$(({last} + 1))
        _wekalike_completion; true""",
    "fish": "_WEKALIKE_COMPLETE=fish_source wekalike | source; complete --do-complete 'wekalike {line}' | cut -f1",
}


@pytest.mark.parametrize("shell", SHELL_SCRIPTS)
@pytest.mark.parametrize(("line", "expected"), OFFERS)
def test_shells_complete_commands_schemes_and_options(shell, line, expected):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    script = SHELL_SCRIPTS[shell].format(line=line, last=len(line.split()))
    environment = {**os.environ, "PATH": os.path.dirname(WEKALIKE) + os.pathsep + os.environ["PATH"]}
    run = subprocess.run([shell, "-c", script], env=environment, capture_output=True, text=True)
    assert set(run.stdout.split()) == expected, run.stderr
