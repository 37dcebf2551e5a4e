import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from tables import mixed_table

from wekalike.clusterers import linkage as merging
from wekalike.clusterers.hierarchical import HierarchicalClusterer
from wekalike.clusterers.linkage import Linker
from wekalike.core import limits
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import WekalikeError
from wekalike.distances.functions import ManhattanDistance

SCIPY_NAMES = {name: name for name in ("single", "complete", "average", "centroid")} | {"minimum-variance": "ward"}


def numbers(matrix):
    return Dataset.from_columns("numbers", [(Attribute(f"x{i}"), column) for i, column in enumerate(matrix.T)])


@pytest.mark.parametrize("link", SCIPY_NAMES)
def test_the_whole_tree_is_scipys(link):
    points = np.random.default_rng(0).normal(size=(300, 4))
    model = HierarchicalClusterer(link=link, clusters=5, distance="EuclideanDistance -D").fit(numbers(points))
    expected = linkage(points, SCIPY_NAMES[link])
    assert_allclose(model.heights, expected[:, 2])
    assert_array_equal(np.sort(model.children), np.sort(expected[:, :2]))


@pytest.mark.parametrize("link", ["single", "complete", "mean", "centroid", "adjcomplete"])
def test_ties_give_a_sound_tree_without_the_heap(monkeypatch, link):
    monkeypatch.setattr(merging, "MOST_ROWS_FOR_HEAP", 0)
    data = mixed_table(200).select([3, 4])
    model = HierarchicalClusterer(link=link, clusters=6).fit(data)
    model.check(data.header)
    assert len({(*row, cluster) for row, cluster in zip(data.cells, model.cut[1], strict=True)}) == 6


def test_neighbour_joining_recovers_an_additive_tree():
    # A row has the length of each edge on its way to the root, so Manhattan distances are path lengths.
    edges = np.array(
        [[1, 0, 0, 0, 0, 7], [0, 9, 0, 0, 0, 7], [0, 0, 2, 0, 0, 0], [0, 0, 0, 8, 0, 0], [0, 0, 0, 0, 3, 0]]
    )
    data = numbers(edges.astype(float))
    linker = Linker(ManhattanDistance(no_scaling=True).fit(data), data.cells, np.zeros(6, np.int64))
    merges = linker.link("neighbor_joining", 1, True)
    assert (merges.pairs[0].tolist(), merges.branches[0].tolist()) == ([0, 1], pytest.approx([1, 9]))
    assert merges.branches.sum() == pytest.approx(1 + 9 + 2 + 8 + 3 + 7)
    assert HierarchicalClusterer(link="NEIGHBOR_JOINING", clusters=3).fit(data).cluster_count == 3


def test_counts_agree_with_the_tree_although_values_are_missing(cli):
    out = cli("cluster HierarchicalClusterer datasets/labor.arff -L ward -N 3 -P").out
    assert [line.count(",") + 1 for line in out.splitlines() if line.startswith("(")] == [36, 11, 10]
    assert "0      36 ( 63%)\n1      11 ( 19%)\n2      10 ( 18%)" in out


def test_leaves_are_named_by_ids(cli, workdir):
    (workdir / "towns.csv").write_text('town,x\nAyr,0\n"Bath, UK",1\nCork,4\n')
    assert "(Ayr:0.25,'Bath, UK':0.25)" in cli("cluster HierarchicalClusterer towns.csv --id town -P -g t.txt").out
    assert (workdir / "t.txt").read_text() == "Newick:((Ayr:0.25,'Bath, UK':0.25):0.5,Cork:0.75)\n"


def test_a_long_chain_prints():
    data = numbers(np.arange(3000.0)[:, None] ** 2)
    assert HierarchicalClusterer(clusters=1).fit(data).newick().startswith("(" * 2999)


def test_a_table_of_pairs_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "memory_size", lambda: 2**30)
    with pytest.raises(WekalikeError, match="-L SINGLE"):
        HierarchicalClusterer(link="average").fit(mixed_table(30_000))


@pytest.mark.parametrize("link", ["single", "complete", "average", "mean", "centroid", "ward", "adjcomplete"])
@pytest.mark.filterwarnings("ignore:-L WARD")
def test_showing_the_tree_changes_no_cluster(link):
    # With -P every tie goes to Weka's heap. Without it, only those that could matter do.
    random = np.random.default_rng(2)
    for _ in range(60):
        data, count = numbers(random.integers(20, size=(16, 2)) / 1), random.integers(2, 12)
        hidden, shown = (HierarchicalClusterer(link=link, clusters=count, newick=p).fit(data) for p in (False, True))
        assert_array_equal(hidden.cut[1], shown.cut[1])
