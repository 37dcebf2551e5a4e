"""Supervised filters whose class was read as text."""

import pytest

WEATHER = "datasets/weather.numeric.arff"


@pytest.mark.parametrize(
    "name", ["AttributeSelection", "supervised.Discretize", "supervised.NominalToBinary", "TargetEncoding", "SMOTE"]
)
def test_a_named_class_of_text_counts_as_labels(cli, name):
    cli(f"convert {WEATHER} w.csv")
    line = f"filter {name} w.csv -c play --to csv"
    assert cli(f"{line} --string play").out == cli(line).out


@pytest.mark.parametrize("scheme", ["AttributeSelection", "MultiFilter -F ClassAssigner -F supervised.Discretize"])
def test_text_that_becomes_the_class_only_by_its_place_is_refused(cli, scheme):
    assert "'play' is text. Name the class with -c" in cli(f"filter {scheme} {WEATHER} --string play", 1).err
