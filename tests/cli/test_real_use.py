"""Plausible commands that could give a wrong answer or a lost file."""

import os
import shlex
import sqlite3
from contextlib import closing

import pytest

import wekalike
from wekalike.cli.main import main


def write(workdir, name, rows):
    (workdir / name).write_text(rows.replace(" / ", "\n") + "\n")


def first_column(text):
    return [line.split(",")[0] for line in text.splitlines()]


def test_an_input_behind_a_url_or_a_pattern_is_not_overwritten(cli, workdir):
    with closing(sqlite3.connect("s.db")) as database:
        database.executescript("create table t (x); insert into t values (1);")
    write(workdir, "a.csv", "x / 1 / 2")
    assert "is an input" in cli("describe sqlite:///s.db --query 'select * from t' --output s.db", 2).err
    assert "is an input" in cli("cluster '*.csv' --output a.csv", 2).err


def test_a_late_failure_leaves_none_of_the_outputs(cli):
    cli("classify J48 datasets/iris.arff -d m.model -threshold-file t.csv --plot p.png --plot-kind epochs", 2)
    assert os.listdir() == ["datasets"]


def test_a_model_remembers_how_training_wrote_numbers_and_dates(cli, workdir):
    write(workdir, "t.csv", "amount;day;y / 1.000,5;13/01/2024;lo / 2,5;14/01/2024;lo / 3.000,5;15/07/2024;hi")
    cli("classify IBk t.csv -no-cv -d m.model")
    write(workdir, "new.csv", "amount;day / 3.500;01/07/2024")
    assert cli("predict m.model new.csv --keep").out.splitlines()[1].endswith(",3500,2024-07-01")
    write(workdir, "new.csv", "amount,day / 3.500,01/07/2024")
    assert "--decimal-mark" in cli("predict m.model new.csv", 1).err


def test_ids_stay_as_they_were_typed(cli, workdir):
    write(workdir, "t.csv", "sku,x,y / 1.10,1,a / 1.1,2,a / 1E3,3,b")
    for command in ("classify ZeroR t.csv -no-cv", "cluster t.csv"):
        assert first_column(cli(f"{command} --id sku --format csv").out) == ["sku", "1.10", "1.1", "1E3"]


def test_pandas_row_numbers_are_not_learned_from(cli, workdir):
    write(workdir, "t.csv", " / ".join([",x,y", *(f"{i},{i % 3},{'ab'[i > 9]}" for i in range(20))]))
    outcome = cli("classify J48 t.csv")
    assert "att1 <=" not in outcome.out
    assert "treated as ids" in outcome.err


@pytest.mark.parametrize("file", ["t.csv", "t.arff"])
def test_column_numbers_are_the_files_whatever_is_ignored(cli, workdir, file):
    write(workdir, "t.csv", "n,a,b,c,y / 1,2,3,4,5 / 6,7,8,9,10")
    cli("convert t.csv t.arff")
    assert "value: 5.5" in cli(f"classify ZeroR {file} --ignore 1 -c 3 -no-cv").out
    assert "value: 6.5" in cli(f"classify ZeroR {file} --ignore 5 -c last -no-cv").out
    assert "@attribute a " not in cli(f"filter Remove {file} --ignore 1 -R 2").out


@pytest.mark.parametrize("rows", ["x,y, / 1,a, / 2,b,check / 3,a,", "x,y,note / 1,a,p / 2,b,q / 3,a,r / 4,b,s / 5,a,t"])
def test_a_column_of_remarks_is_not_taken_for_the_class(cli, workdir, rows):
    write(workdir, "t.csv", rows)
    assert "Name the class with -c." in cli("classify J48 t.csv -no-cv", 1).err
    assert "classified as" in cli("classify J48 t.csv -no-cv -c y").out


@pytest.mark.parametrize(
    "rows",
    [
        "x,y / 1,a / 2,b / x,y / 3,a",
        "x,y / 1,a / 2,b / \ufeffx,y / 3,a",
        "x,y / 1,a / 2,b / 3,a / Source: census,",
        "x,y / 1,a / 2,b / 3,a /  / Source: census / * provisional",
    ],
)
def test_repeated_headers_and_footnotes_are_no_rows(cli, workdir, rows):
    write(workdir, "t.csv", rows)
    outcome = cli("convert t.csv --to csv")
    assert outcome.out == "x,y\n1,a\n2,b\n3,a\n"
    assert "skipped" in outcome.err


def test_words_above_numbers_are_skipped_only_when_they_are_units(cli, workdir):
    write(workdir, "t.csv", "x,y / kg,km/h / 1,2 / 3,4")
    assert cli("convert t.csv --to csv").out == "x,y\n1,2\n3,4\n"
    write(workdir, "t.csv", "x,y / unknown,refused / 1,2 / 3,4")
    assert "line 2" in cli("convert t.csv", 1).err
    assert cli("convert t.csv --to csv --header-line 1 --missing unknown").out.count("\n") == 4


