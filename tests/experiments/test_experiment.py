import csv
import io
import json
import subprocess
import sys
import time

import numpy as np
import pytest

from wekalike.experiments import experiment
from wekalike.experiments.bias_variance import decompose
from wekalike.experiments.significance import corrected_t_test

PAIR = "experiment datasets/iris.arff --scheme ZeroR --scheme J48 --repeats 2 -x 5"


def results(cli, command, code=0):
    """The JSON results, without the times."""
    rows = json.loads(cli(f"{command} --format json", code).out)["results"]
    return [{key: value for key, value in row.items() if key != "seconds"} for row in rows]


def test_the_t_test_agrees_with_a_worked_calculation():
    # Mean 3, variance 2.5, five folds: t = 3 / sqrt(2.5 (1/5 + 1/4)) = sqrt(8). With four degrees of freedom,
    # p = 1 - x (3 - x²) / 2 where x = t / sqrt(4 + t²) = sqrt(2/3).
    t, p = corrected_t_test(np.array([1.0, 2, 3, 4, 5]), 1 / 4)
    assert (t, p) == pytest.approx((8**0.5, 1 - (2 / 3) ** 0.5 * (3 - 2 / 3) / 2))
    assert corrected_t_test(np.zeros(5), 1 / 4) == (0, 1)


def test_the_first_repetition_has_the_folds_of_classify(cli):
    folds = list(csv.DictReader(io.StringIO(cli(f"{PAIR} --format csv").out)))
    assert len(folds) == 20
    first = [float(row["accuracy"]) for row in folds if (row["scheme"], row["repetition"]) == ("J48", "1")]
    pooled = json.loads(cli("classify J48 datasets/iris.arff -x 5 --format json").out)["tests"][-1]["summary"]
    assert np.mean(first) == pytest.approx(pooled["percent_correct"])


def test_verdicts_follow_the_direction_of_the_metric(cli):
    for metric in ("accuracy", "rmse"):
        assert [row["verdict"] for row in results(cli, f"{PAIR} --scheme ZeroR --metric {metric}")] == [
            "",
            "win",
            "tie",
        ]
    assert results(cli, "experiment datasets/iris.arff --scheme J48 --scheme ZeroR")[1]["verdict"] == "loss"


def test_the_table_does_not_depend_on_threads(cli):
    command = f"{PAIR} --scheme 'RandomForest -I 5' --learning-curve --bias-variance"
    assert results(cli, f"{command} --threads 1") == results(cli, f"{command} --threads 4")


def test_the_default_schemes_suit_each_table(cli):
    rows = results(cli, "experiment datasets/iris.arff datasets/cpu.arff --repeats 1 -x 3")
    names = {(row["data"], row["metric"], row["name"]) for row in rows}
    assert {("iris.arff", "accuracy", "ZeroR"), ("iris.arff", "accuracy", "J48")} < names
    assert {("cpu.arff", "rmse", "ZeroR"), ("cpu.arff", "rmse", "LinearRegression")} < names


def test_one_failing_scheme_loses_no_other(cli):
    command = "experiment datasets/cpu.arff --scheme ZeroR --scheme J48 --scheme LinearRegression --repeats 1"
    assert [row["mean"] is None for row in results(cli, command, 1)] == [False, True, False]
    assert "J48 on cpu.arff: J48 needs a class of labels" in cli(command, 1).err


def test_a_killed_experiment_resumes_without_repeating_folds(cli, workdir, monkeypatch):
    command = "experiment datasets/glass.arff --scheme ZeroR --scheme 'RandomForest -I 30' --repeats 20"
    journal = workdir / "folds.jsonl"
    with subprocess.Popen(f"exec {sys.executable} -m wekalike {command} --results {journal}", shell=True) as process:
        while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 20):
            time.sleep(0.005)
        process.kill()
    finished = journal.read_text().count("\n") - 1
    assert 0 < finished < 400
    journal.write_text(journal.read_text() + '{"key": "torn in the midd')
    expected, ran, run_trial = results(cli, command), [], experiment.run_trial
    monkeypatch.setattr(experiment, "run_trial", lambda stage, trial: ran.append(trial) or run_trial(stage, trial))
    assert results(cli, f"{command} --results {journal}") == expected
    assert len(ran) == 400 - finished


def test_changed_data_or_options_are_noticed(cli, workdir):
    (workdir / "d.arff").write_text((workdir / "datasets/iris.arff").read_text())
    command = "experiment d.arff --repeats 1 --results r.jsonl --scheme ZeroR --scheme"
    cli(f"{command} J48")
    assert "10 folds in r.jsonl were not used" in cli(f"{command} 'J48 -M 30'").err
    (workdir / "d.arff").write_text((workdir / "d.arff").read_text().replace("5.1,3.5", "5.2,3.5"))
    assert "30 folds in r.jsonl were not used" in cli(f"{command} J48").err


def test_another_file_is_not_taken_for_results(cli, workdir):
    (workdir / "notes.txt").write_text("precious")
    assert "not a results file" in cli(f"{PAIR} --results notes.txt", 1).err
    assert (workdir / "notes.txt").read_text() == "precious"


def test_the_learning_curve_ends_at_the_ordinary_error(cli):
    row = results(cli, "experiment datasets/iris.arff --scheme IBk --repeats 1 --learning-curve")[0]
    curve = row["learning_curve"]
    assert (curve[-1]["rows"], curve[-1]["test"]) == (135, pytest.approx(100 - row["mean"]))
    assert curve[0]["test"] > curve[-1]["test"]
    assert {point["training"] for point in curve} == {0}


def test_bias_and_variance_recover_a_known_model():
    random, ones = np.random.default_rng(0), np.ones(20_000)
    numbers = decompose(2 + 3 * random.normal(size=(5, 20_000)), 0 * ones, ones, nominal=False)
    assert numbers == pytest.approx({"error": 13, "bias": 4, "variance": 9}, rel=0.03)
    labels = decompose(1.0 * (random.random((5, 20_000)) < 0.3), 0 * ones, ones, nominal=True)
    assert labels == pytest.approx({"error": 0.3, "bias": 0.09, "variance": 0.21}, rel=0.05)


def test_a_stump_has_more_bias_and_a_random_tree_more_variance(cli):
    command = "experiment datasets/glass.arff --scheme DecisionStump --scheme RandomTree -x 2 --bias-variance"
    stump, tree = (row["bias_variance"] for row in results(cli, command))
    assert stump["bias"] > tree["bias"]
    assert stump["variance"] < tree["variance"]
