"""SMO: Weka's own support vector classifier."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from wekalike.classifiers.svm import dual
from wekalike.classifiers.svm.kernel_scheme import KernelScheme, prepare_scaled
from wekalike.classifiers.svm.machines import Machines
from wekalike.classifiers.svm.one_against_one import rows_of_pairs, train_pairs
from wekalike.classifiers.svm.smo_model import SMOModel, calibration_header
from wekalike.classifiers.svm.solver import Solution, Solver
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.scheme import Scheme, nested
from wekalike.evaluation.folds import cross_validation_folds


class SMO(KernelScheme):
    """A support vector classifier that scales its columns, and is linear unless given another kernel.

    Without -M, the probabilities that it gives are only each class's share of the votes.
    """

    example = "wekalike classify SMO datasets/iris.arff -C 10"

    tolerance: float = real("-L", 0.001, "The tolerance at which the solver stops.", above=0)
    probabilities: bool = flag("-M", "Estimate class probabilities, by fitting the calibrator to each machine.")
    calibration_folds: int = integer("-V", -1, "With -M, calibrate on this many folds, or -1 for none.", low=-1)
    seed: int = integer("-W", 1, "Seed of the order of the rows, and of those folds.")
    calibrator: Classifier = nested("-calibrator", "Logistic", "The classifier that -M fits.", "classifier")

    def check(self) -> None:
        if self.calibration_folds == 1:
            raise UsageError("-V needs at least 2 folds. Use -1 for none.")

    def parts(self) -> Iterator[Scheme]:
        """The calibrator sees only outputs, so its options and advice have no bearing on the data."""
        yield from (self, self.kernel)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> SMOModel:
        prepared = prepare_scaled(data, self.scaling)
        labels, weights = prepared.data.targets().astype(np.int64), prepared.data.weights
        sizes = np.bincount(labels, minlength=data.header.output_count)
        classes, groups = np.flatnonzero(sizes), np.cumsum(sizes > 0)[labels] - 1
        solver = Solver(self.kernel.function(), prepared.rows, self.tolerance, self.cost * weights.max())
        pair_rows = self._shuffled(rows_of_pairs(groups), sizes)

        def train_pair(pair: int, step: Step) -> tuple[Solution, ClassifierModel | None]:
            rows = pair_rows[pair]
            first, second = labels[rows].min(), labels[rows].max()
            signs = np.where(labels[rows] == second, 1.0, -1.0)
            solution = self._separate(solver, rows, signs, weights, step)
            if not self.probabilities:
                return solution, None
            cells = np.stack([solver.outputs(solution, rows), signs > 0], axis=1)
            outputs = Dataset(calibration_header(data.header, first, second), cells, weights[rows])
            if self.calibration_folds > 0:
                if prepared.data.groups is not None:
                    outputs = replace(outputs, groups=prepared.data.groups[rows])
                outputs = self._held_out_outputs(solver, rows, outputs, weights, step)
            return solution, self.calibrator.fit(outputs)

        results = train_pairs(pair_rows, train_pair)
        solutions = [solution for solution, _ in results]
        return SMOModel(
            prepared.filters,
            Machines.of(solver, solutions, groups, prepared.row_numbers),
            self.kernel,
            self.scaling,
            classes,
            np.bincount(groups, weights).astype(np.float64),
            prepared.row_numbers[np.concatenate([groups[:0], *(solution.rows for solution in solutions)])],
            tuple(calibrator for _, calibrator in results if calibrator),
            not data.is_sparse,
        )

    def _shuffled(self, pair_rows: list[Ints], sizes: Ints) -> list[Ints]:
        """One generator runs through the pairs of declared classes, those without rows too."""
        random = JavaRandom(self.seed)
        orders = []
        for first, second in combinations(sizes.tolist(), 2):
            if first or second:
                order = random.permutation(first + second)
                orders += [order] if first and second else []
        return [rows[order] for rows, order in zip(pair_rows, orders, strict=True)]

    def _separate(self, solver: Solver, rows: Ints, signs: Floats, weights: Floats, step: Step) -> Solution:
        return solver.solve(dual.classification(signs, self.cost * weights[rows]), rows, step)

    def _held_out_outputs(self, solver: Solver, rows: Ints, outputs: Dataset, weights: Floats, step: Step) -> Dataset:
        """`outputs`, with each one from a machine that did not see its row."""
        cells = outputs.matrix().copy()
        folds = cross_validation_folds(outputs, min(self.calibration_folds, len(rows)), JavaRandom(self.seed))
        for fold in range(len(folds)):
            kept, held = folds[fold]
            signs = 2 * cells[kept, 1] - 1
            if signs.min() == signs.max():
                cells[held, 0] = signs[0]
            else:
                cells[held, 0] = solver.outputs(self._separate(solver, rows[kept], signs, weights, step), rows[held])
        return replace(outputs, cells=cells)
