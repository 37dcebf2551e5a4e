"""M5P and LMT against formulas, and the right answer where Weka's is wrong."""

import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import mixed_table

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.growing import hold_out
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.scheme import parse_scheme


def numbers(class_index, **columns):
    return Dataset.from_columns("r", [(Attribute(name), v) for name, v in columns.items()]).with_class(class_index)


def test_coefficients_stay_with_their_columns_when_the_class_comes_first():
    x = np.arange(1.0, 9)
    data = numbers(0, y=2 * x, x=x)
    (model,) = parse_scheme("M5P").fit(data).facts(data.header)["models"]
    assert (model["columns"], model["coefficients"]) == (["x"], pytest.approx([2]))


@pytest.mark.parametrize("unit, origin", [(1, 0), (1e-9, 0), (1, 1e12)])
def test_m5p_finds_two_planes_in_any_units(unit, origin):
    a, b = np.random.default_rng(0).random((2, 3000))
    y = np.where(a < 0.5, 3 * b, 10 - 2 * b)
    data = numbers(2, a=a * unit, b=b * unit, y=y + origin)
    model = parse_scheme("M5P -U").fit(data)
    assert len(model.facts(data.header)["models"]) == 2
    assert_allclose(model.predict(data)[:, 0] - origin, y, atol=1e-3)


def test_binary_splits_leave_the_models_inputs_alone():
    data = mixed_table()
    plain, binary = (parse_scheme(f"LMT -I 5 -M 5000 {option}").fit(data).predict(data) for option in ("", "-B"))
    assert_allclose(binary, plain)


def test_a_label_that_no_row_brought_gets_the_parents_model():
    random = np.random.default_rng(0)
    colour, x = random.integers(2, size=400), random.normal(size=400)
    columns = [
        (Attribute("colour", "nominal", ("red", "green", "blue")), colour),
        (Attribute("x"), x),
        (Attribute("y", "nominal", ("a", "b")), np.where(colour, x > -1, x < -1)),
    ]
    data = Dataset.from_columns("r", columns).with_class(2)
    model = parse_scheme("LMT -I 3").fit(data)
    assert re.search(r"\ncolour = blue: LM_\d+:0/3 \(0\)", model.describe(data.header))
    root = parse_scheme("SimpleLogistic -I 3").fit(data)
    blue = data.with_columns({0: (columns[0][0], np.full(400, 2.0))})
    assert_allclose(model.predict(blue), root.predict(blue))


@pytest.mark.parametrize("scheme, nominal_class", [("M5P", False), ("LMT -I 2", True), ("LMT -R -I 1", True)])
def test_sparse_rows_give_the_same_tree(scheme, nominal_class):
    data = mixed_table(200, nominal_class=nominal_class, missing=0.05)
    dense, sparse = (parse_scheme(scheme).fit(each).predict(each) for each in (data, data.as_sparse()))
    assert_allclose(dense, sparse, atol=1e-6)


@pytest.mark.parametrize("command", ["M5P datasets/cpu.arff", "LMT datasets/iris.arff -I 1"])
def test_a_model_tree_is_drawn(command, cli, workdir):
    cli(f"classify {command} -no-cv --html page.html")
    assert "The tree" in (workdir / "page.html").read_text(encoding="utf-8")


def test_rows_that_prune_a_tree_are_whole_groups():
    data = replace(mixed_table(), groups=np.arange(90) // 5)
    growing, held = hold_out(Sample(np.arange(90), data.weights), RankedTable(data), 3, 0, JavaRandom(1))
    assert (len(growing.rows), len(held.rows)) == (60, 30)
    assert not set(data.groups[growing.rows]) & set(data.groups[held.rows])
