"""Reports on a terminal: fitted to its width, marked, and safe from users' text. A pipe gets none of this."""

import os
import pty
import re
import shlex
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress

import pytest
from rich.cells import cell_len

from wekalike.cli.fitted_table import fitted_table
from wekalike.cli.main import main
from wekalike.core.text_table import TextTable

# Each command, and the text from which its report is all ours.
REPORTS = {
    "describe datasets/iris.arff -c class": "Relation",
    "schemes classifier": "===",
    "experiment datasets/iris.arff datasets/vote.arff --scheme ZeroR --scheme OneR --repeats 1": "===",
    "forecast Theta datasets/sales.csv --horizon 2 --holdout 2": "=== Series",
    "classify OneR datasets/iris.arff --importance": "=== Permutation",
    "cluster datasets/labor.arff -N 3": "=== What sets",
}


@pytest.fixture
def screen(workdir, monkeypatch):
    """screen("describe ...") gives what a pseudo-terminal on standard output receives."""

    def run(command, columns=80, **environment):
        reader, device = pty.openpty()
        pieces = []

        def read():
            with suppress(OSError):  # reading fails once the other end is closed
                while piece := os.read(reader, 65536):
                    pieces.append(piece)

        reading = threading.Thread(target=read)
        reading.start()
        with monkeypatch.context() as patch, open(device, "w") as terminal:
            for name, value in {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": str(columns), **environment}.items():
                patch.setenv(name, value)
            patch.setattr(sys, "stdout", terminal)
            code = main(shlex.split(command))
        reading.join()
        os.close(reader)
        assert code == 0
        return b"".join(pieces).decode().replace("\r\n", "\n")

    return run


def unstyled(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def timeless(text):
    return re.sub(r"[\d.]+ seconds", "", text)


@pytest.mark.parametrize("columns", [60, 80, 140])
@pytest.mark.parametrize("command", REPORTS)
def test_our_tables_fit_the_width_and_lose_nothing(cli, screen, command, columns):
    shown, piped = (text[text.index(REPORTS[command]) :] for text in (screen(command, columns), cli(command).out))
    assert "─" in shown
    assert "─" not in piped
    assert max(map(cell_len, unstyled(shown).splitlines())) <= columns
    if command.startswith("experiment"):  # the seconds differ from run to run
        piped = re.sub(r" (0\.\d{4}|\d\.\de-\d\d) ", " ", piped)
    assert set(piped.split()) - {"--"} <= set(unstyled(shown).split())


@pytest.mark.parametrize("width", [30, 45, 60, 200])
def test_columns_that_do_not_fit_continue_below_with_their_keys(width):
    rows = [[f"店{row}", *(f"{row}{column}345.67" for column in range(9))] for row in range(1, 4)]
    drawn = fitted_table(TextTable(["Shop", *"abcdefghi"], rows, "<" + ">" * 9), width, colour=False)
    assert max(map(cell_len, drawn.splitlines())) <= width
    for key, *figures in rows:
        assert [cell for line in drawn.splitlines() if line.startswith(key) for cell in line.split()[1:]] == figures


def test_a_name_that_is_wider_than_the_terminal_is_folded():
    drawn = fitted_table(TextTable(["Name", "N"], [["x" * 100, "12345"]], "<>"), 40, colour=False)
    assert max(map(len, drawn.splitlines())) <= 40
    assert Counter(drawn)["x"] == 100
    assert "12345" in drawn


@pytest.mark.parametrize("start", ["classify J48", "weka.classifiers.trees.J48 -t"])
def test_the_diagonal_is_marked(screen, start):
    assert re.findall(r"\x1b\[1;32m(.*?)\x1b", screen(f"{start} datasets/iris.arff -v")) == ["49", "47", "48"]


def test_the_diagonal_is_marked_with_weights_and_escaped_labels(screen, workdir):
    header = "@relation r\n@attribute x numeric\n@attribute y {é\x07,b}\n@data\n"
    (workdir / "w.arff").write_text(header + "1,é\x07,{1.5}\n9,b,{12.25}\n", encoding="utf-8")
    assert re.findall(r"\x1b\[1;32m(.*?)\x1b", screen("classify IBk w.arff -no-cv")) == ["1.5", "12.25"]


def test_wekas_output_keeps_its_lines(cli, screen):
    command = "weka.classifiers.rules.OneR -t datasets/iris.arff --importance"
    assert timeless(unstyled(screen(command, 40))) == timeless(cli(command).out)


def test_no_color_keeps_the_layout_and_a_dumb_terminal_gets_plain_text(cli, screen):
    command = "describe datasets/houses.csv"
    plain = screen(command, NO_COLOR="1")
    assert "\x1b" not in plain
    assert plain.split() == unstyled(screen(command)).split()
    assert screen(command, TERM="dumb") == cli(command).out


@pytest.mark.parametrize("command", ["describe {}", "classify OneR {} -x 2 --importance", "cluster {} -N 2"])
def test_names_and_labels_are_neither_markup_nor_commands(screen, workdir, command):
    rows = "1,[/b]\x1b[2J\n" * 3 + "9,:smile:\x9b\n" * 3
    (workdir / "e.csv").write_text("[red]a\x1b]0;t\x07,[link=x]y\n" + rows, encoding="utf-8")
    shown = unstyled(screen(command.format("e.csv"), 140))
    assert r"[red]a\x1b]0;t\x07" in shown[shown.index("─") :]
    assert r"[/b]\x1b[2J" in shown
    assert r":smile:\x9b" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)


@pytest.mark.parametrize("start", ["classify ZeroR", "weka.classifiers.rules.ZeroR -t"])
def test_a_small_piped_run_imports_nothing_that_is_slow_to_load(workdir, start):
    script = "import sys; from wekalike.cli.main import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", script, *start.split(), "datasets/iris.arff"]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stdout.splitlines()[-1].split())
    assert "wekalike.classifiers.rules.zero_r" in loaded
    assert not loaded & {"rich", "click", "numpy.ma", "pyarrow", "matplotlib"}
    assert not loaded & {f"wekalike.{name}" for name in ("classifiers.boosting.auto", "reports.prediction_list")}
