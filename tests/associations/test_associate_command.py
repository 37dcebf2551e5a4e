"""`associate`, and `predict` with saved rules, from the command line."""

import csv
import io
import json
import re
from dataclasses import replace

import pytest

from wekalike.core.errors import DamagedModel
from wekalike.formats.csv.writer import csv_report
from wekalike.formats.models.model_file import load_model
from wekalike.reports.association import AssociationReport
from wekalike.reports.json_text import plain_value
from wekalike.runs.association import AssociationRun

RECEIPTS = "datasets/receipts.csv --transactions order,item"


def model_of(cli, command):
    return json.loads(cli(f"associate {command} --format json").out)["model"]


def rule_lines(text):
    return [line for line in text.splitlines() if "==>" in line]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_every_figure_of_a_rule(cli, workdir):
    (workdir / "b.txt").write_text("a b\n" * 3 + "a\nb\nb\nc\nc\n")
    rules = model_of(cli, "b.txt --from baskets -C 0.7")["rules"]
    counts = {"premise": ["a"], "consequent": ["b"], "premise_count": 4, "consequent_count": 5, "count": 3}
    metrics = {"support": 3 / 8, "confidence": 0.75, "lift": 1.2, "leverage": 1 / 16}
    assert rules == [counts | metrics | {"conviction": (3 / 8) / (1 / 4), "smoothed_conviction": 0.75}]


@pytest.mark.parametrize("options", ["-C 0.6", "-I", "--itemsets closed", "-M 0.9", "-M 0.9 --itemsets maximal"])
def test_streamed_reports_say_what_the_result_object_does(cli, options):
    document = json.loads(cli(f"associate {RECEIPTS} {options} --format json -d m.model").out)
    report = AssociationReport(AssociationRun.of(load_model("m.model"), document["model"]["seconds"]))
    assert document == plain_value(report.document())
    table = b"".join(csv_report(report.table())).decode()
    assert list(csv.reader(io.StringIO(cli("associate -l m.model --format csv").out))) == list(
        csv.reader(io.StringIO(table))
    )


def test_items_stay_text_in_csv_and_json(cli, workdir):
    (workdir / "b.txt").write_text('=1+1,12" \\ pizza\n')
    rows = rows_of(cli("associate b.txt --from baskets --format csv").out)
    assert {row["premise"] for row in rows} == {"'=1+1", '12" \\ pizza'}
    assert {rule["premise"][0] for rule in model_of(cli, "b.txt --from baskets")["rules"]} == {"=1+1", '12" \\ pizza'}


@pytest.mark.parametrize("scheme", ["Apriori", "FPGrowth"])
@pytest.mark.parametrize(("yes", "no"), [("True", "False"), ("yes", "no"), ("1", "0"), ("Y", "")])
def test_only_true_is_an_item_whichever_comes_first(cli, workdir, scheme, yes, no):
    rows = [(no, yes, no), (yes, yes, no), (yes.upper(), yes, no), (no, no, yes), (no, no, yes)]
    (workdir / "t.csv").write_text("a,b,c\n" + "".join(",".join(row) + "\n" for row in rows))
    rules = model_of(cli, f"{scheme} t.csv")["rules"]
    assert [(rule["premise"], rule["consequent"], rule["count"]) for rule in rules] == [([f"a={yes}"], [f"b={yes}"], 2)]
    if no:
        assert [f"b={no}"] in [rule["premise"] for rule in model_of(cli, f"{scheme} t.csv --absent -N 50")["rules"]]


def test_a_class_of_zeros_and_ones_keeps_both(cli, workdir):
    (workdir / "t.csv").write_text("sky,rain\n" + "clear,0\ngrey,1\n" * 3)
    assert [rule["consequent"] for rule in model_of(cli, "t.csv -A")["rules"]] == [["rain=0"], ["rain=1"]]


def test_fpgrowth_takes_columns_of_many_labels(cli):
    outcome = cli("associate FPGrowth datasets/weather.nominal.arff -S -M 4")
    assert "[outlook=overcast]: 4 ==> [play=yes]: 4" in outcome.out
    assert "more than two labels" in outcome.err


def test_numbers_are_refused_or_binned(cli):
    assert "--bins" in cli("associate datasets/iris.arff", 1).err
    cli("filter Discretize datasets/iris.arff -B 3 --output binned.arff")
    expected = rule_lines(cli("associate binned.arff").out)
    assert len(expected) == 10
    assert rule_lines(cli("associate datasets/iris.arff --bins 3").out) == expected
    assert rule_lines(cli("associate datasets/iris.arff --filter 'Discretize -B 3' -d m.model").out) == expected
    assert rule_lines(cli("associate -l m.model").out) == expected


def test_the_printed_support_is_the_one_that_was_used(cli):
    assert "Minimum support: 0.5 (217 instances)" in cli("associate datasets/vote.arff -M 0.47 -N 5").out


def test_class_rules_of_one_item_are_shown(cli):
    text = cli("associate datasets/contact-lenses.arff -A -N 1 -C 0.7").out
    assert "1. tear-prod-rate=reduced 12 ==> contact-lenses=none 12" in text
    assert "==> age=" in cli("associate datasets/contact-lenses.arff -A -c first -C 0.3").out


@pytest.mark.parametrize("support", ["0.07", "7"])
def test_a_rule_at_exactly_the_minimum_support_is_found(cli, workdir, support):
    (workdir / "c.arff").write_text(
        "@relation c\n@attribute a {n,y}\n@attribute b {n,y}\n@data\n" + "y,y\n" * 7 + "n,n\n" * 93
    )
    assert "found 2 rules" in cli(f"associate FPGrowth c.arff -S -M {support}").out


