"""What users see of LibSVM, SMO and SMOreg."""

import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from svm_tables import numeric_table
from tables import mixed_table
from test_every_scheme import AWKWARD

from wekalike.classifiers.svm.coupling_loops import couple_by_least_squares, couple_by_likelihood
from wekalike.classifiers.svm.libsvm import LibSVM
from wekalike.classifiers.svm.machines import class_pairs
from wekalike.classifiers.svm.sigmoid import fit_sigmoid
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DamagedModel, DataError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.core.schemes.trained import train
from wekalike.formats.models.model_file import load_model, save_model


def test_the_model_of_two_points_is_the_line_between_them():
    data = numeric_table(np.array([[9.0], [3.0], [1.0], [0.0]]), np.array([np.nan, 0, 1, 1]), 2)
    model = LibSVM(kernel="linear").fit(data)
    (machine,) = model.facts(data.header)["machines"]
    assert (machine["weights"], machine["rho"], machine["objective"]) == ([1], 2, -0.5)
    assert (machine["support_rows"].tolist(), machine["coefficients"].tolist()) == ([2, 3], [0.5, -0.5])
    assert " ".join(model.describe(data.header).split()).endswith(
        "c0 (+) against c1 (-) Iterations 1 Objective -0.5 Rho 2 Support vectors 2 Bounded support vectors 0 "
        "Weights 1 * x0 Total support vectors: 2"
    )


def test_gamma_counts_the_class_column_and_no_trailing_zeros():
    data = numeric_table(np.array([[1.0, 2, 0], [2, 1, 0]]), np.arange(2), 2)
    assert LibSVM().fit(data).machines.kernel.scale == 1 / 2
    assert LibSVM().fit(data.select([3, 0, 1, 2])).machines.kernel.scale == 1 / 3


def test_a_weak_unscaled_model_is_told_about_scaling(cli):
    assert "-Z" in cli("classify LibSVM datasets/diabetes.arff -x 2").err
    assert cli("classify datasets/diabetes.arff -x 2 -Z").err == ""


@pytest.mark.parametrize("scheme", ["LibSVM -B", "SMO -M", "SMO"])
def test_a_class_without_rows_gets_no_probability_and_takes_none_away(scheme):
    data = mixed_table()
    data = data.take(data.targets() != 1)
    predicted = parse_scheme(scheme).fit(data).predict(data)
    assert not predicted[:, 1].any()
    assert_array_equal(predicted.argmax(axis=1), data.targets())


def test_one_class_leaves_outliers_unclassified_or_gives_them_the_other_label():
    inputs = np.random.default_rng(0).normal(size=(220, 2))
    inputs[200:] += 10
    alone = numeric_table(inputs, np.zeros(220), 1)
    inside = parse_scheme("LibSVM -S 2 -N 0.1").fit(alone.take(slice(200))).predict(alone)
    assert inside[:200].mean() == pytest.approx(0.9, abs=0.03)
    assert not inside[200:].any()
    labelled = numeric_table(inputs, np.arange(220) < 200, 2)
    predicted = parse_scheme("LibSVM -S 2 -N 0.1 --normal-label c1").fit(labelled).predict(labelled)
    assert_array_equal(predicted, np.hstack([1 - inside, inside]))


@pytest.mark.parametrize("scheme", ["LibSVM -S 3 -Z", "LibSVM -S 4 -Z", "SMOreg", "SMOreg -N 1"])
def test_a_scaled_class_is_mapped_back(scheme):
    data = mixed_table(nominal_class=False)
    moved = data.with_columns({5: (data.header.target, 1024 * data.targets() + 4096)})
    predicted = parse_scheme(scheme).fit(data).predict(data)
    assert_allclose((parse_scheme(scheme).fit(moved).predict(moved) - 4096) / 1024, predicted, atol=0.03)


def test_the_sigmoid_is_a_logistic_regression_on_softened_targets():
    random = np.random.default_rng(0)
    signs = np.repeat([1.0, -1.0], [30, 50])
    outputs, targets = signs + random.normal(size=80), np.where(signs > 0, 31 / 32, 1 / 52)
    peer = LogisticRegression(C=1e12, tol=1e-10)
    peer.fit(np.tile(outputs, 2)[:, None], np.repeat([0, 1], 80), np.concatenate([targets, 1 - targets]))
    assert_allclose(fit_sigmoid(outputs, signs, np.ones(80)), [peer.coef_[0, 0], peer.intercept_[0]], atol=1e-4)


def test_coupling_recovers_the_probabilities_behind_consistent_pairs():
    shares, pairs = np.random.default_rng(0).dirichlet([3] * 4, size=20), class_pairs(4)
    first_wins = np.ascontiguousarray(shares[:, pairs[:, 0]] / shares[:, pairs].sum(axis=2))
    assert_allclose(couple_by_least_squares(first_wins, 4), shares, atol=0.005)
    assert_allclose(couple_by_likelihood(first_wins, np.arange(1.0, 5)), shares, atol=0.02)


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [
        ("LibSVM datasets/cpu.arff", 1, "-S 3"),
        ("datasets/iris.arff -S 3", 1, "-S 0"),
        ("datasets/glass.arff -S 1", 1, "-N 0.19 or less"),
        ("datasets/labor.arff -V", 1, "Remove -V"),
        ("datasets/iris.arff -S 2 -B", 2, "Remove -B"),
        ("datasets/iris.arff -S 2 --normal-label setosa", 2, "Iris-setosa"),
        ('datasets/iris.arff -W "1 2 3 4"', 2, "one for each class"),
        ('datasets/iris.arff -W "1 x"', 2, "numbers above 0"),
        ("datasets/cpu.arff -S 3 -K 1 -no-cv", 1, "rounding would decide"),
        ("datasets/diabetes.arff -K 1 -D 200", 1, "lower the exponent"),
        ('SMO datasets/iris.arff -N 1 -K "PolyKernel -E 0.5"', 1, "root of a negative"),
        ("SMO datasets/iris.arff -M -V 1", 2, "at least 2"),
    ],
)
def test_refusals_say_what_to_do(cli, options, code, advice):
    assert advice in cli(f"classify {options}", code).err


