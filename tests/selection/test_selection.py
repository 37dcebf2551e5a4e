import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score
from tables import mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.selection.contract import search_for, select


def run(evaluator, data, search=None):
    evaluator = parse_scheme(evaluator)
    return select(evaluator, search_for(evaluator, search and parse_scheme(search)), data)


def label_table(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(3, size=150)
    codes = [
        np.where(random.random(150) < kept, classes, random.integers(3, size=150)) for kept in random.random(6) * 0.8
    ]
    columns = [(Attribute(f"x{i}", "nominal", ("a", "b", "c")), x) for i, x in enumerate([*codes, classes])]
    return Dataset.from_columns("labels", columns).with_class(6)


def best_merit(correlations):
    """Over every subset. The class is the last row."""
    inputs = range(len(correlations) - 1)
    subsets = [list(s) for size in inputs for s in itertools.combinations(inputs, size + 1)]
    return max(correlations[-1, s].sum() / np.sqrt(correlations[np.ix_(s, s)].sum()) for s in subsets)


def test_gain_is_mutual_information_in_bits():
    data = label_table(0)
    want = [mutual_info_score(data.column(i), data.targets()) / np.log(2) for i in range(6)]
    assert_allclose(run("InfoGainAttributeEval", data).scores[:6], want)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("seed", range(3))
def test_a_patient_search_finds_the_best_subset(seed, direction):
    data = label_table(seed)
    columns = data.cells.T.astype(int)
    uncertainty = np.array([[normalized_mutual_info_score(a, b) for a in columns] for b in columns])
    found = run("CfsSubsetEval -L", data, f"BestFirst -N 64 -D {direction}")
    assert found.facts["merit"] == pytest.approx(best_merit(uncertainty), abs=2e-5)


def test_merit_with_a_numeric_class_ignores_units():
    data = mixed_table(nominal_class=False).select([0, 1, 2, 5])
    want = best_merit(np.abs(np.corrcoef(data.cells.T)))
    for scales in ([1, 1, 1, 1], [1e-6, 1000, 1e6, 5]):
        assert run("CfsSubsetEval", replace(data, cells=data.cells * scales)).facts["merit"] == pytest.approx(want)


def test_labels_correlate_with_a_number_through_their_indicators():
    data = mixed_table(nominal_class=False)
    indicators = [data.column(3) == label for label in range(3)]
    want = sum(each.mean() * abs(np.corrcoef(each, data.targets())[0, 1]) for each in indicators)
    assert run("CfsSubsetEval", data).scores[3] == pytest.approx(want)


@pytest.mark.parametrize(
    ("evaluator", "nominal_class"),
    [("InfoGainAttributeEval", True), ("InfoGainAttributeEval -B -M", True), *(("CfsSubsetEval", n) for n in (0, 1))],
)
def test_sparse_rows_and_whole_weights_change_nothing(evaluator, nominal_class):
    data = mixed_table(rows=200, nominal_class=nominal_class, missing=0.1)
    data = data.with_columns({0: (data.attributes[0], np.rint(data.column(0) / 3))})
    counts = 1 + np.arange(200) % 3
    repeated = run(evaluator, data.take(np.repeat(np.arange(200), counts)))
    weighted = run(evaluator, replace(data, cells=SparseRows.of(data.cells), weights=counts.astype(float)))
    assert_allclose(weighted.scores, repeated.scores, atol=1e-7)
    assert weighted.columns.tolist() == repeated.columns.tolist()


def test_ranker_honours_a_count_and_a_threshold_together():
    data = label_table(0)
    third = np.sort(run("InfoGainAttributeEval", data).scores)[-3]
    assert len(run("InfoGainAttributeEval", data, f"Ranker -N 4 -T {third}").columns) == 2


def test_reports_number_the_columns_as_the_file_does(cli, workdir):
    rows = "".join(f"p{i},{'uv'[i % 3 > 0]},{i % 2},{'ab'[i % 2]}\n" for i in range(12))
    (workdir / "t.csv").write_text("id,noise,=signal,kind\n" + rows)
    report = json.loads(cli("select CfsSubsetEval t.csv --id id --format json").out)
    assert (report["selected"], report["merit"]) == ([{"column": 3, "name": "=signal", "score": 1}], 1)
    assert cli('select t.csv --id id -s "Ranker -N 1" --format csv').out.startswith("column,name,score\n3,\"'=signal")


@pytest.mark.parametrize(
    ("words", "code", "advice"),
    [
        ("datasets/cpu.arff", 1, "CfsSubsetEval"),
        ("CfsSubsetEval datasets/iris.arff -s Ranker", 2, "Search with BestFirst"),
        ("datasets/iris.arff -s BestFirst", 2, "Search with Ranker"),
        ("datasets/iris.arff -x 151", 1, "Use -x 150 or fewer"),
    ],
)
def test_a_refusal_says_what_to_do(cli, words, code, advice):
    assert advice in cli(f"select {words}", code).err