def test_rows_that_only_look_like_those_are_kept(cli, workdir):
    write(workdir, "t.csv", "a,b / b,a / a,b / New York,")
    assert first_column(cli("convert t.csv --to csv").out) == ["a", "b", "a", "New York"]


def test_sampled_rows_keep_their_numbers_and_the_test_file_stays_whole(cli, workdir):
    write(workdir, "t.csv", " / ".join(["x,y", *(f"{i},{i}" for i in range(1, 101))]))
    assert "test set of 100 " in cli("classify LinearRegression t.csv -T t.csv --sample 9 -d m.model").out
    for command in ("predict m.model t.csv --keep", "classify ZeroR t.csv -x 2 --format csv"):
        rows = [line.split(",") for line in cli(f"{command} --sample 5").out.splitlines()[1:]]
        assert [row[0] for row in rows] == [row[2] for row in rows] != ["1", "2", "3", "4", "5"]


@pytest.mark.parametrize("name", ["p.csv.gz", "p.parquet", "p.arff"])
def test_predict_writes_what_the_ending_names(cli, workdir, name):
    cli("classify J48 datasets/iris.arff -no-cv -d m.model")
    cli(f"predict m.model datasets/iris.arff -o {name}")
    assert not (workdir / name).read_bytes().startswith(b"row,")
    assert cli(f"convert {name} --to csv").out == cli("predict m.model datasets/iris.arff").out


def test_a_saved_model_cannot_be_given_another_class(cli):
    cli("classify J48 datasets/iris.arff -no-cv -d m.model")
    assert "147" in cli("classify -l m.model -T datasets/iris.arff -c last").out
    assert "can only predict 'class'" in cli("classify -l m.model -T datasets/iris.arff -c 1", 2).err


@pytest.mark.parametrize(
    "command",
    [
        "experiment 'sqlite:///t.db?timeout=73519' 'sqlite:///t.db?timeout=735190' --query 'select x from t' -x 2",
        "describe t.db sqlite://u:73519@/t.db",
        f"describe t.db sqlite://user:73519{'0' * 99}@/t.db",
        "classify -t sqlite://u:73519@/a -t 'sqlite:///b?password=73519'",
        "predict 'sqlite://u:pass 73519@/t.db' t.db",
    ],
)
def test_no_report_or_error_shows_a_urls_secrets(workdir, capfd, command):
    with closing(sqlite3.connect("t.db")) as database:
        database.executescript("create table t (x); insert into t values (1.5), (2), (4), (3);")
    main(shlex.split(command))
    shown = "".join(capfd.readouterr())
    assert "sqlite://" in shown
    assert "73519" not in shown


def test_the_second_file_of_a_filter_stays_whole(cli, workdir):
    cli("filter Normalize datasets/vehicles.csv --sample 5 -r datasets/vehicles.csv -o a.csv -s b.csv")
    assert [(workdir / name).read_text().count("\n") for name in ("a.csv", "b.csv")] == [6, 1001]


def test_python_checks_what_the_commands_check(workdir):
    with pytest.raises(wekalike.DataError, match="infinite value in column 'a'"):
        wekalike.transform("Normalize", {"a": [1, float("inf"), 3]})
    with pytest.raises(wekalike.UsageError, match="can only predict 'class'"):
        wekalike.evaluate(wekalike.fit("J48", "datasets/iris.arff"), "datasets/iris.arff", "petalwidth")
    model = wekalike.fit("SimpleKMeans -N 3", "datasets/iris.arff", "class")
    assert "17.0" in str(wekalike.evaluate(model, "datasets/iris.arff", "class"))


def test_only_a_classifier_says_that_a_zero_one_class_is_a_number(cli, workdir):
    write(workdir, "t.csv", "x,y / 1,0 / 2,0 / 8,1 / 9,1")
    assert "predicted as a number" in cli("classify ZeroR t.csv -no-cv").err
    assert cli("cluster t.csv -c y").err == ""


def test_a_misplaced_format_option_gets_the_right_advice(cli):
    assert "go before any --" in cli("classify AdaBoostM1 datasets/iris.arff -W J48 -- --format json", 2).err
    assert "Did you mean --to?" in cli("convert datasets/iris.arff --format csv", 2).err
    assert "Did you mean --output?" in cli("cluster datasets/iris.arff -o clusters.txt", 2).err


def test_python_takes_lists_and_intervals(workdir):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": [1, 2, 3, 4], "size": pandas.cut([1, 2, 8, 9], [0, 5, 10]), "y": list("aabb")})
    model = wekalike.fit("OneR", frame, "y", ids=["id"])
    assert wekalike.to_liac(wekalike.predict(model, frame))["data"][3][:2] == ["4", "b"]
    assert wekalike.read([[1, "a"], [2, "b"]]).attributes[1].labels == ("a", "b")
    assert len(wekalike.read_receipts("datasets/receipts.csv", "order", "item")) == 60
