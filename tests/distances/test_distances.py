import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from tables import from_arff, mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.distances.centres import Screen, nearest_centres
from wekalike.distances.functions import EuclideanDistance, ManhattanDistance

GAPS = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n10,a\n12,b\n20,?\n?,a\n"


def numbers(matrix):
    return Dataset.from_columns("numbers", [(Attribute(f"x{i}"), column) for i, column in enumerate(matrix.T)])


def all_pairs(metric, data):
    distance = metric.fit(data)
    placed = distance.place(data.cells)
    return distance.lengths(distance.pairwise.table(placed, placed))


@pytest.mark.parametrize(("metric", "name"), [(EuclideanDistance, "euclidean"), (ManhattanDistance, "cityblock")])
def test_numbers_agree_with_scipy(metric, name):
    points = np.random.default_rng(0).normal(size=(30, 5)) * [1, 10, 100, 1, 1]
    scaled = points / np.ptp(points, axis=0)
    assert_allclose(all_pairs(metric(), numbers(points)), cdist(scaled, scaled, name))
    chosen = metric(no_scaling=True, measured="x0,x3-x4", invert=True)
    assert_allclose(all_pairs(chosen, numbers(points)), cdist(points[:, 1:3], points[:, 1:3], name))


def test_a_missing_value_is_as_far_as_can_be():
    data = from_arff(GAPS)
    assert_allclose(all_pairs(ManhattanDistance(), data)[[2, 3]], [[2, 1.8, 1, 2], [1, 1.8, 2, 1]])
    assert_allclose(all_pairs(ManhattanDistance(no_scaling=True), data)[3], [10, 9, 11, 10])


def test_the_class_is_not_measured():
    data = from_arff(GAPS).with_class(1)
    assert EuclideanDistance().fit(data).columns.tolist() == [0]
    with pytest.raises(UsageError, match="no column to measure"):
        EuclideanDistance(measured="2").fit(data)


def grid_rows(random):
    return numbers(random.integers(4, size=(6000, 4)) / 10)


def far_rows(random):
    return numbers(1e12 + random.normal(size=(6000, 4)) * [1, 1e-3, 1e30, 1])


def close_rows(random):
    return numbers(np.vstack([random.normal(size=(5999, 4)) * 1e-7, np.ones(4)]))


@pytest.mark.parametrize("rows", [grid_rows, far_rows, close_rows, lambda _: mixed_table(6000, missing=0.01)])
@pytest.mark.parametrize("no_scaling", [False, True])
def test_screening_picks_what_the_exact_distance_picks(rows, no_scaling):
    data = rows(np.random.default_rng(1))
    distance = EuclideanDistance(no_scaling=no_scaling).fit(data)
    placed = distance.place(data.cells)
    centres = placed[~np.isnan(placed).any(axis=1)][:25]
    assert Screen.suits(distance, len(data), len(centres))
    expected = distance.pairwise.table(placed, centres).argmin(axis=1)
    assert_array_equal(nearest_centres(distance, data, centres), expected)
    assert_array_equal(nearest_centres(distance, replace(data, cells=SparseRows.of(data.cells)), centres), expected)


def test_a_used_distance_can_travel_to_a_worker():
    data = from_arff(GAPS)
    distance = EuclideanDistance().fit(data)
    placed = distance.place(data.cells)
    assert_array_equal(pickle.loads(pickle.dumps(distance)).place(data.cells), placed)