def test_a_solver_that_stops_short_says_so(cli):
    assert "stopped short" in cli("classify datasets/cpu.arff -S 3 -K 1 -D 2 -no-cv").err


def test_the_explorers_line_runs(cli):
    line = "-S 0 -K 2 -D 3 -G 0.0 -R 0.0 -N 0.5 -M 40.0 -C 1.0 -E 0.001 -P 0.1 -model . -seed 1"
    outcome = cli(f"weka.classifiers.functions.LibSVM {line} -t datasets/iris.arff --format json")
    assert outcome.err == ""
    assert len(json.loads(outcome.out)["model"]["machines"]) == 3


@pytest.mark.parametrize(
    "scheme", ["LibSVM -B -Z", "LibSVM -S 2 --normal-label b", "LibSVM -S 4 -K 0", "SMO -M -K Puk", "SMOreg -K Puk"]
)
def test_every_kind_of_model_is_saved_and_checked(scheme, tmp_path):
    scheme = parse_scheme(scheme)
    data = mixed_table(nominal_class=scheme.accepts().nominal_class)
    trained = train(scheme, data)
    save_model(trained, str(tmp_path / "m.model"))
    loaded = load_model(str(tmp_path / "m.model"))
    assert loaded.describe() == trained.describe()
    assert_array_equal(loaded.model.predict(data), trained.model.predict(data))
    machines = loaded.model.machines
    for name in ("vectors", "group_starts", "coefficients", "training_rows", "rho", "bounded"):
        with pytest.raises(DamagedModel):
            replace(loaded.model, machines=replace(machines, **{name: getattr(machines, name)[1:]})).check(data.header)


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice", "error::RuntimeWarning")
@pytest.mark.parametrize(
    "scheme",
    [
        *(f"LibSVM {options}" for options in ("-B", "-K 0 -B", "-K 1", "-K 3", "-S 1 -B", "-S 2", "-S 2 -N 1 -K 0")),
        *(f"LibSVM {options}" for options in ("-S 3 -Z", "-S 3 -K 0", "-S 4 -K 0", "-S 4 -N 1", "-J -Z")),
        *("SMO -M -V 5", "SMO -N 2", "SMO -N 1 -K Puk", "SMO -K NormalizedPolyKernel", "SMOreg -N 2 -K Puk"),
    ],
)
@pytest.mark.parametrize("sparse", [False, True])
def test_awkward_data_gets_finite_answers_under_every_option(scheme, sparse):
    scheme = parse_scheme(scheme)
    for name, change in AWKWARD.items():
        data = change(mixed_table(rows=30, nominal_class=scheme.accepts().nominal_class))
        data = replace(data, cells=SparseRows.of(data.cells)) if sparse else data
        try:
            model = scheme.fit(data)
        except DataError:
            assert name in ("no rows", "huge")
            continue
        model.check(data.header)
        assert np.isfinite(model.predict(data)).all(), name
        assert "nan" not in model.describe(data.header).lower(), name


def many_label_table(row_count, distinct, number_scale):
    """Two columns of 300 labels and a number. Rows repeat if `distinct` is less than their count."""
    random = np.random.default_rng(3)
    cells = np.column_stack([random.integers(300, size=(distinct, 2)), number_scale + random.random(distinct)])
    cells = cells[np.arange(row_count) % distinct]
    classes = (cells[:, 0] + (random.random(row_count) < 0.1)) % 2
    labels = tuple(f"v{i}" for i in range(300))
    attributes = Attribute("a", "nominal", labels), Attribute("b", "nominal", labels), Attribute("x")
    data = Dataset.from_columns(
        "labels", [*zip(attributes, cells.T, strict=True), (Attribute("y", "nominal", ("c0", "c1")), classes)]
    )
    return data.with_class(3), np.column_stack([*np.eye(300)[cells[:, :2].T.astype(int)], cells[:, 2]]), classes


@pytest.mark.parametrize(("distinct", "number_scale"), [(800, 0), (200, 0), (200, 1e9)])
def test_many_labels_give_the_machine_of_their_indicators(distinct, number_scale):
    data, indicators, classes = many_label_table(800, distinct, number_scale)
    scheme = LibSVM(gamma=0.3, tolerance=1e-7)
    machines, expected = scheme.fit(data).machines, scheme.fit(numeric_table(indicators, classes, 2)).machines
    assert isinstance(machines.vectors, SparseRows) == (number_scale == 0)
    assert_allclose([machines.objectives, machines.rho], [expected.objectives, expected.rho], atol=1e-5)


def test_smo_lists_every_indicator_of_a_support_vector():
    data = many_label_table(20, 20, 0)[0]
    text = parse_scheme("SMO -K RBFKernel").fit(data).describe(data.header)
    assert {len(line.split("<")[1].split(">")[0].split()) for line in text.splitlines() if "* X]" in line} == {601}
