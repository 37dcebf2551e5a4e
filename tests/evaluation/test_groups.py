import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from tables import mixed_table

import wekalike
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.folds import cross_validation_folds, percentage_split


def grouped_table(seed, nominal_class=True):
    groups = np.random.default_rng(seed).integers(3 + 4 * seed, size=90)
    return replace(mixed_table(nominal_class=nominal_class), groups=groups)


@pytest.mark.parametrize("seed", range(6))
def test_folds_hold_every_row_once_and_no_group_on_both_sides(seed):
    data = grouped_table(seed, nominal_class=seed % 2)
    folds = cross_validation_folds(data, 5, JavaRandom(seed))
    assert len(folds) == min(5, len(set(data.groups)))
    for fold in range(len(folds)):
        training, test = folds[fold]
        assert len(test) and sorted([*training, *test]) == list(range(90))
        assert set(data.take(training).groups).isdisjoint(data.take(test).groups)
    assert sorted(folds.rows) == list(range(90))


def test_the_groups_of_a_rare_class_go_to_different_folds():
    data = mixed_table()
    groups = np.arange(90) // 3
    data = replace(data.with_columns({5: (data.header.target, 1.0 * (groups % 6 == 0))}), groups=groups)
    folds = cross_validation_folds(data, 5, JavaRandom(1))
    assert [data.take(folds[fold][1]).class_weights().tolist() for fold in range(5)] == [[15, 3, 0]] * 5


def test_a_split_takes_whole_groups_up_to_the_nearest_share():
    groups = np.array([5, 5, 2, 2, 2, 9, 5, 0, 0, 1])
    assert [part.tolist() for part in percentage_split(10, 55, None, groups)] == [[0, 1, 2, 3, 4, 6], [5, 7, 8, 9]]
    training, test = percentage_split(10, 99, JavaRandom(1), groups)
    assert len(set(groups[test])) == 1 and set(groups[training]).isdisjoint(groups[test])


@pytest.fixture
def people(workdir):
    """Six near-identical readings of each of 24 people, whose states alternate along the readings."""
    rows = "".join(f"{p},{p % 4},{p}.0{k},{'ab'[p % 2]}\n" for p in range(24) for k in range(6))
    (workdir / "people.csv").write_text("person,site,reading,state\n" + rows)


@pytest.mark.parametrize("option", ["--id person", "--group person", "--id site,person"])
def test_a_person_stays_in_one_fold(cli, people, option):
    rows = list(csv.DictReader(io.StringIO(cli(f"classify IBk people.csv {option} --format csv").out)))
    assert len({(row["person"], row["fold"]) for row in rows}) == 24


def test_knowing_the_person_no_longer_passes_for_skill(cli, people):
    def accuracy(options):
        out = cli(f"experiment people.csv --scheme IBk --repeats 1 --ignore site {options} --format csv").out
        return np.mean([float(row["accuracy"]) for row in csv.DictReader(io.StringIO(out))])

    assert accuracy("") == 100
    assert accuracy("--group person") < 30


def test_too_few_groups(cli, people):
    assert "4-fold cross-validation, keeping 4 groups whole" in cli("classify IBk people.csv --group site").out
    assert "Use -x 4 or fewer" in cli("classify IBk people.csv --group site -x 5", code=1).err
    assert "add --group site" in cli("classify IBk people.csv --id site").err


@pytest.mark.parametrize(
    "name", ["Normalize", "Discretize", "NominalToBinary", "ReplaceMissingValues", "Resample", "SMOTE"]
)
def test_rows_keep_their_groups_through_a_filter(name):
    data = grouped_table(5)
    filtered = parse_scheme(name, "filter").fit(data).apply_to_training(data)
    assert len(filtered.groups) == len(filtered) and len(set(filtered.groups)) > 15


@pytest.mark.parametrize("is_sparse", [False, True])
def test_ibk_chooses_k_on_rows_of_other_groups(is_sparse):
    random, groups = np.random.default_rng(0), np.arange(80) // 8
    x = random.random(10)[groups] + random.random(80) / 100
    y = random.normal(size=10)[groups]
    data = wekalike.read(np.column_stack([x, np.zeros((80, 30)), y])).with_class(31)
    data = data.as_sparse() if is_sparse else data
    nearest = np.where(groups[:, None] == groups, np.inf, np.abs(x[:, None] - x)).argsort(axis=1)
    errors = [np.abs(y[nearest[:, :k]].mean(axis=1) - y).sum() for k in range(1, 41)]
    scheme = parse_scheme("IBk -K 40 -X")
    assert scheme.fit(replace(data, groups=groups)).neighbours == np.argmin(errors) + 1 > 8
    assert scheme.fit(data).neighbours < 8


def test_em_does_not_take_groups_for_clusters():
    random, groups = np.random.default_rng(0), np.arange(96) // 12
    data = wekalike.read(random.normal(size=(8, 3))[groups] + random.normal(size=(96, 3)) / 100)
    scheme = parse_scheme("EM -max 4 -K 2")
    assert scheme.fit(data).cluster_count == 4
    assert scheme.fit(replace(data, groups=groups)).cluster_count == 1
