"""LibSVM: its options, and how each of its five types is trained."""

from __future__ import annotations

import math
import os
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from wekalike.classifiers.decisions.values import numbers_in
from wekalike.classifiers.svm import dual
from wekalike.classifiers.svm.kernel_space import Form, KernelFunction
from wekalike.classifiers.svm.libsvm_models import LibSVMClassifier, LibSVMOneClass, LibSVMRegressor
from wekalike.classifiers.svm.machines import Machines
from wekalike.classifiers.svm.one_against_one import rows_of_pairs, train_pairs
from wekalike.classifiers.svm.preparation import Prepared, prepare, scaled_targets
from wekalike.classifiers.svm.sigmoid import fit_sigmoid
from wekalike.classifiers.svm.solver import Solution, Solver
from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError, excerpt, listing, suggestion
from wekalike.core.monitor import Step, notice
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, flag, integer, real, text
from wekalike.core.schemes.contract import Accepts, Classifier, Filter
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.evaluation.groups import deal_groups, group_count
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues
from wekalike.filters.columns.scaling import Normalize

_TYPES = {"c-svc": "0", "nu-svc": "1", "one-class": "2", "epsilon-svr": "3", "nu-svr": "4"}
_KERNELS = {"linear": "0", "polynomial": "1", "rbf": "2", "sigmoid": "3"}
_PROBABILITY_FOLDS = 5


