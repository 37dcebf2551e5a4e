"""Options without effect, lines of unequal length, bins of dates, and the advice after no rules."""

import csv
import re

import numpy as np
import pytest

WEATHER = "datasets/weather.nominal.arff"


@pytest.mark.parametrize(
    ("options", "idle"),
    [
        (f"{WEATHER} --bins 3", "--bins"),
        (f"{WEATHER} --itemsets frequent -C 0.5 -N 1", "-N, -C"),
        (f"{WEATHER} -c 1", "-c"),
        (f"{WEATHER} --exact-items", "--exact-items"),
        ("FPGrowth datasets/vote.arff -use-or", "-use-or"),
        ("FPGrowth datasets/vote.arff -S -M 0.45 -N 3", "-N"),
    ],
)
def test_an_option_without_effect_gets_a_notice(cli, options, idle):
    assert f"Ignoring {idle}, because" in cli(f"associate {options}").err


@pytest.mark.parametrize(
    "options",
    [
        f"Apriori -N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -S -1.0 -c -1 -t {WEATHER}",
        f"Apriori -N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -S -1.0 -c -1 -t {WEATHER} --itemsets closed",
        "FPGrowth -P 2 -I -1 -N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -t datasets/vote.arff",
        f"{WEATHER} -A -c 1",
        "datasets/iris.arff -c 5 --filter supervised.Discretize",
    ],
)
def test_defaults_and_options_that_act_are_silent(cli, options):
    assert not cli(f"associate {options}").err


def test_ragged_lines_point_to_baskets(cli, workdir):
    (workdir / "b.csv").write_text("bread,jam\nbread,jam,tea\ntea\n")
    assert "--from baskets" in cli("associate b.csv", 1).err


def test_bins_of_dates_are_dates_but_for_wekas_filter(cli, workdir):
    rows = "2020-01-01,a\n2020-01-02,a\n2020-01-20,b\n2020-01-21,b\n"
    (workdir / "d.csv").write_text("day,y\n" + rows)
    (workdir / "d.arff").write_text("@relation d\n@attribute day date yyyy-MM-dd\n@attribute y {a,b}\n@data\n" + rows)
    for file in ("d.csv", "d.arff"):
        assert "day='(2020-01-11-inf)' 2 ==> y=b 2" in cli(f"associate {file} --bins 2 -d r.model").out
        assert "(2020-01-11-inf)" in cli("associate -l r.model").out
    assert "(1578700800000-inf)" in cli("filter Discretize d.arff -B 2").out


@pytest.mark.parametrize("scheme", ["Apriori", "FPGrowth"])
@pytest.mark.parametrize("has_pairs", [True, False])
def test_the_advice_for_baskets_gives_ten_rules_or_says_that_they_are_weak(cli, workdir, scheme, has_pairs):
    """Either some rare items go with a partner, or all the items are independent."""
    random = np.random.default_rng(0)
    bought = random.random((3000, 40)) < np.repeat([0.15, 0.02], [10, 30])
    if has_pairs:
        bought[:, 25:] |= bought[:, 10:25] & (random.random((3000, 15)) < 0.7)
    lines = (",".join(f"i{item}" for item in np.flatnonzero(row)) for row in bought if row.any())
    (workdir / "b.txt").write_text("\n".join(lines))
    command = f"associate {scheme} b.txt --from baskets"
    advice = cli(command).err
    assert " baskets. Try " in advice
    assert ("Expect little" in advice) != has_pairs
    settings = re.search("Try (.*) for about 10 rules", advice)[1]
    rules = list(csv.DictReader(cli(f"{command} {settings} --format csv").out.splitlines()))
    assert len(rules) == 10
    assert all(float(rule["lift"]) > 5 for rule in rules) == has_pairs
