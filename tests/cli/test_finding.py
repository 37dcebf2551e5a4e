"""Finding a scheme with `wekalike schemes`, and an option with -h."""

import json
import re

import pytest

from wekalike.cli.commands import COMMANDS, load_command
from wekalike.cli.help import COMMON_OPTIONS, common_options
from wekalike.core import registry
from wekalike.core.options.parser import Collector


@pytest.fixture
def listed(cli):
    return lambda words: {row["name"] for row in json.loads(cli(f"schemes {words} --format json").out)["schemes"]}


def test_every_classifier_and_filter_has_a_family(cli):
    rows = json.loads(cli("schemes --format json").out)["schemes"]
    assert len(rows) == len(registry.entries())
    assert all(row["family"] for row in rows if row["kind"] in ("classifier", "filter"))
    assert re.search(r"-- Decision trees --\n(\w.*\n)*J48 ", cli("schemes").out)


@pytest.mark.parametrize("words", ["associator", "--kind associator", "Associators", "associate", "market basket"])
def test_a_kind_lists_its_schemes(listed, words):
    assert listed(words) == {"Apriori", "FPGrowth"}


@pytest.mark.parametrize(
    ("words", "found", "absent"),
    [
        ("trees", "J48", "Logistic"),
        ("C4.5", "PART", "RandomForest"),
        ("kNN", "IBk", "J48"),
        ("'k-nearest neighbors'", "IBk", "J48"),
        ("k-means", "SimpleKMeans", "EM"),
        ("svm", "SMO", "J48"),
        ("imputation", "ReplaceMissingValues", "Normalize"),
        ("feature selection", "InfoGainAttributeEval", "J48"),
        ("clusterer tree", "Cobweb", "J48"),
        ("weka.classifiers.trees.J48", "J48", "REPTree"),
        ("datasets/iris.arff", "J48", "LinearRegression"),
        ("datasets/iris.arff", "SimpleKMeans", "Theta"),
        ("datasets/iris.arff", "Logistic", "VotedPerceptron"),
        ("datasets/iris.arff", "Auto", "NaiveBayesMultinomialText"),
        ("datasets/iris.arff --target petalwidth", "LinearRegression", "J48"),
        ("datasets/cpu.arff tree", "M5P", "J48"),
        ("datasets/messages.arff", "NaiveBayesMultinomialText", "J48"),
        ("datasets/messages.arff", "Auto", "SimpleKMeans"),
        ("datasets/sales.csv", "Theta", "Normalize"),
        ("filter datasets/cpu.arff", "Normalize", "SMOTE"),
    ],
)
def test_words_and_tables_narrow_the_list(listed, words, found, absent):
    names = listed(words)
    assert found in names
    assert absent not in names


def test_a_folder_does_not_hide_a_search_word(listed, workdir):
    (workdir / "trees").mkdir()
    assert "J48" in listed("trees")


def test_a_table_without_a_class_gets_the_schemes_that_need_none(cli, workdir):
    (workdir / "t.csv").write_text("x,id\n" + "".join(f"{row % 7},{row}\n" for row in range(1, 60)))
    outcome = cli("schemes t.csv")
    assert "SimpleKMeans" in outcome.out
    assert "ZeroR" not in outcome.out
    assert "Schemes that need a class are left out" in outcome.err


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("clasifier", 2, "Did you mean classifier?"),
        ("zzzz", 2, "No scheme matches 'zzzz'"),
        ("absent.csv", 1, "absent.csv"),
        ("datasets/iris.arff datasets/cpu.arff", 2, "one table at a time"),
        ("-c class", 2, "need a table"),
    ],
)
def test_mistakes_are_explained(cli, words, code, message):
    assert message in cli(f"schemes {words}", code).err


@pytest.mark.parametrize("name", COMMANDS)
def test_help_opens_with_the_common_options_and_still_has_every_option(cli, name):
    command, text = load_command(name), cli(f"{name} -h").out
    assert [option.long for option in common_options(command, with_default_scheme=True)] == list(COMMON_OPTIONS[name])
    assert re.search(r"(?m)^\S.*:\n  \S", text)[0].startswith("Common options:")
    assert {option.long for option, _ in Collector(command).options()} <= set(re.findall(r"--[\w-]+", text))


@pytest.mark.parametrize(
    "command",
    [
        "classify ZeroR datasets/iris.arff -p 0 {} sepalwidth",
        "cluster datasets/iris.arff -p 0 {}=class",
        "describe datasets/vote.arff {} 1",
        "associate datasets/weather.nominal.arff -A --format csv {} outlook",
        "filter Normalize datasets/iris.arff {} sepalwidth",
        "forecast Naive datasets/cpu.arff --format csv {} 1",
    ],
)
def test_target_and_class_are_one_option(cli, command):
    assert cli(command.format("--target")).out == cli(command.format("--class")).out
