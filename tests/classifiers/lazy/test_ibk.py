from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from svm_tables import numeric_table
from tables import from_arff

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme

LABEL_COUNTS = (0, 0, 0, 2, 40, 0)


def random_rows(random, count, kind):
    columns = []
    for index, labels in enumerate(LABEL_COUNTS * (4 if kind == "sparse" else 1)):
        values = random.integers(labels, size=count) if labels else random.normal(size=count) * 10.0 ** (index % 3)
        if kind == "ties":
            values = random.integers(2, size=count)
        elif kind == "close" and not labels:
            values = 1e6 * random.integers(2, size=count) + values / 1000
        elif kind == "sparse":
            values = values * (random.random(count) < 0.04)
        values = np.where(
            random.random(count) < (0.1 if kind == "gaps" else 0.005 * (kind == "sparse")), np.nan, values
        )
        columns.append(
            (Attribute(f"x{index}", "nominal" if labels else "numeric", tuple(map(str, range(labels)))), values)
        )
    target = Attribute("c", "nominal", ("a", "b", "c")), random.integers(3, size=count)
    data = Dataset.from_columns("r", [*columns, target]).with_class(len(columns))
    return data.with_weights(random.integers(1, 4, count) / 2)


def all_sums(stored, queries, power, scaled):
    sums = np.zeros((len(queries), len(stored)))
    for index in stored.header.inputs:
        own, other = queries.column(index)[:, None], stored.column(index)
        if stored.attributes[index].is_nominal:
            sums += own != other
            continue
        low, high = np.nanmin(other), np.nanmax(other)
        if scaled:
            own, other, low, high = (own - low) / (high - low), (other - low) / (high - low), 0, 1
        known = np.fmax(own, other)
        unknown = np.where(np.isnan(known), high - low, np.maximum(known - low, high - known))
        sums += np.where(np.isnan(own - other), unknown, np.abs(own - other)) ** power
    return sums


@pytest.mark.parametrize("kind", ["plain", "gaps", "ties", "close", "sparse"])
@pytest.mark.parametrize(
    "metric", ["EuclideanDistance", "EuclideanDistance -D", "ManhattanDistance", "ManhattanDistance -D"]
)
def test_votes_agree_with_brute_force(kind, metric):
    random = np.random.default_rng(len(kind))
    stored, queries = random_rows(random, 1200, kind), random_rows(random, 300, kind)
    queries.cells[0, 0] = 1e60
    sums = all_sums(stored, queries, 1 if "Manhattan" in metric else 2, "-D" not in metric)
    if kind == "sparse":
        stored = replace(stored, cells=SparseRows.of(stored.cells))
    for count in (1, 7):
        votes = (sums <= np.sort(sums)[:, count - 1, None]) * stored.weights @ np.eye(3)[stored.targets().astype(int)]
        model = parse_scheme(f"IBk -K {count} -A 'LinearNNSearch -A \"{metric}\"'").fit(stored)
        assert isinstance(model.cells, SparseRows) == (kind == "sparse")
        assert_allclose(model.predict(queries), (votes + 1 / 1200) / (votes.sum(axis=1, keepdims=True) + 3 / 1200))


def table(kind, rows):
    return from_arff(
        f"@relation r\n@attribute x {kind}\n@attribute y numeric\n@attribute c {{a,b}}\n@data\n{rows}"
    ).with_class(2)


def test_an_answer_ignores_earlier_test_rows():
    model = parse_scheme("IBk").fit(table("numeric", "0,0,a\n1,1,b"))
    assert model.predict(table("numeric", "100,0,?\n0.9,0.3,?"))[1].argmax() == 1


def test_dates_are_measured():
    data = table("date yyyy", "2001,0,a\n2002,0,a\n2020,0,b\n2021,0,b")
    assert parse_scheme("IBk").fit(data).predict(data).argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_similarity_is_never_negative():
    model = parse_scheme("IBk -F -K 9").fit(table("numeric", "0,0,a\n1,1,b"))
    assert (model.predict(table("numeric", "2.3,0,?")) >= 0).all()


@pytest.mark.parametrize("width", [1, 7, 150])
@pytest.mark.parametrize("scaled", [True, False])
def test_manhattan_on_numbers_alone_finds_the_nearest_row(width, scaled):
    random = np.random.default_rng(width)
    stored, queries = 1e6 + random.random((1100, width)), 1e6 + 1.4 * random.random((60, width)) - 0.2
    spans = np.ptp(stored, axis=0) if scaled else 1
    nearest = (np.abs(queries[:, None] - stored) / spans).sum(axis=2).argmin(axis=1)
    scheme = parse_scheme(f"IBk -A 'LinearNNSearch -A \"ManhattanDistance{'' if scaled else ' -D'}\"'")
    model = scheme.fit(numeric_table(stored, np.arange(1100.0)))
    assert_allclose(model.predict(numeric_table(queries, np.zeros(60)))[:, 0], nearest)
