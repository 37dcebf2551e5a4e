import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, pairwise_distances

import wekalike


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("width", "radius"), [(2, 0.2), (3, 0.6), (12, 3.1)])
def test_cores_clusters_and_noise_are_scikit_learns(metric, width, radius):
    x = make_blobs(1500, width, centers=4, random_state=width)[0]
    radius *= width**0.42 if metric == "manhattan" else 1
    data, peer = wekalike.read(x), DBSCAN(radius, min_samples=5, metric=metric).fit(x)
    model = wekalike.scheme(f'DBSCAN -E {radius} -M 5 -A "{metric}Distance -D"').fit(data)
    ours, cores = model.assign(data), peer.core_sample_indices_
    assert 0 < len(cores) == len(model.cores) < len(x)
    assert_array_equal(ours[cores], peer.labels_[cores] + 1)
    fresh = x + 0.05
    lengths = pairwise_distances(fresh, x[cores], metric)
    expected = np.where(lengths.min(axis=1) <= radius, ours[cores][lengths.argmin(axis=1)], 0)
    assert_array_equal(model.assign(wekalike.read(fresh)), expected)
    assert_array_equal(ours == 0, peer.labels_ < 0)


def test_the_suggested_radius_separates_two_moons():
    x, moons = make_moons(1000, noise=0.05, random_state=0)
    data = wekalike.read(x)
    assert adjusted_rand_score(moons, wekalike.scheme("DBSCAN").fit(data).assign(data)) > 0.85


def test_a_useless_radius_gets_a_better_one(cli):
    assert "only noise. The data suggests -E 0." in cli("cluster DBSCAN datasets/iris.arff -E 0.001").err


def test_canopy_finds_clusters_among_missing_values(cli):
    assert "found: 0" not in cli("cluster Canopy datasets/labor.arff").out
