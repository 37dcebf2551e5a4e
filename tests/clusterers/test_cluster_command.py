import itertools
import json

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from wekalike.runs.clustering_classes import best_classes

SHOPS = "shop,size,staff,kind\ns1,1,2,kiosk\ns2,2,1,kiosk\ns3,50,40,mall\ns4,55,45,mall\ns5,52,41,\n"


@pytest.fixture
def parts(cli, workdir):
    """all.csv, and the same rows as part1.csv to part3.csv."""
    cli("convert datasets/diabetes.arff all.csv")
    titles, *rows = (workdir / "all.csv").read_text().splitlines(keepends=True)
    for number in range(3):
        (workdir / f"part{number + 1}.csv").write_text(titles + "".join(rows[number * 300 : number * 300 + 300]))


def test_classes_go_to_clusters_as_brute_force_says():
    random = np.random.default_rng(0)
    for _ in range(150):
        counts = random.integers(3, size=random.integers(1, 5, 2))
        choices = itertools.product(*([-1, *np.flatnonzero(row)] for row in counts))
        valid = [m for m in choices if len(set(m) - {-1}) == len(m) - m.count(-1)]
        best = max(valid, key=lambda m, counts=counts: sum(counts[i, c] for i, c in enumerate(m) if c >= 0))
        assert best_classes(counts).tolist() == list(best)


def test_many_clusters_get_the_best_mapping():
    counts = np.random.default_rng(1).poisson(2, size=(150, 60))
    right = sum(counts[i, c] for i, c in enumerate(best_classes(counts)) if c >= 0)
    assert right == counts[linear_sum_assignment(counts, maximize=True)].sum()


def test_ids_and_the_class_are_carried_and_a_saved_model_needs_neither(cli, workdir):
    (workdir / "shops.csv").write_text(SHOPS)
    (workdir / "new.csv").write_text("staff,size\n44,51\n1,1\n")
    titles, *rows = cli("cluster shops.csv --id shop -c kind -d m.model --format csv").out.splitlines()
    small, large = rows[0].split(",")[1], rows[2].split(",")[1]
    assert (titles, rows[1], rows[3]) == ("shop,predicted,actual", f"s2,{small},kiosk", f"s4,{large},mall")
    assert small != large
    assert cli("cluster -l m.model -T new.csv -p size").out == f"0 {large} (51)\n1 {small} (1)\n"
    assert cli("predict m.model new.csv").out == f"row,predicted\n1,{large}\n2,{small}\n"
    [test] = json.loads(cli("cluster -l m.model -T shops.csv -c kind --format json").out)["tests"]
    assert test["classes_to_clusters"]["incorrect"] == 0


def test_p_goes_with_c_and_d(cli, workdir):
    assert len(cli("cluster datasets/iris.arff -c last -p 0 -d k.model").out.splitlines()) == 150
    assert "kMeans" in cli("cluster -l k.model").out


def test_em_lists_probabilities(cli):
    titles, first, *_ = cli("cluster EM datasets/iris.arff -N 2 --format csv").out.splitlines()
    assert titles == "row,predicted,p_0,p_1"
    assert sum(map(float, first.split(",")[2:])) == pytest.approx(1)


def test_filters_come_first(cli):
    model = json.loads(cli('cluster datasets/iris.arff -c class --filter "Remove -R 1-3" --format json').out)["model"]
    assert "petalwidth" in model["text"]
    assert "sepallength  " not in model["text"]


@pytest.mark.parametrize("options", ["-N 5 -V", "-N 3 -c class -init 1", "-N auto --id age -T all.csv"])
def test_many_files_give_the_report_of_the_joined_file(cli, parts, options):
    joined, parted = (json.loads(cli(f"cluster {f} {options} --format json").out) for f in ("all.csv", "part*.csv"))
    assert parted["tests"] == joined["tests"]
    assert parted["model"] | {"seconds": 0} == joined["model"] | {"seconds": 0}


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("part*.csv -p 0", 2, "-p needs all the rows in one place"),
        ("part*.csv --filter Normalize", 2, "--filter needs all the rows"),
        ("part*.csv -A ManhattanDistance", 2, "ManhattanDistance takes medians"),
        ("EM part*.csv", 2, "EM needs all the rows"),
        ("all.csv -N 9-3", 2, "such as 2-10"),
        ("all.csv -init 2", 2, "canopy"),
        ("all.csv -c mass", 1, "'mass' is numeric"),
        ("all.csv -p weight", 2, "no column 'weight'"),
        ("all.csv -g tree.txt", 2, "HierarchicalClusterer"),
        ("HierarchicalClusterer all.csv -L nearest", 2, "must be one of"),
    ],
)
def test_refusals_name_their_cause(cli, parts, words, code, message):
    assert message in cli(f"cluster {words}", code).err


@pytest.mark.parametrize(("scheme", "shown"), [("SimpleKMeans", "03-02"), ("EM", "03-02"), ("FarthestFirst", "03-0")])
def test_centres_show_dates_as_dates(cli, workdir, scheme, shown):
    (workdir / "days.csv").write_text("day\n2024-03-01\n2024-03-03\n")
    assert f"2024-{shown}" in cli(f"cluster {scheme} days.csv -N 1").out


def test_cobwebs_graph_is_wekas(cli, workdir):
    cli("cluster Cobweb datasets/weather.nominal.arff -g tree.dot")
    graph = (workdir / "tree.dot").read_text()
    assert graph.startswith('digraph CobwebTree {\nN0 [label="node 0  (14)" ]\nN0->N1\nN0->N6\nN0->N13\nN0->N18\nN1 [')
    assert graph.endswith('N21 [label="leaf 21  (1)" shape=box style=filled ]\n}\n\n')


def test_clusters_that_repeat_labels_get_the_columns_to_ignore(cli, workdir):
    rows = [f"{n % 2},{'ab'[n // 2 % 2]},{n * 37 % 101},{n * 53 % 89},{n % 5}\n" for n in range(400)]
    (workdir / "t.csv").write_text("owner,plan,income,age,other\n" + "".join(rows))
    notice = cli("cluster t.csv -N 4 -init farthest --ignore other").err
    assert "only repeat the labels in owner, plan," in notice
    assert notice.endswith("--ignore other,owner,plan\n")
    assert not cli("cluster t.csv -N 4 --ignore other,owner,plan").err


@pytest.mark.parametrize("table", ["iris.arff", "weather.numeric.arff", "vote.arff", "labor.arff", "penguins.csv"])
def test_telling_clusters_get_no_such_notice(cli, table):
    for count in (2, 3, 5):
        assert "only repeat" not in cli(f"cluster datasets/{table} -N {count}").err


def test_only_wekas_report_of_a_saved_model_has_the_empty_heading(cli):
    cli("cluster datasets/iris.arff -d m.model")
    assert "stats for training" not in cli("cluster -l m.model -T datasets/iris.arff").out
    assert "stats for training" in cli("weka.clusterers.SimpleKMeans -l m.model -T datasets/iris.arff").out
