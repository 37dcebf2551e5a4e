import csv
import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import wekalike
from wekalike.classifiers.decisions.thresholded import best_threshold

DIABETES = "datasets/diabetes.arff"


def rows_of(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


@pytest.mark.parametrize("costs", [None, np.array([[0.0, 1], [5, 0]]), np.array([[0.0, 3], [1, -1]])])
@pytest.mark.parametrize("seed", range(4))
def test_the_best_threshold_is_as_good_as_any(seed, costs):
    random = np.random.default_rng(seed)
    scores, weights = random.integers(1, 20, 60) / 20, random.integers(1, 4, 60).astype(float)
    actual = (random.random(60) < scores / 2).astype(int)

    def merit(threshold):
        called = (scores >= threshold).astype(int)
        if costs is not None:
            return -weights @ costs[actual, called]
        return 2 * (weights @ (called * actual)) / (weights @ called + weights @ actual)

    found = best_threshold(np.column_stack([1 - scores, scores]), actual * 1.0, weights, 1, costs)
    assert merit(found) == pytest.approx(max(map(merit, np.arange(41) / 40)))


def test_a_threshold_changes_predictions_but_no_probability_and_is_saved(cli):
    plain = rows_of(cli(f"classify Logistic {DIABETES} -no-cv --format csv"))
    tested = rows_of(cli(f"classify Logistic {DIABETES} -no-cv --format csv --threshold 0.2 -d m"))
    wanted = ["tested_positive" if float(row["p_tested_positive"]) >= 0.2 else "tested_negative" for row in plain]
    for rows in (tested, rows_of(cli(f"predict m {DIABETES}"))):
        assert [row["predicted"] for row in rows] == wanted
        assert [row["p_tested_positive"] for row in rows] == [row["p_tested_positive"] for row in plain]
    report = json.loads(cli(f"classify -l m -T {DIABETES} --format json").out)
    assert sum(row[1] for row in report["tests"][0]["confusion_matrix"]["counts"]) == wanted.count("tested_positive")


def test_costs_guide_the_threshold_from_inside_the_training_rows(cli, workdir):
    (workdir / "costs").write_text("2 2\n0 1\n5 0\n")
    command = f"classify Logistic {DIABETES} -x 3 -m costs --format json"
    plain, best = (json.loads(cli(f"{command} {more}").out) for more in ("", "--threshold best"))
    assert best["tests"][-1]["summary"]["total_cost"] < 0.65 * plain["tests"][-1]["summary"]["total_cost"]
    # With calibrated probabilities the least cost is at 1 / (1 + 5).
    assert best["model"]["decision"] == {
        "positive": "tested_positive",
        "threshold": pytest.approx(1 / 6, abs=0.08),
        "chosen_by": "cost",
    }


def test_balanced_weights_give_each_class_half_of_the_total(workdir):
    data = wekalike.read(DIABETES)
    by_hand = data.with_weights(np.where(data.column(8) == 0, 384 / 500, 384 / 268))
    models = wekalike.fit("Logistic", data, class_weights="balanced"), wekalike.fit("Logistic", by_hand)
    assert_allclose(*(wekalike.predict(model, data).matrix() for model in models), atol=1e-6)


def test_a_scheme_without_weights_finds_more_of_the_rare_class_too(cli):
    def recall(more):
        return json.loads(cli(f"classify OneR {DIABETES} -B 30 {more} --format json").out)["summary"]["recall"]["value"]

    assert recall("--class-weights balanced") > recall("") + 0.1


def test_libsvm_still_takes_its_own_class_weights(cli):
    assert '-W "1 3"' in cli('classify LibSVM datasets/weather.numeric.arff --class-weights "1 3" -no-cv').out


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("datasets/iris.arff --threshold 0.3", "Name it with --positive"),
        (f"{DIABETES} --threshold 30", "between 0 and 1"),
        (f"{DIABETES} --positive yes", "one of tested_negative, tested_positive"),
        ("datasets/cpu.arff --class-weights balanced", "needs a class of labels"),
    ],
)
def test_mistakes_are_explained(cli, words, advice):
    assert advice in cli(f"classify REPTree {words}", code=2).err
