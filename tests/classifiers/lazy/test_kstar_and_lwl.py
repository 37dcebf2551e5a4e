from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import mixed_table

import wekalike
from wekalike.core.errors import DamagedModel


def predictions(text, data, queries):
    return wekalike.scheme(text).fit(data).predict(queries)


def plain_rate(distances, blend):
    """The bisection with a full sum at every trial."""
    least, second = np.unique(distances)[:2]
    target = (closest := np.sum(distances == least)) + (len(distances) - closest) * blend / 100

    def excess(rate):
        likeness = np.exp(-2 * rate * (distances - least))
        return likeness.sum() ** 2 / (likeness**2).sum() - target

    low, trial, high = 0.005, 1 / (second - least), 16 / (second - least)
    while abs(found := excess(trial)) > 0.01:
        low, high = (trial, high) if found > 0 else (low, trial)
        trial = (low + high) / 2
    return trial


@pytest.mark.parametrize(("rule", "unknown"), [("a", np.mean), ("d", lambda _: 0), ("m", np.min), ("n", lambda _: 1)])
def test_kstar_is_the_plain_formula(rule, unknown):
    data = mixed_table(rows=200, nominal_class=False, missing=0.1).select([0, 5])
    queries, values = (
        replace(data.take(slice(20)), cells=np.c_[np.linspace(0.1234, 6, 20), np.zeros(20)]),
        data.column(0),
    )
    expected = []
    for x in queries.column(0):
        distances = np.abs(values - x)
        rate = plain_rate(distances[~np.isnan(values)], 30)
        likeness = rate * np.exp(-2 * rate * distances)
        likeness[np.isnan(values)] = unknown(likeness[~np.isnan(values)])
        expected.append(np.average(data.targets(), weights=likeness))
    assert_allclose(predictions(f"KStar -B 30 -M {rule}", data, queries)[:, 0], expected)


def test_kstar_does_not_depend_on_the_order_of_the_columns():
    data = mixed_table(missing=0.2)
    turned = data.select([4, 3, 2, 1, 0, 5])
    assert_allclose(predictions("KStar", turned, turned), predictions("KStar", data, data), atol=1e-12)


@pytest.mark.parametrize(("kind", "factor"), [("date", 86_400_000), ("numeric", 1e-9)])
def test_kstar_learns_from_dates_and_tiny_units(kind, factor):
    data = mixed_table().select([0, 5])
    data = data.with_columns({0: (replace(data.attributes[0], kind=kind), data.column(0) * factor)})
    chosen = predictions("KStar", data.take(slice(60)), data.take(slice(60, 90))).argmax(axis=1)
    assert np.mean(chosen == data.targets()[60:]) > 0.75


@pytest.mark.parametrize("nominal_class", [True, False])
@pytest.mark.parametrize("options", ["", "-K 60 -U 2", '-U 4 -A "LinearNNSearch -S"'])
@pytest.mark.parametrize("columns", [[0, 1, 2, 3, 4, 5], [2, 3, 4, 5]])
def test_the_quick_local_stumps_are_the_usual_ones(nominal_class, options, columns):
    data = mixed_table(rows=150, nominal_class=nominal_class, missing=0.1).select(columns)
    data, queries = data.with_weights(1 + np.arange(150) % 4 / 3), data.take(slice(25))
    usual = predictions(f"LWL {options} -W InputMappedClassifier -- -W DecisionStump", data, queries)
    assert_allclose(predictions(f"LWL {options}", data, queries), usual, atol=1e-9)


@pytest.mark.parametrize("name", ["KStar", "LWL"])
@pytest.mark.parametrize(("column", "value"), [(3, 3), (3, 0.5), (5, -1), (5, np.nan), (0, np.inf)])
def test_a_damaged_training_row_is_found(name, column, value):
    data = mixed_table()
    model, cells = wekalike.scheme(name).fit(data), data.cells.copy()
    cells[7, column] = value
    with pytest.raises(DamagedModel):
        replace(model, cells=cells).check(data.header)
