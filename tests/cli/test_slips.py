"""A newcomer's slips on the command line lose nothing, and each message names the way forward."""

import os
import shutil
import subprocess
import sys

import pytest

import wekalike

IRIS = "datasets/iris.arff"
TRAINERS = [f"classify ZeroR {IRIS} -no-cv", f"cluster {IRIS}", "associate datasets/weather.nominal.arff"]
TABLES = {
    "one-column.csv": b"a\n1\n",
    "zipped.csv.gz": b"\x1f\x8b\x08",
    "titled.txt": b"Sales\n\na;b\n1;2\n",
    "arff": b"% a comment\n@relation r\n@attribute a numeric\n@data\n1\n",
    "libsvm": b"1 1:0.5\n0 2:1\n",
    "parquet": b"PAR1\x15\x04",
    "shop.db": b"SQLite format 3\0",
    "wide.txt": "a\tb\n1\t2\n".encode("utf-16"),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_model_is_not_saved_over_a_table(cli, workdir, name):
    (workdir / name).write_bytes(TABLES[name])
    for command in (*TRAINERS, f"classify MultilayerPerceptron {IRIS} -N 10000000"):
        assert "another name" in cli(f"{command} -d {name}", 2).err
    with pytest.raises(wekalike.UsageError, match="holds a table"):
        wekalike.save(wekalike.fit("ZeroR", IRIS), name)
    assert (workdir / name).read_bytes() == TABLES[name]


@pytest.mark.parametrize("name", ["m.model", "m.csv"])
def test_a_model_replaces_a_model_or_an_empty_file(cli, workdir, name):
    cli(f"{TRAINERS[0]} -d {name}")
    model = (workdir / name).read_bytes()
    for old in (b"", model, model[:60], b"\xac\xed\0\5a,b\nc,d\n"):
        (workdir / name).write_bytes(old)
        cli(f"{TRAINERS[0]} -d {name}")
        assert (workdir / name).read_bytes() == model


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        (f"classify {IRIS} petalwidth", "write -c petalwidth"),
        (f"classify J48 {IRIS} 'petal width'", "write -c 'petal width'"),
        (f"classify {IRIS} J84", "Did you mean J48?"),
        (f"classify {IRIS} -o out.txt", "use --output out.txt"),
        (f"classify -o out.txt {IRIS}", "use --output out.txt"),
        (f"classify {IRIS} -o out", "use --output out"),
        (f"classify -o {IRIS} datasets/glass.arff", "Usage:"),
        (f"classify J48 {IRIS} -c class petalwidth", "Usage:"),
        (f"cluster {IRIS} --keep", "Save the model with -d, and then run: wekalike predict"),
    ],
)
def test_a_value_without_its_option_gets_the_option(cli, command, hint):
    assert hint in cli(command, 2).err


def test_the_model_comes_before_the_data(cli):
    cli(f"{TRAINERS[0]} -d m.model")
    assert f"wekalike predict m.model {IRIS}" in cli(f"predict {IRIS} m.model", 2).err


@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_text_report_under_another_ending_gets_a_notice(cli, form):
    assert f"add --format {form}" in cli(f"cluster {IRIS} --output out.{form}").err
    assert not cli(f"cluster {IRIS} --output out.{form} --format {form}").err
    assert not cli(f"cluster {IRIS} --output out.txt").err
    assert "a name that ends in .csv" in cli(f"cluster {IRIS} --output out.xlsx --format {form}").err


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_never_takes_a_forecast_that_lacks_a_series_as_finished(workdir):
    rows = "".join(f"old,{year},{year % 7}\n" for year in range(2000, 2010))
    (workdir / "s.csv").write_text(f"shop,year,sales\n{rows}new,2009,1\n")
    rule = f"{sys.executable} -m wekalike forecast Naive $< --by shop --format csv --output $@"
    (workdir / "Makefile").write_text(f"f.csv: s.csv\n\t{rule}\n")
    assert "only the other 1 went to f.csv" in subprocess.run(["make"], capture_output=True, text=True).stderr
    assert "old,2010" in (workdir / "f.csv").read_text()
    assert subprocess.run(["make", "--question"]).returncode == 1


def test_only_the_files_of_a_failed_run_are_backdated(cli, workdir):
    started = os.stat(workdir).st_mtime
    command = f"experiment {IRIS} --scheme ZeroR --output e.txt"
    assert "date of e.txt is set to 1980" in cli(f"{command} --scheme LinearRegression", 1).err
    assert os.stat("e.txt").st_mtime < 10.1 * 365.25 * 86_400
    cli(command)
    assert os.stat("e.txt").st_mtime >= started
