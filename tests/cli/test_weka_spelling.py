"""Command lines as scripts for Weka have them. The text itself is compared in test_weka_corpus.py."""

import json
import re

import pytest
from weka_corpus import without_timings

WEATHER = "datasets/weather.nominal.arff"
ONE_R = f"weka.classifiers.rules.OneR -B 3 -t {WEATHER}"
CSV = "weka.classifiers.evaluation.output.prediction.CSV"
INFO_GAIN = f"weka.attributeSelection.InfoGainAttributeEval -i {WEATHER}"
K_MEANS = f"weka.clusterers.SimpleKMeans -t {WEATHER}"
DATED = "@relation u\n@attribute c date yyyy\n@attribute s string\n@data\n2001,a\n2002,b,{2}\n?,a\n1970,?\n"
PLAIN = "@relation t\n@attribute a numeric\n@attribute b {x,y}\n@data\n1,x\n2,x\n5,y\n7,y\n"


@pytest.mark.parametrize(
    ("carried", "plain"),
    [
        (f"-Xmx2g -server -cp weka.jar:. -Dfile.encoding=UTF-8 -XX:+UseG1GC {ONE_R}", ONE_R),
        (f"--add-opens java.base/java.lang=ALL-UNNAMED --add-opens=a/b=c -classpath x {ONE_R}", ONE_R),
        (f"{ONE_R} -i", ONE_R),
        (f"{ONE_R} --threads 1", ONE_R),
        (f"{ONE_R} -T {WEATHER} -no-cv", f"{ONE_R} -T {WEATHER}"),
        (f"{ONE_R} -x 3 -T {WEATHER}", f"{ONE_R} -T {WEATHER}"),
        (f"{ONE_R} -p 1 -classifications {CSV}", f"{ONE_R} -classifications {CSV}"),
        (f"weka.classifiers.Evaluation {ONE_R}", ONE_R),
        (f"weka.Run -no-scan .OneR -B 3 -t {WEATHER}", ONE_R),
        (f"weka.attributeSelection.AttributeSelection {INFO_GAIN}", INFO_GAIN),
        (f"weka.clusterers.ClusterEvaluation {K_MEANS}", K_MEANS),
        (f"weka.classifiers.lazy.IB1 -t {WEATHER}", f"weka.classifiers.lazy.IBk -t {WEATHER}"),
        (f"weka.Run .IB1 -t {WEATHER}", f"weka.classifiers.lazy.IBk -t {WEATHER}"),
        ("weka.classifiers.rules.OneR -h -info", "classify OneR -h"),
    ],
)
def test_what_scripts_carry_changes_nothing(cli, carried, plain):
    assert without_timings(cli(carried).out) == without_timings(cli(plain).out)


def test_an_overruled_option_gets_a_notice(cli):
    assert "-x has no effect together with -T." in cli(f"{ONE_R} -x 3 -T {WEATHER}").err


def test_a_suppressed_list_leaves_its_title(cli):
    printed = cli(f'{ONE_R} -T {WEATHER} -classifications "{CSV} -file p.csv -suppress"').out
    assert printed == "\n\n=== Predictions on test data ===\n\n\n"


def test_timings_stand_where_wekas_do(cli):
    lines = cli(f"{ONE_R} -o").out.split("\n")
    timings = {number: re.sub(r"[\d.]+", "0", line) for number, line in enumerate(lines, 1) if "Time" in line}
    assert timings == {
        2: "Time taken to test model on training data: 0 seconds",
        30: "Time taken to perform cross-validation: 0 seconds",
    }


def test_a_saved_model_prints_as_a_new_one(cli):
    trained = cli(f"weka.classifiers.rules.OneR -t {WEATHER} -no-cv -v -d m.model").out
    loaded = cli(f"weka.classifiers.rules.OneR -l m.model -T {WEATHER}").out
    assert without_timings(loaded).startswith(without_timings(trained))
    assert "Time taken to build model: 0 seconds" in loaded


def test_our_own_forms_and_the_short_commands_keep_the_run_information(cli):
    assert json.loads(cli(f"{ONE_R} --format json").out)["run"]["instances"] == 14
    assert cli(f"classify OneR {WEATHER}").out.startswith("=== Run information ===")
    assert json.loads(cli(f"weka.core.Instances {WEATHER} --format json").out)["instances"] == 14


def test_the_libsvm_loader_starts_its_rows_right_after_the_header(cli, workdir):
    (workdir / "t.libsvm").write_text("0 1:1\n1 1:5\n")
    assert cli("weka.core.converters.LibSVMLoader t.libsvm").out.endswith("\n\n@data\n{0 1}\n{0 5,1 1}\n")


@pytest.fixture
def tables(workdir):
    (workdir / "u.arff").write_text(DATED)
    (workdir / "t.arff").write_text(PLAIN)
    (workdir / "s.arff").write_text("@relation s\n@attribute n numeric\n@data\n{}\n{0 1.5}\n{0 ?}\n{}\n")
    return workdir


def test_the_summary_counts_dates_strings_and_sparse_zeros(cli, tables):
    assert cli("weka.core.Instances u.arff").out.split("\n")[5:7] == [
        "1 c                          Dat   0%  25%  50%     1 / 25%     3 / 75%     3 ",
        "2 s                          Str  75%   0%   0%     1 / 25%     1 / 25%     2 ",
    ]
    assert " Num   0%  50%  25%     1 / 25%     1 / 25%     2 " in cli("weka.core.Instances s.arff").out


def test_merge_keeps_weights_and_sparse_rows(cli, tables):
    merged = cli("weka.core.Instances merge t.arff u.arff").out
    assert merged.startswith("@relation t_u\n")
    assert merged.endswith("@data\n1,x,2001,a\n2,x,2002,b,{2}\n5,y,?,a\n7,y,1970,?\n")
    sparse = cli("weka.core.Instances merge s.arff t.arff").out
    assert sparse.endswith("@data\n{1 1}\n{0 1.5,1 2}\n{0 ?,1 5,2 y}\n{1 7,2 y}\n")


def test_append_writes_the_second_tables_dates_and_strings_under_the_first_header(cli, tables):
    (tables / "v.arff").write_text("@relation v\n@attribute c date MM/yyyy\n@attribute s string\n@data\n01/1999,z\n")
    assert cli("weka.core.Instances append u.arff v.arff").out.endswith("1970,?\n1999,z\n")


@pytest.mark.parametrize(
    ("changed", "difference"),
    [
        ("string", "Types differ: nominal != string"),
        ("{y,x}", "Labels differ at position 1: x != y"),
        ("{x,y,z}", "Different number of labels: 2 != 3"),
    ],
)
def test_headers_gives_the_first_difference(cli, tables, changed, difference):
    (tables / "v.arff").write_text(PLAIN.replace("{x,y}", changed))
    expected = f"Headers don't match:\nAttributes differ at position 2:\n{difference}\n"
    assert cli("weka.core.Instances headers t.arff v.arff").out == expected


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("append t.arff u.arff", 1, "Names differ: a != c"),
        ("merge t.arff t.arff", 1, "Both tables have columns named a, b"),
        (f"merge t.arff {WEATHER}", 1, "these have 4 and 14"),
        ("randomize x t.arff", 2, "whole number"),
        ("append t.arff", 2, "append FILE FILE"),
        ("append t.arff t.arff --output t.arff", 2, "is an input"),
    ],
)
def test_tables_that_do_not_fit_are_refused(cli, tables, words, code, message):
    outcome = cli(f"weka.core.Instances {words}", code)
    assert message in outcome.err
    assert not outcome.out
