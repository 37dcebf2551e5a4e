"""The rule learners against what their JSON says, and the right answer where Weka has none."""

import operator
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import from_arff, mixed_table

from wekalike.classifiers.rules.ripper import Ripper
from wekalike.core.errors import DamagedModel, UsageError
from wekalike.core.schemes.scheme import parse_scheme

HOLDS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def table(rows, classes="a,b"):
    header = f"@relation r\n@attribute x {{p,q,r}}\n@attribute y {{{classes}}}\n@data\n"
    return from_arff(header + "\n".join(rows.split())).with_class(1)


def first_rule(rules, row):
    def holds(condition):
        return HOLDS[condition["relation"]](row[condition["column"]], condition["value"])

    return next(rule for rule in rules if all(map(holds, rule["conditions"])))


def named_rows(data):
    for cells in data.matrix():
        yield {a.name: a.labels[int(v)] if a.is_nominal else v for a, v in zip(data.attributes, cells, strict=True)}


@pytest.mark.parametrize("scheme", ["JRip", "JRip -P", "PART", "PART -B -U", "PART -R"])
def test_the_first_rule_that_fits_gives_the_prediction(scheme):
    data, others = mixed_table(200), mixed_table(seed=1)
    model = parse_scheme(scheme).fit(data)
    tallies = [first_rule(model.facts(data.header)["rules"], row)["class_weights"] for row in named_rows(others)]
    expected = [[tally.get(label, 0) / sum(tally.values()) for label in "abc"] for tally in tallies]
    assert_allclose(model.predict(others), expected)


def test_a_linear_rule_predicts_by_its_coefficients():
    data = mixed_table(200, nominal_class=False).select([0, 1, 2, 5])
    model = parse_scheme("M5Rules").fit(data)
    rules = model.facts(data.header)["rules"]
    assert len(rules) > 1
    for row, predicted in zip(named_rows(data), model.predict(data), strict=True):
        rule = first_rule(rules, row)
        assert predicted == pytest.approx(rule["coefficients"] @ [row[c] for c in rule["columns"]] + rule["intercept"])


@pytest.mark.parametrize("scheme", ["JRip", "PART", "DecisionTable -R", "DecisionTable -X 3"])
def test_sparse_rows_give_the_same_rules(scheme):
    data = mixed_table(150, missing=0.05)
    dense, sparse = (parse_scheme(scheme).fit(each).predict(data) for each in (data, data.as_sparse()))
    if scheme == "JRip":  # its seed comes from the text of a row, which is written another way
        assert np.mean(dense.argmax(axis=1) == sparse.argmax(axis=1)) > 0.85
    else:
        assert_allclose(dense, sparse)


def test_reduced_error_pruning_drops_what_held_out_rows_refute():
    data = mixed_table(600)
    noisy = data.with_columns({5: (data.header.target, np.where(data.column(2) * 1000 % 5 < 1, 0, data.targets()))})
    counts = [parse_scheme(each).fit(noisy).facts(data.header)["rule_count"] for each in ("PART -R", "PART -U")]
    assert 3 <= counts[0] < counts[1] / 2


def test_a_final_rule_without_rows_still_answers():
    data = table("p,a p,a p,b q,b q,c r,c", "a,b,c")
    model = parse_scheme("JRip").fit(data)
    assert model.facts(data.header)["rules"][-1]["weight"] == 0
    assert_allclose(model.predict(table("p,a q,a r,a ?,a", "a,b,c")).sum(axis=1), 1)


def test_one_fold_is_refused():
    with pytest.raises(UsageError, match="none to learn from"):
        parse_scheme("JRip -F 1")


def test_rows_without_a_class_do_not_move_a_tables_priors():
    data = table("p,a " * 3 + "q,b " * 4 + "r,? " * 3)
    assert_allclose(parse_scheme("DecisionTable").fit(data).predict(data)[-1], [4 / 9, 5 / 9])


def test_a_table_cross_validates_a_numeric_class():
    data = mixed_table(nominal_class=False)
    assert "length" in parse_scheme("DecisionTable -X 5").fit(data).facts(data.header)["columns"]


def test_a_table_does_not_choose_a_column_that_only_names_the_group():
    data = table("p,a " * 9 + "q,b " * 3 + "r,a " * 9)
    grouped = replace(data, groups=data.column(0).astype(np.int64))
    chosen = [parse_scheme("DecisionTable").fit(each).facts(data.header)["columns"] for each in (data, grouped)]
    assert chosen == [["x"], []]


@pytest.mark.parametrize("scheme", ["JRip", "PART"])
def test_thresholds_in_small_units_do_not_print_as_zero(scheme):
    data = mixed_table().select([0, 5])
    tiny = data.with_columns({0: (data.attributes[0], data.column(0) * 1e-9)})
    assert "= 0.00000000" in parse_scheme(scheme).fit(tiny).describe(data.header)


@pytest.mark.parametrize("field, change", [("columns", 99), ("relations", 9), ("starts", 1), ("shares", 2)])
def test_damaged_rules_are_refused(field, change):
    data = mixed_table()
    model = parse_scheme("PART").fit(data)
    with pytest.raises(DamagedModel):
        replace(model, rules=replace(model.rules, **{field: getattr(model.rules, field) + change})).check(data.header)


def test_ripper_never_prunes_on_a_group_that_it_grew_on(monkeypatch):
    data, splits, parted = table("p,a " * 20 + "q,b " * 12 + "r,a " * 9 + "r,b " * 3), [], Ripper._parted
    groups = np.arange(len(data)) // 4
    monkeypatch.setattr(Ripper, "_parted", lambda *given: splits.append(parted(*given)) or splits[-1])
    assert parse_scheme("JRip").fit(replace(data, groups=groups)).facts(data.header)["rule_count"] == 2
    assert len(splits) > 2
    for growing, pruning in splits:
        assert len(growing) and len(pruning) and set(groups[growing]).isdisjoint(groups[pruning])


@pytest.mark.parametrize("scheme", ["JRip", "PART"])
def test_close_thresholds_get_the_decimals_that_tell_them_apart(scheme):
    steps = np.arange(300) % 9
    rows = "".join(f"1.0000000{step},{'y' if 3 <= step <= 5 else 'n'}\n" for step in steps)
    data = from_arff(f"@relation t\n@attribute x real\n@attribute c {{n,y}}\n@data\n{rows}").with_class(1)
    model = parse_scheme(scheme).fit(data)
    shown = [float(text.split()[-1]) for rule in model.condition_texts(data.header) for text in rule]
    assert len(set(shown)) == 2
    assert_allclose(shown, model.rules.values, rtol=0, atol=1e-8)
