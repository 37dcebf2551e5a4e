import csv
import io
import json
import re

import numpy as np
import pytest
from sklearn import metrics

import wekalike
from wekalike.core.data import Attribute, Dataset
from wekalike.evaluation.giveaways import giveaway_columns


def write(path, header, rows):
    path.write_text(header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.fixture
def grades(workdir):
    write(workdir / "train.csv", "size,grade", [row for i in range(9) for row in ((i, "small"), (i + 99, "large"))])


def test_a_class_that_training_lacks_is_a_wrong_answer_and_keeps_its_label(cli, workdir, grades):
    write(workdir / "test.csv", "size,grade", [(3, "small"), (110, "large"), (4, "tiny"), (5, "tiny"), (6, "?")])
    (workdir / "costs").write_text("2 2\n0 1\n5 0\n")
    trained = cli("classify J48 train.csv -T test.csv -k -m costs --importance -d m --format json")
    for outcome in (trained, cli("classify -l m -T test.csv -m costs --format json")):
        test = json.loads(outcome.out)["tests"][-1]
        assert (test["summary"]["percent_correct"], test["summary"]["total_cost"]) == (50, 10)
        assert test["confusion_matrix"] == {
            "labels": ["small", "large", "tiny"],
            "counts": [[1, 0, 0], [0, 1, 0], [2, 0, 0]],
        }
    assert cli("classify -l m -T test.csv --format csv").out.splitlines()[3] == "3,small,1,0,0,tiny"


def test_a_test_in_which_no_class_matches_is_an_error(cli, workdir, grades):
    write(workdir / "test.csv", "size,grade", [(3, "small."), (110, "large.")])
    assert (
        "holds small., large., but in training it held small, large" in cli("classify J48 train.csv -T test.csv", 1).err
    )


def test_yes_and_no_match_their_other_spellings(cli, workdir):
    write(workdir / "train.csv", "member,outcome", [("True", "stay"), ("False", "leave")] * 4)
    write(workdir / "new.csv", "member", [(0,), (1,)])
    cli("classify J48 train.csv -no-cv -d m")
    assert cli("predict m new.csv").out.splitlines()[1:] == ["1,leave,0,1", "2,stay,1,0"]


@pytest.mark.parametrize(
    ("words", "title", "mean"),
    [
        ("recall", "recall of yes", 0),
        ("f-measure", "f-measure of yes", 0),
        ("precision --positive no", "precision of no", 0.9),
    ],
)
def test_metrics_are_the_positive_classes(cli, workdir, words, title, mean):
    write(workdir / "t.csv", "x,y", [(i % 7, "no" if i % 10 else "yes") for i in range(100)])
    out = cli(f"experiment t.csv --repeats 1 --scheme ZeroR --metric {words}").out
    assert float(out.partition(title)[2].split()[0]) == mean


def test_the_zero_r_notice_spares_a_model_that_ranks_well(cli, workdir):
    random, is_rare = np.random.default_rng(0), np.arange(600) % 20 == 0
    signal, noise = random.normal(1.5 * is_rare).round(3), random.normal(size=600).round(3)
    write(workdir / "t.csv", "signal,noise,y", zip(signal, noise, np.where(is_rare, "b", "a"), strict=True))
    assert "ZeroR" not in cli("classify Logistic t.csv --class-weights balanced").err
    assert "ZeroR" in cli("classify Logistic t.csv --class-weights balanced --ignore signal").err


def test_a_class_with_fewer_rows_than_folds_is_named(cli, workdir):
    write(workdir / "t.csv", "legs,animal", [(2, "bird"), (4, "mammal")] * 12 + [(8, "spider")])
    outcome = cli("classify J48 t.csv")
    assert "spider (1)" in outcome.err and "NaN" not in outcome.out


def test_no_figure_is_printed_as_nan(cli, workdir):
    write(workdir / "t.csv", "x,y", [(i, 5) for i in range(12)])
    out = cli("classify LinearRegression t.csv -additional-stats").out
    assert "NaN" not in out and "Infinity" not in out and "? " in out


def test_copies_of_the_class_are_found_and_strong_inputs_are_not():
    random = np.random.default_rng(0)
    classes, price = 1.0 * (np.arange(5000) % 100 == 0), random.normal(size=5000)
    columns = [
        (Attribute("strong"), random.normal(3 * classes)),
        (Attribute("reason", "nominal", tuple("abcd")), classes + 2 * random.integers(2, size=5000)),
        (Attribute("left_on"), np.where(classes, random.random(5000), np.nan)),
        (Attribute("constant"), np.ones(5000)),
        (Attribute("y", "nominal", ("no", "yes")), classes),
    ]
    assert giveaway_columns(Dataset.from_columns("t", columns).with_class(4)) == [1, 2]
    columns = [
        (Attribute("near"), random.normal(price, 0.2)),
        (Attribute("exp"), np.exp(price)),
        (Attribute("y"), price),
    ]
    assert giveaway_columns(Dataset.from_columns("t", columns).with_class(2)) == [1]


@pytest.mark.parametrize("name", ["iris", "vote", "glass", "cpu", "labor", "diabetes"])
def test_no_column_of_the_usual_data_sets_is_called_a_giveaway(workdir, name):
    data = wekalike.read(f"datasets/{name}.arff")
    assert giveaway_columns(data.with_class(len(data.attributes) - 1)) == []


def held_out(cli, command):
    rows = list(csv.DictReader(io.StringIO(cli(f"{command} --format csv").out)))
    folds = [[row for row in rows if row["fold"] == str(fold)] for fold in range(1, 11)]
    return json.loads(cli(f"{command} --format json").out)["summary"], rows, folds


def column(rows, name, kind=str):
    return [kind(row[name]) for row in rows]


def assert_figure(figure, score, rows, folds, pooled=True):
    assert figure["value"] == pytest.approx(score(rows) if pooled else np.mean(list(map(score, folds))), rel=1e-4)
    assert figure["deviation"] == pytest.approx(np.std(list(map(score, folds)), ddof=1), rel=1e-3)


def test_the_summary_of_labels_agrees_with_scikit_learn(cli):
    command = "classify Logistic datasets/diabetes.arff"
    summary, *rows = held_out(cli, command)
    assert_figure(
        summary["accuracy"], lambda r: 100 * metrics.accuracy_score(column(r, "actual"), column(r, "predicted")), *rows
    )
    assert_figure(
        summary["roc_area"],
        lambda r: metrics.roc_auc_score(column(r, "actual"), column(r, "p_tested_positive", float)),
        *rows,
        pooled=False,
    )
    assert summary["accuracy"]["baseline"] == pytest.approx(100 * 500 / 768)
    assert "Held-out accuracy" in "".join(cli(command).out.splitlines()[-8:])
    assert "Held-out" not in cli(f"{command} -no-cv").out


def test_the_summary_of_numbers_agrees_with_scikit_learn(cli):
    summary, *rows = held_out(cli, "classify LinearRegression datasets/cpu.arff")
    for key, score in (("rmse", metrics.root_mean_squared_error), ("r_squared", metrics.r2_score)):
        assert_figure(
            summary[key], lambda r, f=score: f(column(r, "actual", float), column(r, "predicted", float)), *rows
        )
    zero_r = wekalike.evaluate("ZeroR", "datasets/cpu.arff").summary
    assert summary["rmse"]["baseline"] == pytest.approx(zero_r["root_mean_squared_error"])


def test_an_infinite_value_is_refused_with_a_remedy_that_works(cli, workdir):
    write(workdir / "t.csv", "rate,y", [(i, "ab"[i > 5]) for i in range(12)] + [("Infinity", "b")])
    assert "--missing Infinity" in cli("classify J48 t.csv", code=1).err
    assert "Total Number of Instances               13" in cli("classify J48 t.csv --missing Infinity").out


def test_the_options_that_are_advised_for_such_a_word_can_be_pasted(cli, workdir):
    name, word = "the total price " * 5 + "paid", "not known to us " * 5 + "yet"
    write(workdir / "t.csv", f"size,{name}", [(i, word if i == 7 else 1000 + 13 * i) for i in range(60)])
    missing, nominal = re.findall(r"--\w+ '.*?'", cli("classify ZeroR t.csv -c 2", 1).err)
    assert "RMSE" in cli(f"classify ZeroR t.csv -c 2 {missing}").out
    assert "accuracy" in cli(f"classify ZeroR t.csv -c 2 {nominal}").out


def test_a_word_among_the_numbers_of_the_class_is_an_error(cli, workdir):
    write(workdir / "t.csv", "size,price", [(i, "unknown" if i == 7 else 1000 + 13 * i) for i in range(60)])
    for scheme in ("", "J48", "LinearRegression"):
        assert "row 8 has 'unknown'" in cli(f"classify {scheme} t.csv -c price", 1).err
    assert "RMSE" in cli("classify LinearRegression t.csv --missing unknown").out
    assert "accuracy" in cli("classify ZeroR t.csv --nominal price").out
    write(workdir / "codes.csv", "size,code", [(i, i % 25 or "other") for i in range(500)])
    assert "accuracy" in cli("classify ZeroR codes.csv").out
    write(workdir / "areas.csv", "size,area", [(i, f"{i % 95:02}" if i % 95 else "2A") for i in range(950)])
    assert "accuracy" in cli("classify ZeroR areas.csv").out
    write(workdir / "ages.csv", "size,age", [(i, "unknown" if i == 7 else 18 + i % 70) for i in range(2000)])
    assert "row 8 has 'unknown'" in cli("classify ZeroR ages.csv", 1).err


def test_a_nearly_perfect_score_comes_with_a_caution(cli, workdir):
    area, rate, other = np.random.default_rng(0).uniform(5, 9, (3, 200))
    write(workdir / "t.csv", "area,rate,other,price", zip(area, rate, other, area * rate, strict=True))
    report = cli("classify LinearRegression t.csv").out
    assert "The model predicts the column 'price'." in report
    assert "often comes from a leak" in cli("classify M5P t.csv").out
    assert "leak" not in cli("classify M5P t.csv --ignore rate").out
