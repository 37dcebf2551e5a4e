"""Each path of the solver, judged by the conditions for the optimum on a kernel matrix computed here."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from svm_tables import numeric_table

from wekalike.classifiers.svm import dual, gram
from wekalike.classifiers.svm.coordinates import coordinate_descent
from wekalike.classifiers.svm.interior_point import interior_point
from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace
from wekalike.classifiers.svm.libsvm import LibSVM
from wekalike.classifiers.svm.solver import Solver
from wekalike.classifiers.svm.step_loops import raise_two
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.parallel.threads import using_threads

pytestmark = pytest.mark.filterwarnings("error")

LINEAR = KernelFunction("linear")
STEP = Step("", 1)
POSED = {
    "c-svc": lambda values, ones: dual.classification(np.sign(values), ones),
    "nu-svc": lambda values, ones: dual.nu_classification(np.sign(values), ones, 0.7),
    "one-class": lambda values, ones: dual.one_class(ones, 0.3),
    "epsilon-svr": lambda values, ones: dual.regression(values, ones, 0.1),
    "nu-svr": lambda values, ones: dual.nu_regression(values, ones, 0.4),
}


def sample(rows, width, seed=0):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(rows, width))
    return inputs, inputs[:, 0] - inputs[:, 1] + random.normal(size=rows)


def violation(problem, matrix, beta):
    assert ((problem.low <= beta) & (beta <= problem.high)).all()
    assert_allclose(problem.totals(beta), problem.totals(problem.start), atol=1e-8)
    gradient = (matrix @ np.bincount(problem.rows, beta))[problem.rows] + problem.linear
    rises, falls = np.where(beta < problem.high, gradient, np.inf), np.where(beta > problem.low, gradient, -np.inf)
    return max(falls[group].max() - rises[group].min() for group in problem.groups)


def solved_violation(kernel, inputs, values, matrix, cost=1.0):
    problem = dual.classification(np.sign(values), np.full(len(values), cost))
    solution = Solver(kernel, inputs, 0.001, cost).solve(problem, np.arange(len(values)), STEP)
    return violation(problem, matrix, np.bincount(solution.rows, solution.coefficients, len(values)))


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("form", ["linear", "polynomial", "normalized", "sigmoid", "rbf", "puk"])
def test_kernels_follow_their_formulas(form, sparse):
    left, right = sample(300, 4)[0].clip(0), sample(600, 4, seed=1)[0].clip(0)
    inner, distances = 0.3 * left @ right.T + 1, cdist(left, right, "sqeuclidean")
    own = [0.3 * (each**2).sum(axis=1) + 1 for each in (left, right)]
    expected = {
        "linear": left @ right.T,
        "polynomial": inner**2.5,
        "normalized": (inner / np.sqrt(np.outer(*own))) ** 2.5,
        "sigmoid": np.tanh(inner),
        "rbf": np.exp(-0.3 * distances),
        "puk": (1 + 0.3 * distances) ** -2.5,
    }[form]
    left, right = (SparseRows.of(each) if sparse else each for each in (left, right))
    space, factors = KernelSpace(KernelFunction(form, 0.3, 1.0, 2.5), right), np.sin(np.arange(600))
    left, right = space.place(left), space.place(right)
    assert_allclose(space.matrix(left, right), expected, atol=1e-12)
    assert_allclose(space.sums(left, right, factors), expected @ factors, atol=1e-9)
    assert_allclose(space.diagonal(left), space.matrix(left, left).diagonal(), atol=1e-12)


def test_distances_keep_their_digits_beside_a_column_of_timestamps():
    inputs, _ = sample(50, 3)
    inputs[:, 0] = 1.7e12 + 8.64e7 * (np.arange(50) // 10)
    space = KernelSpace(KernelFunction("rbf", 0.5), inputs)
    points = space.place(inputs)
    assert_allclose(space.matrix(points, points), np.exp(-0.5 * cdist(inputs, inputs, "sqeuclidean")), atol=1e-12)


@pytest.mark.parametrize("cost", [1.0, 300.0])
def test_the_tolerance_holds_in_single_and_double_precision(cost):
    inputs, values = sample(2200, 6)
    matrix = np.exp(-0.2 * cdist(inputs, inputs, "sqeuclidean"))
    assert solved_violation(KernelFunction("rbf", 0.2), inputs + 1000, values, matrix, cost) < 0.00105


@pytest.mark.parametrize("kept_rows", [100, 700])
def test_wide_rows_are_solved_with_some_or_all_of_the_matrix_kept(kept_rows, monkeypatch):
    monkeypatch.setattr(gram, "_KEPT_BYTES", 8 * 700 * kept_rows)
    inputs, values = sample(700, 120)
    matrix = np.exp(-0.01 * cdist(inputs, inputs, "sqeuclidean"))
    assert solved_violation(KernelFunction("rbf", 0.01), inputs, values, matrix) < 0.00101


@pytest.mark.parametrize("kernel", [LINEAR, KernelFunction("polynomial", 0.01, 0.0, 2.0)], ids=["linear", "square"])
def test_unscaled_columns_reach_the_optimum(kernel):
    inputs, values = sample(500, 4)
    inputs = inputs * [0.1, 5, 100, 300] + [0, 30, 100, 0]
    matrix = (kernel.scale * inputs @ inputs.T) ** kernel.power
    assert solved_violation(kernel, inputs, values, matrix) < 0.00101


@pytest.mark.parametrize("kind", POSED)
def test_the_interior_point_is_optimal_by_itself(kind):
    inputs, values = sample(1000, 5)
    inputs = inputs * [1, 1, 10, 50, 0.1] + 3
    problem = POSED[kind](values, 1.0 + np.arange(1000) % 2)
    assert violation(problem, inputs @ inputs.T, interior_point(problem, inputs, 0.001, STEP).beta) < 0.001


@pytest.mark.parametrize("kind", POSED)
def test_coordinate_sweeps_solve_the_problem_with_a_free_bias(kind):
    inputs, values = sample(500, 200)
    inputs[:, 2:] = inputs[:, 2:] > 1.5
    problem, points = POSED[kind](values + 0.3, np.ones(500)), KernelSpace(LINEAR, inputs).place(SparseRows.of(inputs))
    assert (
        violation(problem, inputs @ inputs.T, coordinate_descent(problem, points, problem.start, 0.001, STEP)) < 0.005
    )


@pytest.mark.parametrize("svm_type", ["c-svc", "epsilon-svr", "nu-svr"])
@pytest.mark.parametrize(("unit", "origin"), [(1e4, 2e7), (1e10, 1.7e12)])
def test_a_column_of_dates_needs_no_scaling_under_the_linear_kernel(svm_type, unit, origin):
    """The weight of a wide column costs next to nothing, so making it wider still cannot change the outputs."""
    inputs, values = sample(600, 4)
    scheme, outputs = LibSVM(kernel="linear", svm_type=svm_type, nu=0.701, tolerance=1e-5), []
    for cells in (inputs * [1000, 1, 1, 1], inputs * [unit, 1, 1, 1] + [origin, 0, 0, 0]):
        data = numeric_table(cells, values) if "svr" in svm_type else numeric_table(cells, values > 0, 2)
        outputs.append(scheme.fit(data).machines.apply(cells, lambda each: each))
    assert_allclose(*outputs, atol=0.002)


def test_threads_and_batches_change_nothing_on_large_data():
    inputs, values = sample(4500, 8)
    data = numeric_table(inputs, np.digitize(values, [-0.7, 0.7]), 3)
    with using_threads(1):
        alone = LibSVM().fit(data)
    with using_threads(4):
        shared = LibSVM().fit(data)
        together = shared.predict(data)
    assert_array_equal(shared.machines.coefficients, alone.machines.coefficients)
    in_parts = [alone.predict(data.take(slice(start, start + 500))) for start in range(0, 4500, 500)]
    assert_array_equal(np.concatenate(in_parts), together)


def test_powers_of_two_are_numpys_to_single_precision():
    values = np.append(np.linspace(-95, 0, 10_001), np.nan).astype(np.float32)
    expected = np.exp2(values.clip(-90).astype(np.float64))
    raise_two(values, -90)
    np.testing.assert_allclose(values, expected, rtol=2e-7)
