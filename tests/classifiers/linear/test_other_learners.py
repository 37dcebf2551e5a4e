"""SimpleLogistic, SimpleLinearRegression, SGD, VotedPerceptron and GaussianProcesses against formulas and peers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import from_arff, mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.scheme import parse_scheme


def table(inputs, targets, labels=()):
    target = Attribute("y", "nominal", labels) if labels else Attribute("y")
    columns = [*((Attribute(f"x{j}"), values) for j, values in enumerate(inputs.T)), (target, targets)]
    return Dataset.from_columns("r", columns).with_class(inputs.shape[1])


def mostly_zeros(rows, width, share):
    random = np.random.default_rng(0)
    inputs = random.integers(1, 5, (rows, width)) * (random.random((rows, width)) < share)
    return inputs.astype(float), inputs @ random.normal(size=width) + random.normal(size=rows)


def test_many_rounds_reach_the_logistic_optimum():
    inputs, scores = mostly_zeros(300, 4, 0.25)
    data = table(inputs / 8, (scores + np.random.default_rng(1).normal(size=300) * 4 > 0) * 1.0, ("a", "b"))
    boosted, newton = (parse_scheme(each).fit(data).predict(data) for each in ("SimpleLogistic -I 2000", "Logistic"))
    assert_allclose(boosted, newton, atol=1e-4)


@pytest.mark.parametrize("scheme", ["SimpleLogistic", "LMT"])
def test_a_model_without_rounds_follows_the_class_shares(scheme):
    data = table(np.ones((9, 1)), np.repeat([0.0, 1], [3, 6]), ("a", "b"))
    assert_allclose(parse_scheme(scheme).fit(data).predict(data)[0], [4 / 11, 7 / 11])


def test_a_line_predicts_the_mean_for_a_missing_value():
    text = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n"
    model = parse_scheme("SimpleLinearRegression").fit(from_arff(text + "1,101\n2,102\n6,106").with_class(1))
    assert_allclose(model.predict(from_arff(text + "?,0\n4,0").with_class(1))[:, 0], [103, 104])


def test_a_line_counts_weights_and_the_rows_that_lack_its_column():
    data = mixed_table(nominal_class=False, missing=0.2).select([2, 0, 1, 5]).with_weights(np.arange(90) % 4 + 0.5)
    facts = parse_scheme("SimpleLinearRegression").fit(data).facts(data.header)
    x, y, weights = data.column(1), data.targets(), data.weights
    known = ~np.isnan(x)
    assert facts["columns"] == ["length"]
    assert_allclose(
        [*facts["coefficients"], facts["intercept"]], np.polyfit(x[known], y[known], 1, w=weights[known] ** 0.5)
    )
    assert facts["if_missing"] == pytest.approx(np.average(y[~known], weights=weights[~known]))


def test_a_lines_statistics_are_wekas(cli):
    assert (
        "Variable     Coefficient     SE of Coef        t-Stat\n"
        "MMAX             0.0118        0.00048       24.57748\n"
        "const          -33.9992        8.00076       -4.2495 \n\n"
        "Degrees of freedom = 207\nR^2 value = 0.74478\nAdjusted R^2 = 0.74354\nF-statistic = 604.05263\n"
    ) in cli("classify SimpleLinearRegression datasets/cpu.arff -additional-stats -no-cv").out


@pytest.mark.parametrize("share", [0.05, 0.6])
@pytest.mark.parametrize("penalty", [0.01, 3000])
def test_descent_follows_its_formula(share, penalty):
    inputs, targets = mostly_zeros(60, 20, share)
    weights, bias = np.zeros(20), 0.0
    for row in np.tile(JavaRandom(1).permutation(60), 3):
        step = 0.01 * (targets[row] - inputs[row] @ weights - bias)
        weights, bias = weights * (1 - 0.01 * penalty / 60) + step * inputs[row], bias + step
    data = table(inputs, targets)
    assert_allclose(
        parse_scheme(f"SGD -F 2 -N -E 3 -R {penalty}").fit(data).predict(data)[:, 0], inputs @ weights + bias
    )


def test_descent_says_what_to_change(cli):
    assert "Use -F squared" in cli("classify SGD datasets/cpu.arff", 1).err
    assert "leave out -N" in cli("classify SGD datasets/cpu.arff -F 2 -N", 1).err


@pytest.mark.parametrize("exponent", [1, 2])
def test_perceptrons_vote_as_their_definition_says(exponent):
    inputs, scores = mostly_zeros(300, 30, 0.1)
    signs, kernel = np.sign(scores), (inputs @ inputs.T + 1) ** exponent
    outputs, votes = np.zeros(300), np.zeros(300)
    for row in np.tile(JavaRandom(1).permutation(300), 2):
        if (outputs[row] >= 0) != (signs[row] > 0):
            outputs += signs[row] * kernel[row]
        votes += np.where(outputs >= 0, 1, -1)
    data = table(inputs, (signs > 0) * 1.0, ("a", "b"))
    for rows in (data, data.as_sparse()):
        predicted = parse_scheme(f"VotedPerceptron -I 2 -E {exponent}").fit(rows).predict(rows)
        assert_allclose(predicted[:, 1], 1 / (1 + np.exp(-votes)))


@pytest.mark.parametrize("kernel", ["PolyKernel", "RBFKernel"])
def test_a_process_inverts_its_covariance(kernel):
    inputs, targets = mostly_zeros(450, 5, 0.7)
    weights = np.arange(450) % 3 + 0.5
    gram = (
        inputs @ inputs.T if kernel == "PolyKernel" else np.exp(-0.01 * ((inputs[:, None] - inputs) ** 2).sum(axis=2))
    )
    roots, mean = np.sqrt(weights), np.average(targets, weights=weights)
    inverse = np.linalg.inv(roots[:, None] * gram * roots + 0.25 * np.eye(450))
    data = table(inputs, targets).with_weights(weights)
    model = parse_scheme(f"GaussianProcesses -N 2 -L 0.5 -K {kernel}").fit(data)
    assert_allclose(
        model.predict(data)[:, 0], mean + gram @ (roots * (inverse @ (roots * (targets - mean)))), atol=1e-6
    )
    shown = [float(line.split("=")[1]) for line in model.describe(data.header).splitlines() if "est Value" in line]
    assert_allclose(shown[:2], [inverse.min(), inverse.max()])


def test_a_process_without_noise_is_refused_when_singular():
    with pytest.raises(DataError, match="Raise the noise"):
        parse_scheme("GaussianProcesses -L 0").fit(mixed_table(nominal_class=False))


@pytest.mark.parametrize("scheme", ["LinearRegression", "SimpleLinearRegression", "M5P", "M5Rules"])
def test_a_dates_coefficient_shows_its_digits(scheme):
    days = np.arange(40.0)
    data = Dataset.from_columns("r", [(Attribute("day", "date"), days * 86_400_000), (Attribute("y"), 2 * days)])
    data = data.with_class(1)
    assert "0.00000002315 * day" in parse_scheme(scheme).fit(data).describe(data.header)
