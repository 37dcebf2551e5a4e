"""Trained machines that share a kernel and their support vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from wekalike.classifiers.svm.dual import Dual
from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace, Points
from wekalike.classifiers.svm.solver import Solution, Solver
from wekalike.core.frozen import kept_with
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, as_dense, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import ClassifierModel, Record, require, require_indices, require_shape
from wekalike.filters.chain import Chain

_BLOCK_ROWS = 2048
_FEW_ROWS = 16
_BLOCK_OUTPUTS = 2**20
_LEAST_VALUES_FOR_SINGLE = 2**22
_MOST_MACHINES_FOR_SINGLE = 100  # with more, nearly every row has some output in doubt


def class_pairs(count: int) -> Ints:
    """The two sides of each machine, in the machines' order."""
    return np.array(list(combinations(range(count), 2)), np.int64).reshape(-1, 2)


class Machines(Record, tag="machines"):
    """One machine for each pair of groups (classes), or a single machine on a single group.

    A support vector has a coefficient for each other group in turn, since it serves only its own group's machines.
    """

    kernel: KernelFunction
    vectors: Rows  # group by group; under the linear kernel, the weights of each machine instead
    group_starts: Ints
    coefficients: Floats
    training_rows: Ints  # the row that each support vector was, from 0
    rho: Floats
    objectives: Floats
    iterations: Ints
    evaluations: Ints
    bounded: Ints

    @staticmethod
    def of(solver: Solver, solutions: Sequence[Solution], groups: Ints, row_numbers: Ints) -> Machines:
        """`groups` and `row_numbers` hold a value for each of the solver's rows."""
        group_count = int(groups.max()) + 1
        rows = np.concatenate([np.zeros(0, np.int64), *(each.rows for each in solutions)])
        support = np.flatnonzero(np.bincount(rows))
        support = support[np.argsort(groups[support], kind="stable")]
        places = np.zeros(len(groups), np.int64)
        places[support] = np.arange(len(support))
        slots: Ints | int = 0
        if group_count > 1:
            first, second = np.repeat(class_pairs(group_count), [len(each.rows) for each in solutions], axis=0).T
            slots = np.where(groups[rows] == first, second - 1, first)
        coefficients = np.zeros((len(support), max(1, group_count - 1)))
        coefficients[places[rows], slots] = np.concatenate([np.zeros(0), *(each.coefficients for each in solutions)])
        return Machines(
            solver.kernel,
            _weights(solver, solutions) if solver.kernel.is_linear else solver.rows[support],
            starts_of(np.bincount(groups[support], minlength=group_count)),
            coefficients,
            row_numbers[support],
            np.array([each.rho for each in solutions], np.float64),
            np.array([each.objective for each in solutions], np.float64),
            np.array([each.iterations for each in solutions], np.int64),
            np.array([each.evaluations for each in solutions], np.int64),
            np.array([each.bounded for each in solutions], np.int64),
        )

    @staticmethod
    def single(solver: Solver, problem: Dual, row_numbers: Ints) -> tuple[Machines, Solution]:
        """The machine for a problem on all the solver's rows."""
        with progress("Training the machine", 1) as step:
            solution = solver.solve(problem, np.arange(len(row_numbers)), step)
        return Machines.of(solver, [solution], np.zeros_like(row_numbers), row_numbers), solution

    def __len__(self) -> int:
        return len(self.rho)

    def check(self, width: int, group_count: int, machine_count: int) -> None:
        count, starts, kernel = self.training_rows.size, self.group_starts, self.kernel
        require(abs(kernel.scale) + abs(kernel.shift) + abs(kernel.power) < np.inf, "the kernel is not finite")
        require_shape(self.training_rows, (count,), "the support vectors' rows")
        require_indices(self.training_rows, 2**62, "a support vector's row")
        require_shape(self.coefficients, (count, max(1, group_count - 1)), "the coefficients")
        require_shape(starts, (group_count + 1,), "the classes of the support vectors")
        require_indices(starts, count + 1, "a class's first support vector")
        require(starts[0] == 0 and starts[-1] == count and (np.diff(starts) >= 0).all(), "the classes overlap")
        for array in (self.rho, self.objectives, self.iterations, self.evaluations, self.bounded):
            require_shape(array, (machine_count,), "a figure of the machines")
        shape = self.vectors.shape
        require(shape == (machine_count if kernel.is_linear else count, width), "the vectors have the wrong shape")

    @cached_property
    def pairs(self) -> Ints:
        return class_pairs(len(self.group_starts) - 1)

    def support(self, machine: int) -> tuple[Ints, Floats]:
        """The positions of one machine's support vectors, and their coefficients."""
        first, second = self.pairs[machine] if len(self.pairs) else (0, 0)
        sides = [(first, second - 1), (second, first)] if second else [(0, 0)]
        spans = [(np.arange(*self.group_starts[group : group + 2]), slot) for group, slot in sides]
        values = np.concatenate([self.coefficients[span, slot] for span, slot in spans])
        return np.concatenate([span for span, _ in spans])[values != 0], values[values != 0]

    def weights(self, machine: int) -> Floats:
        """Under the linear kernel, the factor on each column."""
        return as_dense(self.vectors[slice(machine, machine + 1)])[0]

    def shared_facts(self, input_names: list[str]) -> dict[str, Any]:
        return {"kernel": asdict(self.kernel), "inputs": input_names, "support_vectors": len(self.training_rows)}

    def facts(self, machine: int) -> dict[str, Any]:
        positions, coefficients = self.support(machine)
        order = np.argsort(self.training_rows[positions])
        return {
            "iterations": self.iterations[machine],
            "objective": self.objectives[machine],
            "rho": self.rho[machine],
            "support_vectors": len(positions),
            "bounded_support_vectors": self.bounded[machine],
            "support_rows": self.training_rows[positions[order]] + 1,
            "coefficients": coefficients[order],
            "weights": self.weights(machine) if self.kernel.is_linear else None,
        }

    def apply(self, rows: Rows, finish: Callable[[Floats], Floats], *, signs_only: bool = False) -> Floats:
        """`finish` applied to every machine's output, for a block of rows at a time."""
        outputs_for = self._outputs_for(len(rows), signs_only)
        size = _BLOCK_ROWS * (16 if self.kernel.is_linear else 1)
        parts = blocks(len(rows), max(1, min(size, _BLOCK_OUTPUTS // max(1, len(self))))) or [slice(0, 0)]
        with progress("Predicting", len(parts)) as step:

            def apply_to(part: slice) -> Floats:
                step.advance()
                with np.errstate(all="ignore"):  # a polynomial may overflow on a row far from the training rows
                    return finish(outputs_for(rows[part]))

            return np.concatenate(parallel_map(apply_to, parts))

    def _outputs_for(self, row_count: int, signs_only: bool) -> Callable[[Rows], Floats]:
        def prepare() -> Callable[[Rows], Floats]:
            return self._linear_outputs() if self.kernel.is_linear else _Expansion(self, row_count, signs_only)

        # For a few rows the preparation costs more than the work, and more such calls are likely to follow.
        return kept_with(self, "for_few_rows", prepare, signs_only) if row_count <= _FEW_ROWS else prepare()

    def _linear_outputs(self) -> Callable[[Rows], Floats]:
        weights, rho = np.ascontiguousarray(as_dense(self.vectors).T), self.rho
        return lambda rows: (rows @ weights) - rho


class _Expansion:
    """Σ coefficient * K(support vector, row) - rho for every machine."""

    def __init__(self, machines: Machines, row_count: int, signs_only: bool) -> None:
        self._machines = replace(machines)  # a copy, since the machines may keep this, and a cycle is freed late
        self._is_for_few = row_count <= _FEW_ROWS and not isinstance(machines.vectors, SparseRows)
        self._space = space = KernelSpace(machines.kernel, machines.vectors)
        self._vectors = space.place(machines.vectors)
        self._rough_vectors = None
        pays = (
            row_count * len(machines.vectors) > _LEAST_VALUES_FOR_SINGLE and len(machines) <= _MOST_MACHINES_FOR_SINGLE
        )
        if signs_only and pays and space.single_error < 1e-4:
            self._rough_vectors = space.place(machines.vectors, single=True)
        starts, pairs = machines.group_starts.tolist(), machines.pairs
        self._groups = [
            (
                slice(start, end),
                np.flatnonzero((pairs == group).any(axis=1)) if len(pairs) else np.arange(len(machines)),
            )
            for group, (start, end) in enumerate(zip(starts, starts[1:], strict=False))
            if start < end
        ]
        # Single precision cannot change the sign of an output that is farther from 0 than this.
        self._doubt = np.zeros(len(machines))
        if self._rough_vectors:
            for span, served in self._groups:
                self._doubt[served] += space.single_error * np.abs(machines.coefficients[span]).sum(axis=0)

    def __call__(self, rows: Rows) -> Floats:
        rows = SparseRows.of(rows) if isinstance(self._machines.vectors, SparseRows) else as_dense(rows)
        if not self._rough_vectors:
            return self._outputs(self._space.place(rows), self._vectors)
        outputs = self._outputs(self._space.place(rows, single=True), self._rough_vectors)
        doubtful = np.flatnonzero(~(np.abs(outputs) > self._doubt).all(axis=1))
        outputs[doubtful] = self._outputs(self._space.place(rows[doubtful]), self._vectors)
        return outputs

    def _outputs(self, points: Points, vectors: Points) -> Floats:
        outputs = np.zeros((len(self._machines), len(points.norms)))
        for span, served in self._groups:
            own, factors = vectors.take(span), self._machines.coefficients[span]
            if self._is_for_few and len(points.norms):
                outputs[served] += factors.T @ self._space.matrix(own, points)  # this way round prepares only the rows
            else:
                outputs[served] += self._space.sums(points, own, factors).T
        return outputs.T - self._machines.rho


def _weights(solver: Solver, solutions: Sequence[Solution]) -> Floats:
    shape = len(solutions), solver.rows.shape[1]
    require_memory(16 * shape[0] * shape[1], f"The weights of {shape[0]} pairs of classes on {shape[1]} columns")
    return np.array([solver.weights(each) for each in solutions]).reshape(shape)


class MachineModel(ClassifierModel):
    """Machines behind the filters that prepare their input."""

    filters: Chain
    machines: Machines

    def support_rows(self) -> Ints:
        return self.machines.training_rows
