"""The advice for each Weka scheme that wekalike lacks can be followed."""

import pytest

from wekalike.core import registry
from wekalike.core.lacking import LACKING, nearest_to_lacking

COMMANDS = {
    "classifier": "classify {} datasets/weather.numeric.arff -no-cv",
    "clusterer": "cluster {} datasets/weather.numeric.arff",
    "associator": "associate {} datasets/weather.nominal.arff",
    "filter": "filter {} rows.csv",
    "search": "select CfsSubsetEval datasets/iris.arff -s {}",
    "evaluator": "select {} datasets/iris.arff",
    "prediction format": "classify ZeroR datasets/iris.arff -classifications {}",
    "distance": "cluster SimpleKMeans datasets/iris.arff -A {}",
    "neighbour search": "classify IBk datasets/iris.arff -A {}",
    "optimizer": "classify SMOreg datasets/cpu.arff -no-cv -I {}",
}
OWN_COMMANDS = {
    "CostSensitiveClassifier": 'classify {} datasets/weather.numeric.arff -cost-matrix "[0 1; 5 0]"',
    "LinearRegression": "classify {} datasets/cpu.arff -no-cv",
    "SMOreg": "classify {} datasets/cpu.arff -no-cv",
    "SGD --filter StringToWordVector": "classify {} datasets/messages.arff -no-cv",
    "Apriori --filter Discretize": "associate {} datasets/iris.arff",
}


def test_no_listed_scheme_exists():
    assert not [name for names in LACKING.values() for name in names.split() if registry.lookup(name)]


@pytest.mark.parametrize("advice", [each for each in LACKING if " -E " not in each])
def test_the_advice_runs(cli, workdir, advice):
    (workdir / "rows.csv").write_text("x\n1\n2\n3\n")
    command = OWN_COMMANDS.get(advice) or COMMANDS[registry.find(advice.split()[0]).kind]
    assert cli(command.format(advice)).out


@pytest.mark.parametrize(
    ("lacking", "column", "rows"),
    [
        ("ReplaceMissingWithUserConstant", "4 ? 6", "4,4 ?,0 6,6"),
        ("OrdinalToNumeric", "high low medium low", "high,3 low,1 medium,2 low,1"),
        ("NumericCleaner", "-5 50 500", "0 50 100"),
    ],
)
def test_an_advised_expression_does_the_job_of_the_filter(cli, workdir, lacking, column, rows):
    (workdir / "rows.csv").write_text("\n".join(["x", *column.split()]))
    assert cli(f"filter {nearest_to_lacking(lacking)} rows.csv").out.partition("@data")[2].split() == rows.split()
