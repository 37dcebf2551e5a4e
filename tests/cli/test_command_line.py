import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from wekalike.cli.commands import COMMANDS

WEKALIKE = [sys.executable, "-m", "wekalike"]


def timeless(report):
    return re.sub("Time taken.*", "", report)


def test_the_four_spellings_are_one_run(cli):
    data = "datasets/vehicles.csv"
    spellings = [
        f"classify {data} -K 0 -split-percentage 10",
        f"classify libsvm {data} --kernel linear --split-percentage 10",
        f'classify "weka.classifiers.functions.LibSVM -K 0 -D 3 -split-percentage 10" -t {data}',
        f"classify -t {data} LibSVM -K 0 --split-percentage=10",
    ]
    reports = {timeless(cli(spelling).out) for spelling in spellings}
    assert len(reports) == 1
    report = reports.pop()
    assert re.search(r"Scheme: +weka.classifiers.functions.LibSVM -S 0 -K 0 ", report)
    as_weka = cli(f"weka.classifiers.functions.LibSVM -K 0 -t {data} -split-percentage 10").out
    assert as_weka.partition("=== Error on test split ===")[2].strip() in report
    assert "Run information" not in as_weka


@pytest.mark.parametrize("command", [*COMMANDS, "classify J48", "weka.clusterers.EM"])
def test_help_starts_with_an_example(cli, command):
    assert cli(f"{command} -h").out.startswith("Example: wekalike ")


def test_the_main_help_lists_every_command(cli):
    assert set(COMMANDS) < set(cli("").out.split())


def test_schemes_lists_each_kind(cli):
    names = {row["name"] for row in json.loads(cli("schemes --format json").out)["schemes"]}
    assert {"J48", "SimpleKMeans", "Apriori", "Discretize", "supervised.Discretize"} < names


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("clasify datasets/iris.arff", 2, "Did you mean classify?"),
        ("classify J84 datasets/iris.arff", 2, "Did you mean J48?"),
        ("classify SimpleKMeans datasets/iris.arff", 2, "wekalike cluster SimpleKMeans"),
        ("weka.classifiers.trees.HoeffdingTree -t datasets/iris.arff", 2, "lacks. The nearest is J48."),
        ("classify datasets/iris.arff -split-percentge 5", 2, "Did you mean -split-percentage?"),
        ("classify datasets/iris.arff -split-percentage 100", 2, "above 0 and below 100"),
        ("classify datasets/iris.arff -c petalwith", 2, "Did you mean petalwidth?"),
        ("classify datasets/iris.arff -c 9", 2, "The columns are 1 to 5"),
        ("classify datasets/iris.arff -p 9", 2, "The columns are 1 to 5"),
        ("classify datasets/iris.arff -z Name", 2, "-z is not supported"),
        ("classify datasets/iris.arff -T datasets/iris.arff -x 5", 2, "Keep one way to test."),
        ("classify datasets/iris.arff -preserve-order", 2, "Add -split-percentage"),
        ("classify ZeroR datasets/iris.arff -g", 2, "-g draws a single tree"),
        ("classify", 2, "classify needs data."),
        ("classify J48 -T -t datasets/iris.arff", 2, "-T needs a value: a file name."),
        ("classify J48 datasets/iris.arff -s 99999999999999999999", 2, "at most 15 digits"),
        ("classify absent.csv", 1, "absent.csv"),
        ("classify bad.arff", 1, "bad.arff, line 4, column 'x': 'one' is not a number."),
        ("classify J48 datasets/cpu.arff", 1, "J48 needs a class of labels"),
    ],
)
def test_a_failure_is_one_short_message_and_leaves_no_file(cli, workdir, command, code, message):
    (workdir / "bad.arff").write_text("@attribute x numeric\n@data\n1\none\n")
    outcome = cli(f"{command} --output report.txt -d saved.model", code)
    assert message in outcome.err
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert sorted(os.listdir()) == ["bad.arff", "datasets"]


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("predict m d --threshold 0.3", "Give it to classify when you train the model."),
        ("predict m d --filter=Normalize", "Give it to classify, cluster or associate when you train the model."),
        ("predict m d --clusters 3", "Give it to cluster when you train the model."),
        ("predict m d -threshold-file roc.csv", "It is an option of classify."),
        ("predict m d --thread 2", "Did you mean --threads?"),
        ("cluster -split-percentage 50", "It is an option of classify."),
        ("classify --explain 3", "It is an option of predict."),
        ("classify ZeroR --seed 3", "Did you mean --fold-seed?"),
        ("cluster DBSCAN --clusters 3", "HierarchicalClusterer and SimpleKMeans."),
    ],
)
def test_an_option_of_another_command_is_told_from_a_typing_mistake(cli, command, hint):
    assert hint in cli(command, 2).err


def test_a_graph_does_not_cancel_saving(cli):
    graph = cli("classify J48 datasets/iris.arff -g -d tree.model").out
    assert graph.startswith("digraph")
    assert cli("classify -l tree.model -g").out == graph


def test_predictions_can_join_the_report(cli):
    command = "classify J48 datasets/iris.arff -split-percentage 90"
    report = cli(f"{command} --predictions").out
    assert cli(f"{command} -p 0").out.strip() in report
    assert "=== Confusion Matrix ===" in report


def test_a_closed_pipe_is_silent(workdir):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*WEKALIKE, "generate", "vehicles", "--rows", "500000"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_an_interrupted_run_leaves_nothing(workdir, sent, code):
    """The notice about the class shows that the run has begun."""
    (workdir / "d.csv").write_text("x,y\n" + "".join(f"{i},{i % 2}\n" for i in range(50)))
    scheme = "AdaBoostM1 -W 'MultilayerPerceptron -N 10000000'"
    command = f"exec {' '.join(WEKALIKE)} classify {scheme} d.csv -d m.model --output report.txt"
    with subprocess.Popen(command, shell=True, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(0.1)
        process.send_signal(sent)
        assert (process.wait(60), process.stderr.read()) == (code, b"")
    assert sorted(os.listdir()) == ["d.csv", "datasets"]


def test_a_small_run_imports_nothing_that_it_does_not_use(workdir):
    command = [sys.executable, "-X", "importtime", *WEKALIKE[1:], "classify", "ZeroR", "datasets/iris.arff"]
    imported = set(re.findall(r"\| +(\w+)", subprocess.run(command, capture_output=True, text=True, check=True).stderr))
    assert "numpy" in imported
    assert not imported & {"click", "rich", "scipy", "pyarrow", "matplotlib", "distributed", "pandas", "sqlalchemy"}


def test_a_command_without_schemes_imports_none(workdir):
    code = "import sys; from wekalike.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "describe", "datasets/iris.arff"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "wekalike.cli.describe" in imported
    assert not {"wekalike.classifiers", "wekalike.filters", "wekalike.reports.weka"} & set(imported)
