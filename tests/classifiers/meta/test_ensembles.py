"""Draws, members, saved forests and damaged ones."""

import json
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import from_arff, mixed_table

from wekalike.classifiers.meta.members import unpacked
from wekalike.core.errors import DamagedModel
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.draws import java_row_hashes, weighted_draws


def test_draws_follow_the_weights():
    weights = np.array([1, 0, 2.5, 0.5, 6])
    assert_allclose(np.bincount(weighted_draws(weights, 100_000, JavaRandom(1))) / 10_000, weights, atol=0.05)


def test_a_row_hashes_as_its_line_does_in_java():
    labels = ",".join(f"'é {i}'" for i in range(200))
    data = from_arff(f"@relation r\n@attribute x numeric\n@attribute y {{{labels}}}\n@data\n1.23456789,'é 150'\n2,?\n")
    sums = [sum(ord(c) * 31**i for i, c in enumerate(line[::-1])) for line in ("1.234568,'é 150'", "2,?")]
    assert java_row_hashes(data) == [(total + 2**31) % 2**32 - 2**31 for total in sums]


@pytest.mark.parametrize("scheme", ["Bagging", "Bagging -W RandomTree", "Bagging -W IBk"])
@pytest.mark.parametrize("nominal_class", [True, False])
def test_a_bag_predicts_the_mean_of_its_members(scheme, nominal_class):
    data = mixed_table(nominal_class=nominal_class, missing=0.1)
    model = parse_scheme(scheme).fit(data)
    each = [member.predict(data) for member in unpacked(model.members)]
    assert len(each) == 10 and not np.array_equal(each[0], each[1])
    assert_allclose(model.predict(data), np.mean(each, axis=0))


def test_a_sample_without_a_class_does_not_stop_the_bag():
    data = mixed_table(rows=30)
    data = data.with_columns({5: (data.header.target, np.where(np.arange(30) == 4, 1, np.nan))})
    for scheme in ("Bagging", "RandomForest -O", "Bagging -W ZeroR"):
        assert (parse_scheme(scheme).fit(data).predict(data).argmax(axis=1) == 1).all()


@pytest.mark.parametrize("scheme", ["Bagging -I 3", "AdaBoostM1 -I 3"])
def test_a_base_with_filters_gets_the_text(cli, workdir, scheme):
    rows = "".join(f"'{word} film {i}',{word}\n" for i in range(20) for word in ("good", "bad"))
    (workdir / "t.arff").write_text("@relation r\n@attribute t string\n@attribute y {good,bad}\n@data\n" + rows)
    base = "-W FilteredClassifier -- -F StringToWordVector -W J48"
    report = json.loads(cli(f"classify {scheme} -t t.arff --format json {base}").out)
    assert report["tests"][-1]["summary"]["percent_correct"] == 100


def test_a_saved_forest_is_a_few_arrays(cli, workdir):
    cli("classify RandomForest datasets/iris.arff -no-cv -d forest.model")
    assert len(zipfile.ZipFile(workdir / "forest.model").namelist()) < 20


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "REPTree", "RandomTree", "DecisionStump"])
def test_a_damaged_tree_is_refused_or_harmless(scheme):
    random, refused = np.random.default_rng(0), 0
    for nominal_class in [True] + [False] * (not scheme.startswith("J48")):
        data = mixed_table(nominal_class=nominal_class, missing=0.1)
        model = parse_scheme(scheme).fit(data)
        for _ in range(200):
            name = random.choice([field.name for field in fields(model.nodes) if field.name != "tallies"])
            array = getattr(model.nodes, name).copy()
            wrong = [-2, -1, 0, 1, 2, 3, 4, 5, 2**31 - 1] + [np.nan, np.inf, 0.5] * (array.dtype == float)
            array[random.integers(len(array))] = random.choice(wrong)
            damaged = replace(model, nodes=replace(model.nodes, **{name: array}))
            try:
                damaged.check(data.header)
            except DamagedModel:
                refused += 1
            else:
                assert np.isfinite(damaged.predict(data)).all() and damaged.describe(data.header)
    assert refused > 50


def test_a_graph_keeps_labels_as_text():
    data = from_arff("@relation r\n@attribute 'a\"]' {'p\\\\',q}\n@attribute y {a,b}\n@data\n'p\\\\',a\nq,b\n")
    graph = parse_scheme("RandomTree").fit(data.with_class(1)).graph(data.with_class(1).header)
    assert 'N0 [label="a\\"]" ]\nN0->N1 [label="= p\\\\"]' in graph
