"""Apriori and FPGrowth against brute force, on seeded random baskets."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from wekalike.associations import counting, miner
from wekalike.associations.apriori import Apriori
from wekalike.associations.fpgrowth import FPGrowth
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import WekalikeError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.parallel.parts import LocalParts, PartedRows
from wekalike.core.parallel.threads import using_threads
from wekalike.core.schemes.trained import train
from wekalike.formats.baskets import BASKET_LABELS
from wekalike.formats.models.model_file import load_model, save_model
from wekalike.runs.suggestion import suggest_items

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")

ROWS = 400
NAMES = [f"i{number:02}" for number in range(36)]


def random_baskets(seed):
    """Rare and common items, bundles, an item that implies another, and empty baskets."""
    random = np.random.default_rng(seed)
    held = random.random((ROWS, len(NAMES))) < 0.5 / np.arange(1, len(NAMES) + 1)
    for _ in range(4):
        bundle = random.choice(len(NAMES), 5, replace=False)
        held[np.ix_(random.random(ROWS) < 0.06, bundle)] = True
    held &= held.cumsum(axis=1) <= 7  # brute force doubles with each item
    held[:, 3] |= held[:, 7]
    header = Header("random", tuple(Attribute(name, "nominal", BASKET_LABELS, inferred=True) for name in NAMES))
    baskets = [frozenset(np.array(NAMES)[row].tolist()) for row in held]
    return Dataset(header, SparseRows.of(1.0 * held), np.ones(ROWS)), baskets


def subsets(items):
    return [frozenset(part) for size in range(1, len(items) + 1) for part in combinations(items, size)]


def frequent(baskets, needed):
    counts = Counter(part for basket in baskets for part in subsets(basket))
    return {items: count for items, count in counts.items() if count >= needed}


def all_rules(counts):
    """(premise, consequent): (a, b, c)"""
    return {
        (premise, items - premise): (counts[premise], counts[items - premise], count)
        for items, count in counts.items()
        for premise in subsets(items)[:-1]
    }


def rules_of(scheme, data):
    return {
        (frozenset(rule["premise"]), frozenset(rule["consequent"])): (
            rule["premise_count"],
            rule["consequent_count"],
            rule["count"],
        )
        for rule in scheme.fit(data).facts(data.header)["rules"]
    }


SCORES = {
    "confidence": (0.6, lambda a, b, c: c / a),
    "lift": (3, lambda a, b, c: (c / a) / (b / ROWS)),
    "leverage": (0.02, lambda a, b, c: c / ROWS - (a / ROWS) * (b / ROWS)),
    "conviction": (2, lambda a, b, c: (a * (ROWS - b) / ROWS) / (a - c + 1)),
}


@pytest.mark.parametrize("seed", range(4))
def test_both_schemes_find_exactly_the_rules_of_brute_force(seed):
    data, baskets = random_baskets(seed)
    candidates = all_rules(frequent(baskets, 4))
    for metric, (least, score) in SCORES.items():
        expected = {rule: counts for rule, counts in candidates.items() if score(*counts) >= least}
        assert len(expected) > 50
        options = {"metric": metric, "min_metric": least, "min_support": 0.01}
        assert rules_of(FPGrowth(all_rules=True, **options), data) == expected
        assert rules_of(Apriori(num_rules=10**6, **options), data) == expected


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
@pytest.mark.parametrize("longest", [-1, 1, 3])
def test_itemsets_are_those_of_brute_force(kind, longest):
    data, baskets = random_baskets(5)
    counts = frequent(baskets, 4)

    def is_kept(items):
        extended = [counts.get(items | {name}, 0) for name in NAMES if name not in items]
        fits = {"frequent": True, "closed": counts[items] not in extended, "maximal": not any(extended)}[kind]
        return fits and (longest < 0 or len(items) <= longest)

    found = Apriori(itemsets=kind, min_support=0.01, max_items=longest).fit(data).facts(data.header)["itemsets"]
    assert {frozenset(s["items"]): s["count"] for s in found} == {s: n for s, n in counts.items() if is_kept(s)}
    assert found == sorted(found, key=lambda s: (s["size"], -s["count"]))


def species_table(seed):
    """A few kinds of row, each with one or two labels in a column, so that many items imply others."""
    random = np.random.default_rng(seed)
    kinds = random.integers(3, size=(7, 7, 1)) + random.integers(2, size=(7, 7, 2)) * (random.random((7, 7, 1)) < 0.4)
    cells = np.array([[random.choice(labels) for labels in kind] for kind in kinds[random.integers(7, size=50)]], float)
    cells[:, 0] = 0
    header = Header("t", tuple(Attribute(name, "nominal", tuple("0123")) for name in "abcdefg"))
    rows = [frozenset(f"{name}={value:g}" for name, value in zip("abcdefg", row, strict=True)) for row in cells]
    return Dataset(header, cells, np.ones(50)), rows


@pytest.mark.parametrize("seed", range(6))
def test_closed_sets_are_the_intersections_of_rows(seed):
    data, rows = species_table(seed)
    shared = set()
    for row in rows:
        shared |= {row, *(row & other for other in shared)}
    closed = {items: count for items in shared if (count := sum(items <= row for row in rows)) >= 3}
    parts = [data.take(slice(20)), data.take(slice(20, 50))]
    for options, is_kept in [
        ({"itemsets": "closed"}, lambda items: True),
        ({"itemsets": "maximal"}, lambda items: not any(items < other for other in closed)),
        ({"itemsets": "closed", "max_items": 4, "max_support": 9}, lambda items: len(items) < 5 and closed[items] < 10),
        ({"itemsets": "closed", "mentioning": "b=1"}, lambda items: "b=1" in items),
    ]:
        model = FPGrowth(min_support=3, **options).fit_parts(PartedRows(data.header, [20, 30], LocalParts(parts)))
        found = [(frozenset(each["items"]), each["count"]) for each in model.facts(data.header)["itemsets"]]
        assert Counter(found) == Counter(pair for pair in closed.items() if is_kept(pair[0]))


def test_a_long_closed_set_is_found_without_its_subsets_and_can_be_saved(tmp_path):
    held = np.arange(8)[:, None] < np.repeat([8, 3], [30, 40])
    data = Dataset(Header("t", tuple(Attribute(f"x{i}") for i in range(70))), 1.0 * held, np.ones(8))
    save_model(train(FPGrowth(itemsets="closed"), data), path := str(tmp_path / "sets.model"))
    assert [(each["size"], each["count"]) for each in load_model(path).facts()["itemsets"]] == [(30, 8), (70, 3)]


def test_options_that_pick_rules():
    data, baskets = random_baskets(6)
    every = all_rules(frequent(baskets, 4))

    def improves(x, y):
        a, _, c = every[x, y]
        return all(every[part, y][2] * a < c * every[part, y][0] for part in subsets(x)[:-1])

    for options, is_kept in [
        ({"premise": "i00,i03"}, lambda x, y: x & {"i00", "i03"}),
        ({"consequent": "i03", "premise": "I01"}, lambda x, y: "i03" in y and "i01" in x),
        ({"max_items": 3}, lambda x, y: len(x | y) <= 3),
        ({"max_consequent": 1}, lambda x, y: len(y) == 1),
        ({"max_support": 10}, lambda x, y: every[x, y][2] <= 10),
        ({"mentioning": "i00,i03"}, lambda x, y: {"i00", "i03"} <= x | y),
        ({"mentioning": "i00,i03", "use_or": True}, lambda x, y: {"i00", "i03"} & (x | y)),
        ({"prune": True}, improves),
    ]:
        expected = {rule: (a, b, c) for rule, (a, b, c) in every.items() if c / a >= 0.3 and is_kept(*rule)}
        assert expected
        assert rules_of(FPGrowth(all_rules=True, min_support=4, min_metric=0.3, **options), data) == expected


def test_only_the_rows_that_hold_the_named_items_are_mined():
    data, baskets = random_baskets(6)
    expected = all_rules(frequent([basket for basket in baskets if {"i00", "i01"} <= basket], 4))
    assert rules_of(FPGrowth(all_rules=True, min_support=4, min_metric=0, containing="i00,i01"), data) == expected


def test_significance_is_the_chi_squared_test():
    data, baskets = random_baskets(7)
    every = all_rules(frequent(baskets, 16))

    def chance(a, b, c):
        return chi2_contingency([[c, a - c], [b - c, ROWS - a - b + c]], correction=False).pvalue

    chances = {counts: chance(*counts) for counts in set(every.values())}
    expected = {rule: counts for rule, counts in every.items() if chances[counts] <= 0.01}
    assert 0 < len(expected) < len(every)
    assert rules_of(Apriori(num_rules=10**6, min_support=0.04, min_metric=0, significance=0.01), data) == expected


@pytest.mark.parametrize("metric", SCORES)
@pytest.mark.parametrize("scheme", [Apriori(delta=1), FPGrowth(delta=1)], ids=["Apriori", "FPGrowth"])
def test_the_best_few_are_the_start_of_the_whole_list(scheme, metric):
    data, _ = random_baskets(8)
    scheme = replace(scheme, metric=metric, min_metric=0, min_support=0.005)
    whole = list(rules_of(replace(scheme, num_rules=10**6), data))
    assert len(whole) > 5000
    for count in (1, 40, 1500):
        assert list(rules_of(replace(scheme, num_rules=count), data)) == whole[:count]


def test_parts_blocks_threads_and_dense_rows_change_nothing(monkeypatch):
    data, _ = random_baskets(9)
    scheme = FPGrowth(all_rules=True, min_support=4, min_metric=0.5)
    expected = scheme.fit(data).describe(data.header)
    assert scheme.fit(replace(data, cells=data.matrix())).describe(data.header) == expected
    for name, value in {"_BLOCK_ROWS": 64, "_BLOCK_HOLDERS": 50, "_BLOCK_WORDS": 30}.items():
        monkeypatch.setattr(counting, name, value)
    monkeypatch.setattr(miner, "_BLOCK_CANDIDATES", 100)
    parts = [data.take(slice(*bounds)) for bounds in pairwise([0, 1, 1, 129, 193, ROWS])]
    with using_threads(4):
        found = scheme.fit_parts(PartedRows(data.header, list(map(len, parts)), LocalParts(parts)))
    assert found.describe(data.header) == expected


def test_long_baskets_of_rare_items():
    held = np.random.default_rng(0).random((300, 500)) < 0.08
    data = Dataset(Header("wide", tuple(Attribute(str(i)) for i in range(500))), 1.0 * held, np.ones(300))
    together = np.triu(held.T.astype(int) @ held, 1)
    pairs = FPGrowth(itemsets="frequent", min_support=7, max_items=2).fit(data).findings.itemsets[1]
    assert sorted(pairs.counts) == sorted(together[together >= 7])


def test_what_a_sparse_row_leaves_out_is_the_first_label():
    cells = 1.0 * np.random.default_rng(0).integers(3, size=(60, 4))
    cells[::7, 1] = np.nan
    header = Header("t", tuple(Attribute(name, "nominal", ("x", "y", "z")) for name in "abcd"))
    dense = Dataset(header, cells, np.ones(60))
    rules = rules_of(Apriori(min_metric=0.4), replace(dense, cells=SparseRows.of(cells)))
    assert rules == rules_of(Apriori(min_metric=0.4), dense)
    assert any(item.endswith("=x") for premise, _ in rules for item in premise)


@pytest.mark.parametrize(("limit", "option"), [("max_itemsets", "--max-itemsets"), ("max_rules", "--max-rules")])
def test_a_search_stops_at_its_limit(limit, option):
    with pytest.raises(WekalikeError, match=f"limit of 300 .*-M.*{option}"):
        FPGrowth(all_rules=True, min_support=2, **{limit: 300}).fit(random_baskets(0)[0])


def test_suggestions_are_those_of_the_surest_rules_that_apply():
    trained = train(FPGrowth(all_rules=True, min_support=4, min_metric=0.3), random_baskets(1)[0])
    rules = trained.facts()["rules"]
    fresh, baskets = random_baskets(2)
    table = suggest_items(trained, fresh, None, 3)
    names, cells = table.attributes[2].labels, table.matrix()
    for number, basket in enumerate(baskets, 1):
        best = {}
        for rule in rules:
            for item in rule["consequent"] if basket.issuperset(rule["premise"]) else ():
                best.setdefault(item, rule["confidence"])
        rows = cells[cells[:, 0] == number]
        assert len(rows)
        found = [(names[int(row[2])], row[3]) for row in rows if not np.isnan(row[2])]
        assert found == [(item, confidence) for item, confidence in best.items() if item not in basket][:3]
