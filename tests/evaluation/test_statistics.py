"""Statistics against scikit-learn, and the right answers where Weka's are wrong."""

import csv
import io
import json

import numpy as np
import pytest
from sklearn import metrics
from tables import mixed_table

from wekalike.evaluation.curves import Curve
from wekalike.evaluation.scoring import Scores
from wekalike.evaluation.statistics import measure


def scores_of(data, predicted):
    return Scores("test data", data, np.arange(len(data)), np.zeros(len(data), int), predicted, None)


def write_arff(workdir, declarations, rows):
    attributes = "".join(f"@attribute {declaration}\n" for declaration in declarations)
    (workdir / "t.arff").write_text(f"@relation t\n{attributes}@data\n" + "\n".join(rows.split()) + "\n")


def last_test(cli, command):
    return json.loads(cli(f"classify {command} --format json").out)["tests"][-1]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_label_statistics_agree_with_scikit_learn(seed, weighted):
    random, data = np.random.default_rng(seed), mixed_table(rows=200)
    data = data.with_weights(random.random(200) + 0.1) if weighted else data
    actual, weights = data.targets().astype(int), {"sample_weight": data.weights}
    votes = random.integers(1, 4, (200, 3)) + np.eye(3)[actual]  # coarse, so that scores tie
    predicted = votes / votes.sum(axis=1, keepdims=True)
    chosen, found = predicted.argmax(axis=1), measure(scores_of(data, predicted))
    np.testing.assert_allclose(found.confusion, metrics.confusion_matrix(actual, chosen, **weights))
    assert found.summary["kappa"] == pytest.approx(metrics.cohen_kappa_score(actual, chosen, **weights))
    truth = np.eye(3)[actual]
    assert found.summary["mean_absolute_error"] == pytest.approx(
        metrics.mean_absolute_error(truth, predicted, **weights)
    )
    assert found.weighted_average["f_measure"] == pytest.approx(
        metrics.f1_score(actual, chosen, average="weighted", **weights)
    )
    for label in range(3):
        assert [found.per_class[key][label] for key in ("roc_area", "prc_area", "mcc")] == pytest.approx(
            [
                metrics.roc_auc_score(actual == label, predicted[:, label], **weights),
                metrics.average_precision_score(actual == label, predicted[:, label], **weights),
                metrics.matthews_corrcoef(actual == label, chosen == label, **weights),
            ]
        )


def test_the_roc_area_does_not_depend_on_the_unit_of_the_weights():
    scores, positive = np.array([0.9, 0.6, 0.4, 0.1]), np.array([True, False, True, False])
    assert Curve.of(scores, positive, np.full(4, 1e-300)).roc_area() == pytest.approx(3 / 4)


def test_unclassified_rows_count_in_the_total_but_not_in_the_matrix():
    data = mixed_table(rows=6)
    predicted = np.eye(3)[data.targets().astype(int)] * (np.arange(6) > 0)[:, None]
    found = measure(scores_of(data, predicted), costs=np.arange(9.0).reshape(3, 3) * (1 - np.eye(3)))
    assert [found.summary[key] for key in ("correct", "unclassified", "instances", "total_cost")] == [5, 1, 6, 2]
    assert found.confusion.sum() == 5


def test_unlabelled_rows_are_no_negatives(cli, workdir):
    write_arff(workdir, ["x {p,q}", "c {a,b}"], "p,a p,a q,b q,b p,? q,?")
    test = last_test(cli, "NaiveBayes t.arff -no-cv")
    assert (test["weighted_average"]["roc_area"], test["weighted_average"]["prc_area"]) == (1, 1)
    assert test["summary"]["ignored_class_unknown"] == 2


def test_a_prediction_of_zero_is_no_question_mark(cli, workdir):
    write_arff(workdir, ["x numeric", "y numeric"], "1,-1 2,1")
    assert cli("classify ZeroR t.arff -no-cv -p 0").out.split()[-8:] == ["1", "-1", "0", "1", "2", "1", "0", "-1"]


def test_correlation_survives_large_values(cli, workdir):
    write_arff(workdir, ["x numeric", "y numeric"], " ".join(f"{i},{10**9 + i}" for i in range(1, 5)))
    assert last_test(cli, "IBk t.arff -no-cv")["summary"]["correlation"] == pytest.approx(1)


@pytest.mark.parametrize("weights", [("0.75", "1.6"), ("0.02", "0.05")])
def test_the_matrix_shows_fractional_weights(cli, workdir, weights):
    write_arff(workdir, ["x {p,q}", "c {a,b}"], "p,a,{%s} q,b,{%s}" % weights)  # noqa: UP031
    lines = cli("classify ZeroR t.arff -no-cv").out.splitlines()
    assert tuple(line.split()[1] for line in lines if " | " in line) == weights


def test_agreeing_labels_are_the_same_text(cli):
    lines = cli("classify J48 datasets/glass.arff -no-cv -classifications CSV").out.strip().splitlines()[3:]
    assert all((actual == chosen) == (mark == "") for _, actual, chosen, mark, _ in csv.reader(lines))


def test_the_threshold_file_is_the_roc_curve(cli, workdir):
    command = "classify NaiveBayes datasets/diabetes.arff --format csv -threshold-file t.csv"
    rows = list(csv.DictReader(io.StringIO(cli(f"{command} -threshold-label tested_positive").out)))
    positive, scores = [r["actual"] == "tested_positive" for r in rows], [float(r["p_tested_positive"]) for r in rows]
    false_rate, true_rate, _ = metrics.roc_curve(positive, scores, drop_intermediate=False)
    points = list(csv.DictReader((workdir / "t.csv").read_text().splitlines()))[::-1]
    for name, expected in [
        ("True Positive Rate", true_rate),
        ("False Positive Rate", false_rate),
        ("Fallout", false_rate),
    ]:
        np.testing.assert_allclose([float(point[name]) for point in points], expected, atol=1e-6)


@pytest.mark.parametrize("costs", ["% rows are actual\n2 2\n0 1\n5 0\n", "1 0 5\n"])
def test_costs_come_as_a_matrix_or_as_exceptions(cli, workdir, costs):
    (workdir / "c.cost").write_text(costs)
    assert last_test(cli, "ZeroR datasets/diabetes.arff -m c.cost")["summary"]["total_cost"] == 5 * 268


def test_a_cost_matrix_of_the_wrong_size_is_refused(cli, workdir):
    (workdir / "c.cost").write_text("2 2\n0 1\n5 0\n")
    assert "c.cost, line 1: the class has 3 labels" in cli("classify ZeroR datasets/iris.arff -m c.cost", 1).err


def test_a_model_no_better_than_zero_r_gets_a_notice(cli):
    notice = cli("classify LibSVM datasets/diabetes.arff -x 3").err
    assert "no better than ZeroR" in notice
    assert "-Z" in notice
    assert cli("classify datasets/diabetes.arff -x 3 -Z").err == ""
