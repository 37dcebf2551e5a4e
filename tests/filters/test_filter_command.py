import subprocess
import sys

import pytest

SMALL = "x,y,kind\n1.2e-9,0,a\n0.123456789,1e-9,b\n3,1,a\n"


def test_every_digit_is_kept_unless_decimals_are_given(cli, workdir):
    (workdir / "t.csv").write_text(SMALL)
    rows = [line.split(",") for line in cli("filter Normalize t.csv -c x --to csv").out.split()[1:]]
    assert [float(row[0]) for row in rows] == [1.2e-9, 0.123456789, 3]
    assert [float(row[1]) for row in rows] == [0, 1e-9, 1]
    assert cli("filter AllFilter t.csv -decimal 2").out.split()[-3:] == ["0,0,a", "0.12,0,b", "3,1,a"]


def test_filters_join_in_a_pipe():
    command = [sys.executable, "-m", "wekalike", "filter"]
    first = subprocess.run([*command, "Remove", "-R", "x"], input=SMALL, text=True, capture_output=True, check=True)
    last = [*command, "RemovePercentage", "-P", "60"]
    second = subprocess.run(last, input=first.stdout, text=True, capture_output=True, check=True)
    assert second.stdout.endswith("@data\n\n1,a\n")


def test_the_second_batch_is_filtered_as_the_first_taught(cli, workdir):
    (workdir / "a.csv").write_text("x,city,y\n0,Oslo,1\n10,Rome,2\n5,Oslo,3\n5,Rome,4\n")
    (workdir / "b.csv").write_text("city,x\nParis,20\nRome,5\n")
    cli("filter MultiFilter -F Normalize -F RemovePercentage -c y -b -i a.csv -o a2.csv -r b.csv -s b2.csv")
    assert (workdir / "a2.csv").read_text() == "x,city,y\n0.5,Oslo,3\n0.5,Rome,4\n"
    assert (workdir / "b2.csv").read_text() == "x,city,y\n2,Paris,\n0.5,Rome,\n"


def test_a_bad_second_batch_writes_nothing(cli, workdir):
    (workdir / "b.csv").write_text(SMALL)
    outcome = cli("filter Normalize -b -i datasets/iris.arff -o a2.arff -r b.csv -s b2.arff", 1)
    assert "lacks the column 'sepallength'" in outcome.err
    assert not list(workdir.glob("*.arff"))


def test_a_last_column_that_changes_without_a_class_is_mentioned(cli):
    assert "-c last" in cli("filter Normalize datasets/cpu.arff").err
    assert not cli("filter Normalize datasets/cpu.arff -c last").err
    assert not cli("filter Normalize datasets/iris.arff").err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("", "name of a filter"),
        ("supervised.Discretize", "-c last"),
        ("Normalize -b", "-r FILE"),
        ("Normalize -r datasets/glass.arff", "-o and -s"),
        ("Normalize -o x.xlsx", ".csv"),
        ("Discretize -M 5", "Add -F"),
        ("Resample -V", "-no-replacement"),
        ("Resample -Z 150 -no-replacement", "twice"),
        ("StringToWordVector -stopwords-handler weka.core.stopwords.Rainbow", "--stop-words"),
        ("StringToWordVector -prune-rate 10", "-prune-rate"),
    ],
)
def test_bad_usage_says_what_to_do(cli, words, advice):
    assert advice in cli(f"filter {words} datasets/iris.arff", 2).err


def test_ids_pass_through_unchanged(cli, workdir):
    (workdir / "a.csv").write_text("id,x\n1.10,2\n1.1,4\n1001,6\n")
    (workdir / "b.csv").write_text("x,id\n3,7.50\n")
    cli("filter Normalize a.csv --id id -o a2.csv -r b.csv -s b2.csv")
    assert (workdir / "a2.csv").read_text().split() == ["id,x", "1.10,0", "1.1,0.5", "1001,1"]
    assert (workdir / "b2.csv").read_text().split() == ["id,x", "7.50,0.25"]
    assert "both the class and an id" in cli("filter Normalize a.csv --id id -c id", 2).err


@pytest.mark.parametrize("scheme", ["SMOTE -P 50", "Resample", "supervised.Resample -B 1", "MultiFilter -F SMOTE"])
def test_a_filter_that_reuses_rows_warns_against_testing_on_its_output(cli, scheme):
    outcome = cli(f"filter {scheme} -i datasets/iris.arff -c last")
    assert "too good" in outcome.err
    assert f"--filter {scheme}" in outcome.err.replace("'", "")
    assert outcome.out == cli(f"filter {scheme} -i datasets/iris.arff -c last --quiet").out


@pytest.mark.parametrize("scheme", ["Resample -no-replacement", "SpreadSubsample -M 1", "Randomize", "SMOTE -P 0"])
def test_other_filters_of_rows_do_not(cli, scheme):
    assert not cli(f"filter {scheme} -i datasets/iris.arff -c last").err
