import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from wekalike.clusterers.self_organizing_map import SelfOrganizingMap
from wekalike.core.data import Attribute, Dataset
from wekalike.core.parallel.threads import using_threads


def table(points):
    return Dataset.from_columns("points", [(Attribute(f"x{i}"), column) for i, column in enumerate(points.T)])


def centres(model, data):
    return np.array([list(cell["centre"].values()) for cell in model.facts(data.header)["clusters"]])


@pytest.mark.parametrize("rows", [200, 6000])
def test_figures_match_brute_force(rows):
    points = np.random.default_rng(0).random((rows, 4)) * [1, 10, 100, 1000]
    data = table(points)
    model = SelfOrganizingMap(width=5, height=4, epochs=5).fit(data)
    cells = centres(model, data) / np.ptp(points, axis=0)
    lengths = cdist(points / np.ptp(points, axis=0), cells)
    best, second = lengths.argsort(axis=1)[:, :2].T
    places = np.array([divmod(cell, 5) for cell in range(20)])
    assert_array_equal(model.assign(data), best)
    assert_array_equal(model.counts, np.bincount(best, minlength=20))
    assert model.quantisation_error == pytest.approx(lengths.min(axis=1).mean())
    assert model.topographic_error == pytest.approx(np.mean(cdist(places, places)[best, second] > 1.5))
    assert_allclose(model.u_matrix().ravel(), cdist(cells, cells).mean(axis=1, where=cdist(places, places) == 1))


@pytest.mark.parametrize("epochs", [1, 200])
def test_a_square_unfolds_and_is_covered_as_well_as_by_k_means(epochs):
    points = np.random.default_rng(1).random((2000, 2))
    model = SelfOrganizingMap(width=6, height=6, epochs=epochs, no_scaling=True).fit(table(points))
    assert model.topographic_error < 0.05
    reference = KMeans(36, random_state=0).fit(points).transform(points).min(axis=1).mean()
    assert model.quantisation_error < 1.05 * reference


@pytest.mark.parametrize("shape", [{"width": 8, "height": 1}, {"width": 1, "height": 8}])
def test_a_chain_of_cells_keeps_the_order_of_a_line(shape):
    data = table(np.random.default_rng(2).random((300, 1)))
    assert (np.diff(centres(SelfOrganizingMap(**shape).fit(data), data)[:, 0]) > 0).all()


def test_threads_change_nothing_in_a_tall_table():
    data, scheme = table(np.random.default_rng(3).random((17_000, 2))), SelfOrganizingMap(epochs=150, width=2, height=2)
    with using_threads(1):
        alone = scheme.fit(data)
    with using_threads(3):
        assert_array_equal(scheme.fit(data).cells, alone.cells)


def test_reports_give_each_cells_majority_class(cli):
    command = "cluster SelfOrganizingMap datasets/iris.arff --width 4 --height 3 -c class"
    test = json.loads(cli(f"{command} --format json").out)["tests"][0]
    match = test["classes_to_clusters"]
    expected = [match["labels"][np.argmax(counts)] if any(counts) else None for counts in match["counts"]]
    assert test["majority_classes"] == [expected[:4], expected[4:8], expected[8:]]
    last_line = cli(command).out.partition("=== What sets")[0].rstrip().splitlines()[-1]
    assert last_line.split() == ["2:", *(label or "-" for label in expected[8:])]


@pytest.mark.parametrize("arguments", ["--width 1000 --height 1000", "--radius 1 --final-radius 2"])
def test_impossible_maps_are_refused(cli, arguments):
    assert arguments.split()[0] in cli(f"cluster SelfOrganizingMap datasets/iris.arff {arguments}", 2).err