class LibSVM(Classifier):
    """Support vector machines for classes, numbers and outliers.

    Columns are not scaled unless you give -Z, and most data needs it. A numeric class needs -S 3 or -S 4.
    """

    example = "wekalike classify LibSVM datasets/diabetes.arff -Z -C 10"
    keeps_unlabelled = True  # so that support vectors keep their row numbers
    ignored: ClassVar = {**HOUSEKEEPING, "-M": 1, "-H": 0}

    svm_type: str = choice("-S", "c-svc", "The kind of machine.", _TYPES)
    kernel: Form = choice("-K", "rbf", "The kernel.", _KERNELS)
    degree: int = integer("-D", 3, "Degree of the polynomial kernel.", low=0, high=1000)
    gamma: float = real("-G", 0.0, "Factor on products or squared distances. 0 means 1 / columns.", low=0, high=1e100)
    coef0: float = real("-R", 0.0, "Constant added in the polynomial and sigmoid kernels.")
    nu: float = real("-N", 0.5, "For the nu types and one-class, the least share of support vectors.", above=0, high=1)
    cost: float = real(
        "-C", 1.0, "Cost of a training error. Higher values fit the training rows more closely.", above=0, high=1e100
    )
    tolerance: float = real("-E", 0.001, "The tolerance at which the solver stops.", above=0)
    epsilon: float = real("-P", 0.1, "For epsilon-SVR, errors below this cost nothing.", low=0, high=1e100)
    normalize: bool = flag("-Z", "Scale numeric columns, and a numeric class, to the range 0 to 1.")
    labels_as_numbers: bool = flag("-J", "Use the position of a label as a number, not a column for each label.")
    refuse_missing: bool = flag("-V", "Refuse training rows with missing values. Otherwise they get the mean or mode.")
    class_weights: str | None = text(
        "-W",
        None,
        'Factors on the cost for the classes in declared order, such as "1 3".',
        metavar="NUMBERS",
        allowed='numbers above 0, such as "1 3"',
        accept=lambda words: all(0 < factor < 1e100 for factor in numbers_in(words)),
    )
    probabilities: bool = flag("-B", "Estimate class probabilities. This takes about five times as long.")
    seed: int = integer("-seed", 1, "Seed of the folds that -B uses.")
    normal_label: str | None = text(
        "", None, "For one-class, the class to learn. The commonest unless given.", metavar="LABEL"
    )
    libsvm_file: str | None = text(
        "-model", None, "Accepted so that Weka commands run. Use -d to save the model.", metavar="PATH"
    )

    def check(self) -> None:
        if self.probabilities and self.svm_type == "one-class":
            raise UsageError("A one-class machine gives no probabilities. Remove -B.")
        if self.normal_label is not None and self.svm_type != "one-class":
            raise UsageError("--normal-label applies to a one-class machine. Add -S 2.")

    def accepts(self) -> Accepts:
        regresses = self.svm_type.endswith("svr")
        return Accepts(nominal_class=not regresses, numeric_class=regresses)

    def check_data(self, data: Dataset) -> None:
        target = data.header.target
        if target.is_numeric and not self.accepts().numeric_class:
            raise DataError(
                f"The class '{target.name}' is numeric, and LibSVM's {self.svm_type} needs labels. To predict "
                "the number, add -S 3 -Z. Otherwise name another column with -c, or read it as labels with --nominal."
            )
        if target.is_nominal and not self.accepts().nominal_class:
            raise DataError(
                f"The class '{target.name}' holds labels, and LibSVM's {self.svm_type} needs a number. "
                "Use -S 0, or name another column with -c."
            )
        if self.refuse_missing and np.isnan(data.labelled().stored_values()).any():
            raise DataError("A kernel cannot use missing values. Remove -V to fill them in with the mean or mode.")

    def advice_when_weak(self) -> str:
        if not self.normalize:
            return "LibSVM does not scale the columns unless you add -Z."
        return 'Try other costs and gammas, as with --grid "C=1,10,100" --grid "G=0.1,1,10".'

    def with_class_weights(self, factors: str) -> Self | None:
        return None if self.class_weights else replace(self, class_weights=factors)

    def train(self, data: Dataset) -> ClassifierModel:
        if self.libsvm_file and not os.path.isdir(self.libsvm_file):
            notice("-model writes no file in libsvm's format. Save the model with -d.")
        if self.svm_type == "one-class":
            return self._train_one_class(data)
        prepared = prepare(data, self._filters())
        return self._train_regressor(prepared) if data.header.target.is_numeric else self._train_classifier(prepared)

    def _filters(self) -> list[Filter]:
        steps = [
            (ReplaceMissingValues, True),
            (Normalize, self.normalize),
            (NominalToBinary, not self.labels_as_numbers),
        ]
        return [step() for step, wanted in steps if wanted]

    def _solver(self, prepared: Prepared, bounds: Floats) -> Solver:
        kernel = KernelFunction("linear")
        if self.kernel != "linear":
            kernel = KernelFunction(self.kernel, self.gamma or _default_gamma(prepared))
        if self.kernel in ("polynomial", "sigmoid"):
            kernel = replace(kernel, shift=self.coef0, power=float(self.degree))
        return Solver(kernel, prepared.rows, self.tolerance, bounds.max())

    def _train_classifier(self, prepared: Prepared) -> LibSVMClassifier:
        data = prepared.data
        labels = data.targets().astype(np.int64)
        classes, groups = _by_first_appearance(labels, data.header.output_count)
        bounds = data.weights * self._class_factors(data)[labels] * (self.cost if self.svm_type == "c-svc" else 1)
        if self.svm_type == "nu-svc":
            self._require_feasible_nu(np.bincount(groups, bounds).astype(np.float64))
        solver, pair_rows = self._solver(prepared, bounds), rows_of_pairs(groups)
        random = JavaRandom(self.seed)
        shuffles = [_forward_shuffle(len(rows), random) for rows in pair_rows if self.probabilities]

        def train_pair(pair: int, step: Step) -> tuple[Solution, Floats]:
            rows = pair_rows[pair]
            signs = np.where(groups[rows] == groups[rows[0]], 1.0, -1.0)
            solution = self._separate(solver, rows, signs, bounds, step)
            if not self.probabilities:
                return solution, np.zeros(0)
            rows, signs = rows[shuffles[pair]], signs[shuffles[pair]]
            folds = self._probability_folds(signs, None if data.groups is None else data.groups[rows])
            outputs = self._held_out_outputs(solver, rows, signs, folds, bounds, step)
            return solution, fit_sigmoid(outputs, signs, data.weights[rows])

        results = train_pairs(pair_rows, train_pair)
        machines = Machines.of(solver, [solution for solution, _ in results], groups, prepared.row_numbers)
        sigmoids = np.array([line for _, line in results]).reshape(-1, 2)
        return LibSVMClassifier(prepared.filters, machines, self.svm_type == "nu-svc", classes, sigmoids)

    def _class_factors(self, data: Dataset) -> Floats:
        factors, labels = numbers_in(self.class_weights or ""), data.header.target.labels
        if len(factors) > len(labels):
            raise UsageError(f"-W has {len(factors)} factors. Give at most one for each class: {listing(labels)}.")
        return np.array(factors + [1.0] * (len(labels) - len(factors)))

    def _require_feasible_nu(self, class_weights: Floats) -> None:
        most = 2 * class_weights.min() / (class_weights.min() + class_weights.max())
        if self.nu > most * (1 + 1e-12):
            advice = f"Use -N {short(math.floor(most * 900) / 1000, 3)} or less, or" if most > 0.002 else "Use"
            raise DataError(f"-N {self.nu:g} is too high for classes of such unequal size. {advice} -S 0.")

    def _separate(self, solver: Solver, rows: Ints, signs: Floats, bounds: Floats, step: Step) -> Solution:
        if self.svm_type == "c-svc":
            return solver.solve(dual.classification(signs, bounds[rows]), rows, step)
        solution = solver.solve(dual.nu_classification(signs, bounds[rows], self.nu), rows, step)
        margin = (solution.levels[0] - solution.levels[1]) / 2
        if margin < self.tolerance:
            notice("nu is so low that two classes have no margin between them, so the model may be poor. Raise -N.")
        return solution.scaled(1 / margin) if margin > 1e-12 else solution

    def _probability_folds(self, signs: Floats, groups: Ints | None) -> Ints:
        """The fold of each shuffled row: libsvm's consecutive slices, unless there are groups to keep whole."""
        if groups is not None and (count := group_count(groups)) > 1:
            return deal_groups(groups, (signs + 1) / 2, min(count, _PROBABILITY_FOLDS), JavaRandom(self.seed))
        edges = np.arange(_PROBABILITY_FOLDS + 1) * len(signs) // _PROBABILITY_FOLDS
        return np.repeat(np.arange(_PROBABILITY_FOLDS), np.diff(edges))

    def _held_out_outputs(
        self, solver: Solver, rows: Ints, signs: Floats, folds: Ints, bounds: Floats, step: Step
    ) -> Floats:
        outputs = np.zeros(len(rows))
        for fold in np.flatnonzero(np.bincount(folds)):
            held = folds == fold
            kept_rows, kept_signs = rows[~held], signs[~held]
            if kept_signs.min() == kept_signs.max():
                outputs[held] = kept_signs[0]
            else:
                outputs[held] = solver.outputs(self._separate(solver, kept_rows, kept_signs, bounds, step), rows[held])
        return outputs

    def _train_regressor(self, prepared: Prepared) -> LibSVMRegressor:
        if self.probabilities or self.class_weights:
            notice("-B and -W apply to classes, and change nothing when a number is predicted.")
        targets, origin, unit = scaled_targets(prepared.data, Normalize() if self.normalize else None)
        bounds, by_nu = self.cost * prepared.data.weights, self.svm_type == "nu-svr"
        problem = (
            dual.nu_regression(targets, bounds, self.nu) if by_nu else dual.regression(targets, bounds, self.epsilon)
        )
        machines, solution = Machines.single(self._solver(prepared, bounds), problem, prepared.row_numbers)
        epsilon = (solution.levels[1] - solution.levels[0]) / 2 if by_nu else self.epsilon
        return LibSVMRegressor(prepared.filters, machines, origin, unit, by_nu, epsilon)

    def _train_one_class(self, data: Dataset) -> LibSVMOneClass:
        normal = self._normal_class(data)
        prepared = prepare(data.with_weights(data.weights * (data.targets() == normal)), self._filters())
        weights = prepared.data.weights
        solver = self._solver(prepared, weights)
        machines, _ = Machines.single(solver, dual.one_class(weights, self.nu), prepared.row_numbers)
        return LibSVMOneClass(prepared.filters, machines, normal)

    def _normal_class(self, data: Dataset) -> int:
        labels = data.header.target.labels
        if self.normal_label is None:
            normal = int(data.class_weights().argmax())
            if len(labels) > 1:
                notice(
                    f"The one-class machine learns only from the commonest class, '{excerpt(labels[normal])}'. "
                    "Name the class with --normal-label."
                )
            return normal
        if self.normal_label not in labels:
            hint = suggestion(self.normal_label, labels) or f" The classes are {listing(labels)}."
            raise UsageError(f"There is no class '{excerpt(self.normal_label)}'.{hint}")
        return labels.index(self.normal_label)


def _default_gamma(prepared: Prepared) -> float:
    """1 / the number of the last column that is not all zeros. As in Weka, the class column counts."""
    rows = prepared.rows
    used = rows.columns[rows.values != 0] if isinstance(rows, SparseRows) else np.flatnonzero(rows.any(axis=0))
    last = int(used.max(initial=0))
    return 1 / (last + 1 + (prepared.data.header.target_index <= last))


def _by_first_appearance(labels: Ints, label_count: int) -> tuple[Ints, Ints]:
    """The labels that occur, in the order that breaks ties in the vote, and each row's place among them."""
    first_rows = np.full(label_count, len(labels))
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    order = np.argsort(first_rows)
    return order[: np.count_nonzero(first_rows < len(labels))], np.argsort(order)[labels]


def _forward_shuffle(count: int, random: JavaRandom) -> Ints:
    """libsvm fills the places from the front, where Weka's own shuffle starts at the back."""
    order = list(range(count))
    for place in range(count):
        other = place + random.below(count - place)
        order[place], order[other] = order[other], order[place]
    return np.array(order, np.int64)
