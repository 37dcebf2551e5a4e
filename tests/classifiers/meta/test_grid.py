import json

import numpy as np
import pytest

from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.grid import Axis, variants


@pytest.mark.parametrize(
    ("scheme", "grid", "expected"),
    [
        ("LibSVM -Z", ["C=1,10", "gamma=2"], ["LibSVM -Z -C 1 -G 2", "LibSVM -Z -C 10 -G 2"]),
        ("MultilayerPerceptron", ["H=8;8,4"], ["MultilayerPerceptron -H 8", "MultilayerPerceptron -H 8,4"]),
        ("MultilayerPerceptron", ['hidden="8,4",2'], ["MultilayerPerceptron -H 8,4", "MultilayerPerceptron -H 2"]),
        ("SMO -K RBFKernel", ["G=3"], ["SMO -K 'RBFKernel -G 3'"]),
        ("Bagging -W REPTree", ["S=5", "REPTree.S=6"], ["Bagging -S 5 -W REPTree -- -S 6"]),
        ("J48", ["U=true,false"], ["J48 -U", "J48"]),
    ],
)
def test_a_grid_reaches_any_option(scheme, grid, expected):
    found = variants(parse_scheme(scheme), [Axis.parse(text) for text in grid])
    assert [varied for _, varied in found] == [parse_scheme(text) for text in expected]


def test_the_winner_has_the_best_cross_validation_and_is_saved(cli):
    def accuracy(cost):
        report = cli(f"classify datasets/glass.arff -Z -C {cost} -x 5 --format json").out
        return json.loads(report)["tests"][-1]["summary"]["percent_correct"]

    report = cli("classify datasets/glass.arff -Z --grid C=0.1,100,1 -no-cv -d tuned.model --format json").out
    search = json.loads(report)["model"]["search"]
    assert [tried["score"] for tried in search["tried"]] == pytest.approx([accuracy(cost) for cost in (0.1, 100, 1)])
    assert search["chosen"] == "C=100"
    cli("classify datasets/glass.arff -Z -C 100 -no-cv -d plain.model")
    assert cli("predict tuned.model datasets/glass.arff").out == cli("predict plain.model datasets/glass.arff").out


def test_searching_on_noise_still_scores_at_chance(cli, workdir):
    random = np.random.default_rng(1)
    rows = [",".join([*map(str, random.random(5)), "ab"[i % 2]]) for i in range(120)]
    (workdir / "noise.csv").write_text("\n".join(["a,b,c,d,e,class", *rows]))
    seeds = ",".join(map(str, range(40)))
    report = json.loads(cli(f"classify RandomTree noise.csv --grid S={seeds} -x 5 --format json").out)
    honest = report["tests"][-1]["summary"]["percent_correct"]
    assert 38 < honest < 62
    assert max(tried["score"] for tried in report["model"]["search"]["tried"]) > honest


def test_an_experiment_gets_a_row_for_each_value(cli):
    outcome = cli("experiment datasets/iris.arff --scheme J48 --scheme LibSVM --grid C=1,10 --repeats 1 --format json")
    assert [row["name"] for row in json.loads(outcome.out)["results"]] == ["J48", "LibSVM C=1", "LibSVM C=10"]
    assert "not applied to J48" in outcome.err


@pytest.mark.parametrize(
    ("grid", "message"),
    [("kost=1,2", "Did you mean cost?"), ("C=1,-2", "must be a number, above 0"), ("C", "C=1,10,100")],
)
def test_a_wrong_grid_is_refused_before_any_work(cli, grid, message):
    assert message in cli(f"classify LibSVM datasets/iris.arff --grid {grid}", 2).err
