"""Where Weka's meta-learners are wrong, and the ways to give costs."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import from_arff, mixed_table

import wekalike
from wekalike.core.errors import UsageError


def fitted(text, data):
    return wekalike.scheme(text).fit(data)


def numbers(*targets):
    rows = "".join(f"{place},{target}\n" for place, target in enumerate(targets))
    return from_arff(f"@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n{rows}").with_class(1)


def test_additive_regression_does_not_depend_on_the_unit_of_the_class():
    data = mixed_table(nominal_class=False)
    small = data.with_columns({5: (data.header.target, data.targets() * 2.0**-30)})
    expected = fitted("AdditiveRegression", data).predict(data) * 2.0**-30
    assert_allclose(fitted("AdditiveRegression", small).predict(small), expected)


def test_additive_regression_starts_from_the_true_median():
    assert fitted("AdditiveRegression -A", numbers(1, 2, 9)).start == 2


def test_an_empty_bin_does_not_pull_the_prediction_to_zero():
    data = numbers(100, 101, 109, 110)
    assert_allclose(
        fitted("RegressionByDiscretization -W ZeroR", data).predict(data), (100.5 * 3 + 109 * 2 + 110 * 2) / 7
    )


@pytest.mark.parametrize(("text", "count"), [("C 0.1 0.4 4", 4), ("M 2 2 2", 1), ("M 1 4 3 R", 3)])
def test_a_range_reaches_its_upper_bound(text, count):
    data = mixed_table()
    tried = fitted(f'CVParameterSelection -X 2 -P "{text}" -W J48', data).facts(data.header)["search"]["tried"]
    assert len(tried) == count
    assert tried[-1]["settings"] == f"{text[0]}={text.split()[2]}"


def test_an_unclassified_row_counts_as_wrong_when_choosing():
    data, vote = mixed_table().select([2, 4, 5]), "Vote -R PROD -B OneR -B RandomTree"
    predicted = fitted(vote, data).predict(data)
    assert not predicted.any(axis=1).all()
    (error,) = fitted(f'MultiScheme -B "{vote}"', data).errors
    assert error == pytest.approx(1 - predicted[np.arange(len(data)), data.targets().astype(int)].mean())


def test_the_seed_of_logit_boost_reaches_its_members():
    data = mixed_table()
    first, second = (fitted(f"LogitBoost -I 1 -S {seed} -W RandomTree -- -depth 1 -K 1", data) for seed in (1, 2))
    assert first.describe(data.header) != second.describe(data.header)


@pytest.mark.parametrize("source", ["-C other.cost", "-N .", "", '-cost-matrix "[0 1 1; 1 0 1; 0.004 0.004 0]"'])
def test_costs_come_from_text_a_file_or_the_name_of_the_relation(source, workdir):
    for name in ("other", "mixed"):
        (workdir / f"{name}.cost").write_text("3 3\n0 1 1\n1 0 1\n0.004 0.004 0\n")
    data = mixed_table()
    model = fitted(f"CostSensitiveClassifier {source}", data)
    assert_allclose(model.predict(data)[0], (90 * np.array([2, 2, 0.008]) / 4.008 + 1) / 93)
    assert "0.004" in model.describe(data.header)


@pytest.mark.parametrize("matrix", ["[0; 5]", "[0 1; 5 0]", "[0 0 0; 0 0 0; 0 0 0]", "[0 1 1; 1 0 x; 1 1 0]"])
def test_an_unfit_cost_matrix_is_refused(matrix):
    with pytest.raises(UsageError, match="cost"):
        fitted(f'CostSensitiveClassifier -cost-matrix "{matrix}"', mixed_table())


def test_a_row_is_out_of_bag_only_with_its_whole_group():
    data = mixed_table(nominal_class=False)
    twins = replace(data.take(np.arange(180) // 2), groups=np.arange(180) // 2)
    model = fitted("Bagging -O -I 40 -W IBk", twins)
    assert model.out_of_bag["mean_absolute_error"] > 0.3  # a row's twin would predict it exactly


def test_an_input_mapped_model_takes_an_absent_column_as_missing(cli, workdir):
    (workdir / "lacking.csv").write_text("windy,outlook,temperature\nTRUE,sunny,70\n")
    (workdir / "missing.csv").write_text("windy,outlook,temperature,humidity\nTRUE,sunny,70,?\n")
    (workdir / "other.csv").write_text("a,b\n1,2\n")
    cli("classify InputMappedClassifier datasets/weather.numeric.arff -no-cv -d mapped.model -W J48")
    cli("classify J48 datasets/weather.numeric.arff -no-cv -d plain.model")
    mapped = cli("predict mapped.model lacking.csv")
    assert (mapped.out, "humidity" in mapped.err) == (cli("predict plain.model missing.csv").out, True)
    assert "needs the column 'humidity'" in cli("predict plain.model lacking.csv", 1).err
    assert "needs the columns 'outlook', 'temperature'" in cli("predict mapped.model other.csv", 1).err
