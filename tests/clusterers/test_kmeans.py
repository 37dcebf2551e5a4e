import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from tables import from_arff, mixed_table

from wekalike.clusterers.kmeans import lloyd
from wekalike.clusterers.kmeans.shard import Shard
from wekalike.clusterers.kmeans.simple_kmeans import SimpleKMeans
from wekalike.core.data import Attribute, Dataset
from wekalike.core.monitor import WekalikeNotice
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.parallel.parts import LocalParts, PartedRows
from wekalike.core.parallel.threads import using_threads


def blobs(rows, width=6, groups=5, spread=1.0):
    random = np.random.default_rng(rows)
    points = 3 * random.normal(size=(groups, width))[np.arange(rows) % groups]
    points += spread * random.normal(size=(rows, width))
    return Dataset.from_columns("blobs", [(Attribute(f"x{i}"), column) for i, column in enumerate(points.T)])


def one_column(*values):
    return Dataset.from_columns("line", [(Attribute("x"), np.array(values, float))])


def in_parts(data, *cuts):
    parts = [data.take(slice(start, stop)) for start, stop in zip([0, *cuts], [*cuts, len(data)], strict=True)]
    return PartedRows(data.header, list(map(len, parts)), LocalParts(parts))


def assert_same(model, other, header):
    assert_array_equal(model.centres, other.centres)
    assert model.describe(header) == other.describe(header)


def test_many_rows_agree_with_scikit_learn_on_any_number_of_threads():
    data, scheme = blobs(110_000, spread=3), SimpleKMeans(clusters=8, max_iterations=12)
    with using_threads(3):
        model = scheme.fit(data)
    span = np.ptp(data.cells, axis=0)
    peer = KMeans(8, init=model.starts / span, n_init=1, max_iter=12, tol=0).fit(data.cells / span)
    assert_allclose(model.centres, peer.cluster_centers_ * span, atol=1e-9)
    assert model.error == pytest.approx(peer.inertia_)
    with using_threads(1):
        assert_same(scheme.fit(data), model, data.header)


@pytest.mark.parametrize("keep_missing", [False, True])
def test_a_running_tally_gives_the_digits_of_fresh_sums(monkeypatch, keep_missing):
    data, scheme = mixed_table(9000, missing=0.03), SimpleKMeans(clusters=9, keep_missing=keep_missing)
    fresh = scheme.fit(data)
    monkeypatch.setattr(lloyd, "_SMALL_CELLS", 0)
    assert_same(scheme.fit(data), fresh, data.header)
    assert_array_equal(scheme.fit(replace(data, cells=SparseRows.of(data.cells))).centres, fresh.centres)


@pytest.mark.parametrize(
    "options",
    [{}, {"init": "farthest"}, {"init": "kmeans++", "restarts": 2}, {"deviations": True}, {"clusters": "2-4"}],
)
def test_parts_give_the_digits_of_the_joined_table(options):
    data, scheme = mixed_table(700, missing=0.05), SimpleKMeans(**{"clusters": 6, **options})
    assert_same(scheme.fit_parts(in_parts(data, 1, 300, 300, 698)), scheme.fit(data), data.header)


@pytest.mark.parametrize("small_cells", [0, 10**9])
def test_a_part_may_be_rebuilt_at_any_step(monkeypatch, small_cells):
    data, scheme = mixed_table(9000), SimpleKMeans(clusters=7)
    monkeypatch.setattr(lloyd, "_SMALL_CELLS", small_cells)
    expected, step = scheme.fit(data), Shard.step

    def forgetful(shard, *arguments):
        answer = step(shard, *arguments)
        shard.__init__(shard._data, shard._distance, shard._screen, shard._tallier)
        return answer

    monkeypatch.setattr(Shard, "step", forgetful)
    assert_same(scheme.fit_parts(in_parts(data, 4000)), expected, data.header)


def test_a_range_is_judged_by_the_silhouette():
    data = blobs(400, groups=4, spread=0.4)
    model = SimpleKMeans(clusters="2-7", init="kmeans++", restarts=3).fit(data)
    expected = silhouette_score(data.cells / np.ptp(data.cells, axis=0), model.assign(data))
    assert model.cluster_count == 4
    assert model.comparison.counts.tolist() == [2, 3, 4, 5, 6, 7]
    assert (model.comparison.silhouettes[2], model.comparison.errors[2]) == pytest.approx((expected, model.error))


def test_auto_is_the_root_of_half_the_rows():
    assert [SimpleKMeans(clusters="auto").fit(blobs(rows)).cluster_count for rows in (1, 71, 72)] == [1, 5, 6]


@pytest.mark.filterwarnings("ignore:Found 8 clusters")
def test_restarts_keep_the_least_error():
    data = blobs(300, groups=9, spread=0.3)
    errors = [SimpleKMeans(clusters=9, restarts=count).fit(data).error for count in (1, 3, 30)]
    assert errors[0] >= errors[1] >= errors[2] < errors[0]


@pytest.mark.parametrize(("init", "chance"), [("kmeans++", 9 / 10), ("by-distance", 3 / 4)])
def test_later_starting_points_are_drawn_by_distance(init, chance):
    data = one_column(*[0] * 50, 1, 3)
    starts = np.array([SimpleKMeans(init=init, seed=seed * 7919).fit(data).starts[:, 0] for seed in range(300)])
    assert np.mean(starts[starts[:, 0] == 0, 1] == 3) == pytest.approx(chance, abs=0.06)


def test_the_seed_moves_farthest_first_starts():
    assert len({SimpleKMeans(init="farthest", seed=s).fit(blobs(99)).starts.tobytes() for s in (1, 2, 99)}) == 3


@pytest.mark.parametrize("init", ["random", "by-distance", "kmeans++"])
def test_too_few_distinct_rows_are_announced(init):
    with pytest.warns(WekalikeNotice, match="Found 2 clusters, not 4"):
        assert SimpleKMeans(clusters=4, init=init).fit(one_column(1, 1, 5, 5, 5)).cluster_count == 2


def test_a_cluster_that_empties_is_announced(cli):
    assert "Found 11 clusters, not 12" in cli("cluster datasets/labor.arff -M -N 12 -S 2").err


def test_large_unscaled_values_reach_their_nearest_centre():
    data = one_column(0, 1e5, 2e5, 5e6, 5.1e6, 5.2e6)
    assert sorted(SimpleKMeans(distance="EuclideanDistance -D").fit(data).centres[:, 0]) == [1e5, 5.1e6]


def test_medians_leave_out_missing_values():
    data = from_arff("@relation r\n@attribute x numeric\n@data\n1\n?\n?\n?\n?\n2\n9\n")
    assert SimpleKMeans(clusters=1, keep_missing=True, distance="ManhattanDistance").fit(data).centres == [[2]]


def test_weights_count_as_repeated_rows(cli, workdir):
    (workdir / "w.arff").write_text("@relation r\n@attribute x numeric\n@data\n0,{3}\n4\n100\n")
    model = json.loads(cli("cluster w.arff -V --format json").out)["model"]
    assert {"size": 4, "centre": {"x": 1}, "deviation": {"x": 2}} in model["clusters"]
    assert model["error"] == pytest.approx(3 * 0.01**2 + 0.03**2)
