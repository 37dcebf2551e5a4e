import csv
import io

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler


def clusters(outcome):
    return [row["predicted"] for row in csv.DictReader(io.StringIO(outcome.out))]


def test_k_means_after_standardize_is_scikit_learns_on_standardised_columns(cli, workdir):
    cells = np.random.default_rng(0).normal(size=(200, 3)) * (1, 10, 100)
    cells[:, 1:] += np.repeat([[0, 0], [25, 250]], 100, axis=0)
    cells[:, 0] = np.arange(200) % 2  # scaled to its range, this column outweighs the other two
    np.savetxt(workdir / "t.csv", cells, delimiter=",", header="a,b,c", comments="")
    expected = KMeans(2, n_init=20, tol=0, random_state=0).fit_predict(StandardScaler().fit_transform(cells))
    ours = cli("cluster SimpleKMeans t.csv --filter Standardize -N 2 --restarts 20 --format csv")
    wekas = cli("cluster FilteredClusterer t.csv --format csv -F Standardize -W SimpleKMeans -- -N 2 --restarts 20")
    assert adjusted_rand_score(expected, clusters(ours)) == 1
    assert adjusted_rand_score(cells[:, 0], clusters(wekas)) == 1


@pytest.mark.parametrize(
    ("words", "keeps_scale"),
    [
        ("SimpleKMeans --filter Center", True),
        ("DBSCAN --filter ReplaceMissingValues --filter Normalize", True),
        ("HierarchicalClusterer --filter PrincipalComponents", True),
        ("MakeDensityBasedClusterer --filter Standardize", True),
        ("SimpleKMeans --filter ReplaceMissingValues", False),
    ],
)
def test_only_a_filter_that_sets_the_scale_turns_rescaling_off(cli, words, keeps_scale):
    assert ("EuclideanDistance -D" in cli(f"cluster {words} -t datasets/iris.arff -c class").out) == keeps_scale


@pytest.mark.parametrize("scheme", ["SimpleKMeans -A ManhattanDistance", "FarthestFirst", "Canopy"])
def test_a_clusterer_that_still_rescales_says_so(cli, scheme):
    assert "undoes the filter's scaling" in cli(f"cluster {scheme} -t datasets/iris.arff --filter Standardize").err
