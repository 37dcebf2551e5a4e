"""The penalised likelihood of logistic regression, and its optimum.

A point has a row for each class but the last: the coefficients of the standardised columns, then the intercept.
"""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.linear.logistic_loops import class_errors, class_table, standardised, two_class_errors
from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.monitor import Step, notice, progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.optimisation import REMEMBERED_STEPS, LimitedMemoryBFGS, Point, backtrack
from wekalike.core.parallel.threads import blocks, parallel_map

_MOST_FOR_NEWTON = 400  # parameters: a Hessian costs their square for each row
_MOST_WHITENED = 1000  # columns
_BLOCK_CELLS = 65_536
_BLOCKS_PER_TASK = 16
_MOST_ITERATIONS = 5000


class _Block(NamedTuple):
    cells: Any  # sparse rows, or dense ones that are standardised and transposed, and end in a row of ones
    weights: Floats
    classes: Ints

    def errors(self, margins: Floats) -> tuple[Floats, float]:
        """The weighted probabilities less the indicators, for each class but the last, and the weighted loss."""
        if len(margins) == 1:
            return margins, two_class_errors(margins[0], self.classes, self.weights)
        return margins, class_errors(margins, self.classes, self.weights)


class Likelihood:
    """The weighted negative log-likelihood plus the ridge."""

    def __init__(self, data: Dataset, columns: Ints, means: Floats, deviations: Floats, ridges: Floats) -> None:
        self.shape = (data.header.output_count - 1, len(columns) + 1)
        self.size = self.shape[0] * self.shape[1]
        self.class_weights, self.row_count = data.class_weights(), len(data)
        self._means, self._deviations, self._ridges = means, deviations, np.append(ridges, 0)
        # The second part keeps the Hessian invertible where columns repeat each other and the ridge is 0.
        self._added_curvature = 2 * np.tile(self._ridges, self.shape[0]) + 1e-14 * self.class_weights.sum()
        self.is_sparse = data.is_sparse and self.size > _MOST_FOR_NEWTON
        cells = 0 if self.is_sparse else len(data) * self.shape[1]
        require_memory(
            8 * (2 * cells + (2 * REMEMBERED_STEPS + 10) * self.size), f"Logistic with {self.size} coefficients"
        )
        classes = data.targets().astype(np.int64)
        room = np.empty((0 if self.is_sparse else len(data), self.shape[1]))  # one large array gets large pages

        def block(rows: slice) -> _Block:
            part = data.take(rows)
            weights = np.ascontiguousarray(part.weights)
            if self.is_sparse:
                return _Block(part.cells.take(columns, axis=1), weights, classes[rows])
            table = room[rows].reshape(self.shape[1], len(part))
            standardised(part.matrix(), columns, means, deviations, table)
            return _Block(table, weights, classes[rows])

        height = 16_384 if self.is_sparse else max(256, _BLOCK_CELLS // max(self.shape))
        self._blocks = parallel_map(block, blocks(len(data), height))

    def _total(self, term: Callable[[_Block], Floats]) -> Floats:
        if len(self._blocks) == 1:
            return term(self._blocks[0])
        tasks = blocks(len(self._blocks), 1 if self.is_sparse else _BLOCKS_PER_TASK)
        return np.asarray(sum(parallel_map(lambda task: sum(map(term, self._blocks[task])), tasks)))

    def at(self, point: Floats) -> Point:
        if self.is_sparse:  # centring would fill the rows, so it is folded into the intercepts
            factors = np.ascontiguousarray((point[:, :-1] / self._deviations).T)
            offsets = point[:, -1] - self._means @ factors

        def term(block: _Block) -> Floats:
            cells = block.cells
            margins = (cells @ factors + offsets).T if self.is_sparse else point @ cells
            errors, loss = block.errors(margins)
            if self.is_sparse:
                totals = errors @ np.ones((errors.shape[1], 1))
                gradient = np.hstack([(errors @ cells - totals * self._means) / self._deviations, totals])
            else:
                gradient = errors @ cells.T
            return np.concatenate((gradient.ravel(), [loss]))

        total, pull = self._total(term), self._ridges * point
        return Point(point, float(total[-1] + np.vdot(pull, point)), total[:-1].reshape(self.shape) + 2 * pull)

    def inverse_hessian(self, point: Floats) -> Callable[[Floats], Floats]:
        """The Hessian is the sum over rows of w (diag(p) - p p') ⊗ x x', and the ridge's."""
        count, width = self.shape

        def term(block: _Block) -> Floats:
            shares = np.ascontiguousarray(class_table((point @ block.cells).T).T)
            if count == 1:
                scaled = block.cells * np.sqrt(block.weights * shares[0] * shares[1])
                return scaled @ scaled.T
            rooted = block.cells * np.sqrt(block.weights)
            scaled = (shares[:-1, None] * rooted).reshape(self.size, -1)
            result = -(scaled @ scaled.T)
            own = np.arange(count)
            result.reshape(count, width, count, width)[own, :, own] += (scaled @ rooted.T).reshape(count, width, width)
            return result

        hessian = self._total(term)
        hessian.flat[:: self.size + 1] += self._added_curvature
        inverse = np.linalg.inv(hessian)
        return lambda gradient: (inverse @ gradient.ravel()).reshape(self.shape)

    def inverse_guess(self) -> Callable[[Floats], Floats]:
        """A guess at the inverse Hessian that undoes the correlation of columns and of classes."""
        total, width = self.class_weights.sum(), self.shape[1]
        floor = 8 * self._ridges + 1e-4 * total
        inverse = None
        if not self.is_sparse and width <= min(_MOST_WHITENED, self.row_count / 10):

            def moments(block: _Block) -> Floats:
                rooted = block.cells * np.sqrt(block.weights) if (block.weights != 1).any() else block.cells
                return rooted @ rooted.T

            inverse = np.linalg.inv(self._total(moments) + np.diag(floor))

        def apply(gradient: Floats) -> Floats:
            mixed = (self.shape[0] + 1) * (gradient + gradient.sum(axis=0))
            return mixed / (total + floor) if inverse is None else mixed @ inverse

        return apply


def maximise(likelihood: Likelihood, iterations: int | None) -> Floats:
    point = np.zeros(likelihood.shape)
    counts = np.log(likelihood.class_weights + 1)
    point[:, -1] = counts[:-1] - counts[-1]
    if not likelihood.size:
        return point
    most = _MOST_ITERATIONS if iterations is None else iterations
    with progress("Fitting Logistic", most) as step:
        point = _search(likelihood, likelihood.at(point), most, step)
    if iterations is None and step.done == most:
        notice(f"Logistic has not converged after {most} iterations. Raise the ridge with -R, or allow more with -M.")
    return point


def _search(likelihood: Likelihood, place: Point, most: int, step: Step) -> Floats:
    """L-BFGS, which starts afresh from the true Hessian whenever it has spent as much as one costs.

    On small data that is every step, which makes it Newton's method. With many parameters it is never.
    """
    size, weight = likelihood.size, likelihood.class_weights.sum()
    is_exact = size <= _MOST_FOR_NEWTON
    patience = 1 + min(size // 6, likelihood.row_count * size**2 // 10**7) if is_exact else most + 1
    curvature = LimitedMemoryBFGS(
        likelihood.inverse_hessian(place.weights) if patience == 1 else likelihood.inverse_guess()
    )
    values = deque([np.inf], maxlen=10)
    for iteration in range(1, most + 1):
        direction = -curvature.times(place.gradient)
        if is_exact and abs(np.vdot(place.gradient, direction)) <= 1e-13 * place.loss + 1e-15 * weight:
            return place.weights + direction
        if (better := backtrack(likelihood.at, place, direction, 4)) is None:
            break
        if iteration % patience:
            curvature.learn(better.weights - place.weights, better.gradient - place.gradient)
        else:
            curvature = LimitedMemoryBFGS(likelihood.inverse_hessian(better.weights))
        place = better
        if not is_exact and values[0] - place.loss <= 1e-5 * place.loss + 1e-8 * weight:
            break
        values.append(place.loss)
        step.advance()
    return place.weights