def test_a_missing_value_in_a_sparse_row_is_no_item(cli, workdir):
    rows = "{0 y,1 y}\n{0 y,1 y}\n{0 y,1 ?}\n{}\n"
    (workdir / "s.arff").write_text("@relation s\n@attribute a {n,y}\n@attribute b {n,y}\n@data\n" + rows)
    assert "[b=y]: 2 ==> [a=y]: 2" in cli("associate FPGrowth s.arff").out
    assert "[b=n]: 1 ==> [a=n]: 1" in cli("associate FPGrowth s.arff -P 1").out


@pytest.mark.parametrize("scheme", ["Apriori", "FPGrowth"])
@pytest.mark.parametrize(
    ("minimums", "others"),
    [({"-M": 0.5}, ""), ({"-M": 0.2, "-C": 1}, ""), ({}, "--premise soap"), ({"-C": 99}, "-T lift")],
)
def test_following_the_advice_gives_rules(cli, scheme, minimums, others):
    def run(settings):
        return cli(f"associate {scheme} {RECEIPTS} {others} " + " ".join(f"{k} {v}" for k, v in settings.items()))

    first = run(minimums)
    assert not rule_lines(first.out)
    assert rule_lines(run(minimums | dict(re.findall(r"(-[MC]) (\d+(?:\.\d+)?)", first.err))).out)


def test_rows_that_nearly_all_agree_are_refused_at_once(cli, workdir):
    columns = "".join(f"@attribute i{i} {{f,t}}\n" for i in range(300))
    (workdir / "s.arff").write_text(f"@relation s\n{columns}@data\n" + "".join(f"{{{i} t}}\n" for i in range(300)))
    assert "add -Z" in cli("associate s.arff -C 1.1 -D 0.5", 1).err


@pytest.mark.parametrize(
    "options", ["", "FPGrowth -transactions crime=y", "-A -c Class -I", "--itemsets closed -M 0.3"]
)
def test_many_files_give_the_rules_of_the_joined_one(cli, workdir, options):
    titles, *rows = cli("convert datasets/vote.arff --to csv").out.splitlines(keepends=True)
    (workdir / "all.csv").write_text(titles + "".join(rows))
    for number, part in enumerate([rows[:1], rows[1:200], rows[200:]]):
        (workdir / f"part{number}.csv").write_text(titles + "".join(part))
    joined, parted = (model_of(cli, f"{options} {source}") | {"seconds": 0} for source in ("all.csv", "'part*.csv'"))
    assert parted == joined
    assert joined["rules"] or joined["itemsets"]


@pytest.mark.parametrize("option", ["--bins 3", "--filter Discretize", "--transactions a,b", "--from baskets"])
def test_options_that_need_all_rows_are_refused_for_parts(cli, option):
    assert option.split()[0] in cli(f"associate 'part*.csv' {option}", 2).err


def test_saved_rules_suggest_items_for_receipts_and_tables(cli, workdir):
    cli(f"associate {RECEIPTS} -C 0.8 -d m.model")
    (workdir / "new.csv").write_text("order,item\n007,jam\n008,caviar\n009,jam\n009,butter\n")
    rows = rows_of(cli("predict m.model new.csv --transactions order,item").out)
    assert [(row["order"], row["suggestion"], row["because"]) for row in rows] == [
        ("007", "butter", "jam"),
        ("008", "", ""),
        ("009", "", ""),
    ]
    (workdir / "wide.csv").write_text("who,jam,butter\nann,True,False\nbo,False,False\n")
    rows = rows_of(cli("predict m.model wide.csv --id who").out)
    assert [(row["who"], row["suggestion"]) for row in rows] == [("ann", "butter"), ("bo", "")]
    assert cli("predict m.model new.csv").out == cli("predict m.model new.csv --transactions order,item").out


def test_binned_class_rules_fill_in_only_what_is_unknown(cli, workdir):
    cli("associate datasets/iris.arff --bins 3 -A -d m.model")
    (workdir / "new.csv").write_text("petallength,class\n1.4,\n1.4,Iris-virginica\n")
    assert [row["suggestion"] for row in rows_of(cli("predict m.model new.csv").out)] == ["class=Iris-setosa", ""]


def test_a_model_whose_rules_point_outside_its_items_is_refused(cli):
    cli(f"associate {RECEIPTS} -d m.model")
    found = load_model("m.model").model.findings
    for damage in ({"premises": found.premises + 50}, {"consequents": found.consequents[1:]}, {"row_count": 2}):
        with pytest.raises(DamagedModel):
            replace(found, **damage).check()


def test_spellings_of_an_item_are_one_item(cli, workdir):
    (workdir / "b.txt").write_text("tea,jam\nTea,jam,tea\nTEA.,jam\n")
    outcome = cli("associate b.txt --from baskets")
    assert "tea 3 ==> jam 3" in outcome.out
    assert "TEA. = Tea = tea" in outcome.err
    assert "tea 2 ==> jam 2" in cli("associate b.txt --from baskets --exact-items").out


def test_rules_that_rounding_lets_under_the_minimum_get_a_notice(cli):
    assert "1 of 14 rows" in cli("associate datasets/weather.nominal.arff -N 400 -C 0.5").err
    assert cli("associate datasets/weather.nominal.arff").err == ""


def test_leverage_has_a_default_minimum_that_can_be_reached(cli):
    assert "<lev:(0.18)>" in cli("associate FPGrowth datasets/vote.arff -T 2").out
