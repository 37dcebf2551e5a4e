"""A fresh start for problems on which descent crawls: an interior-point method on K ≈ F Fᵀ.

Its 15 to 60 Newton steps hardly depend on the scale of the columns or on the cost, and each takes time in
proportion to the rows.
"""

from typing import NamedTuple

import numpy as np

from wekalike.classifiers.svm.dual import Dual
from wekalike.classifiers.svm.gram import Gram
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.threads import blocks, parallel_map

_MOST_STEPS = 120
_MOST_IDLE_STEPS = 8
_MOST_POLISHED = 1000
_MOST_CURVATURE = 1e13
_BLOCK_ROWS = 4096


class Estimate(NamedTuple):
    """The weights and levels are found beside β, not from it, so they keep their digits when F is huge."""

    beta: Floats
    weights: Floats  # on the columns of F
    levels: list[float]
    is_optimal: bool


def low_rank_factor(gram: Gram, most_rank: int, step: Step) -> Floats:
    """Cholesky's factor, taking the worst-explained row next, until the rest is rounding or the rank is reached."""
    space, points = gram.space, gram.points
    unexplained = space.diagonal(points)
    negligible = 1e-14 * unexplained
    columns = np.empty((min(most_rank, len(unexplained)), len(unexplained)))
    for rank in range(len(columns)):
        pivot = int(np.argmax(np.where(unexplained > negligible, unexplained, 0)))
        if unexplained[pivot] <= negligible[pivot]:
            return columns[:rank].T
        similarity = space.matrix(points, points.take(slice(pivot, pivot + 1)))[:, 0]
        columns[rank] = (similarity - columns[:rank, pivot] @ columns[:rank]) / np.sqrt(unexplained[pivot])
        unexplained -= columns[rank] ** 2
        unexplained[pivot] = 0
        step.advance(0)
    return columns.T


def interior_point(problem: Dual, factor: Floats, tolerance: float, step: Step) -> Estimate:
    """A feasible point that is close to optimal for the kernel matrix `factor` times its transpose."""
    with np.errstate(all="ignore"):  # a search that breaks down ends with its best point so far
        search = _Search(problem, factor)
        best, least_error, idle = search.estimate(), np.inf, 0
        for _ in range(_MOST_STEPS):
            try:
                search.advance()
            except np.linalg.LinAlgError:
                break
            step.advance(0)
            if (error := search.error()) < least_error:
                best, least_error, idle = search.estimate(), error, 0
            elif search.is_feasible:
                idle += 1
            if least_error < tolerance / 10 or idle > _MOST_IDLE_STEPS or not np.isfinite(error):
                break
        return best._replace(beta=problem.made_feasible(search.polished(best.beta)))


class _Search:
    """Mehrotra's predictor and corrector, with M = [F, group indicators] and v = [weights, -levels].

    The conditions are M v + linear = push₀ - push₁, Mᵀβ = [weights, totals] and room * push = 0, where
    room₀ and room₁ are β's distances from its bounds.
    """

    def __init__(self, problem: Dual, factor: Floats) -> None:
        self._problem = problem
        rank, groups = factor.shape[1], problem.groups
        self._centre = centre = factor.mean(axis=0)
        self._design = np.zeros((len(problem.rows), rank + len(groups)))
        for part in blocks(len(problem.rows), _BLOCK_ROWS):
            self._design[part, :rank] = factor[problem.rows[part]] - centre
        for column, group in enumerate(groups, rank):
            self._design[group, column] = 1
        self._factor = self._design[:, :rank]
        # The sum of β is fixed, so centring changes the objective only by this term and a constant.
        self._linear = problem.linear + problem.start.sum() * (self._factor @ centre)
        norms = np.einsum("ij,ij->i", self._factor, self._factor)
        self._mean_norm = norms.mean() + 1e-12
        self._ridge = np.concatenate([np.ones(rank), np.zeros(len(groups))])
        self._totals = np.concatenate([np.zeros(rank), problem.totals(problem.start)])
        self._v = np.zeros(rank + len(groups))
        self._room = np.tile((problem.high - problem.low) / 2, (2, 1))
        # The pushes must start about as large as the final gradient, which without a linear term grows with the rows.
        size = np.abs(self._linear).mean() or self._room.sum()
        self._push = np.maximum([self._linear, -self._linear], 0) + size
        self._infeasibility = 1.0
        # Past this cap no room could ever be small enough to count as none.
        self._curvature = np.minimum(norms + self._mean_norm, _MOST_CURVATURE * self._push.mean() / self._room.mean())

    @property
    def is_feasible(self) -> bool:
        return self._infeasibility < 1e-9

    def error(self) -> float:
        """About how much the gradient would be off if each variable went to the bound that holds it."""
        return float(np.minimum(self._room * self._curvature, self._push).sum()) + self._infeasibility

    def estimate(self) -> Estimate:
        rank, beta = len(self._centre), self._rounded()
        weights = self._v[:rank] + self._totals.sum() * self._centre
        levels = (self._centre @ weights - self._v[rank:]).tolist()
        size = self._v[:rank] @ self._v[:rank] + np.abs(beta) @ np.abs(self._linear)
        gap = np.vdot(self._room, self._push)
        return Estimate(beta, weights, levels, self.is_feasible and gap < 1e-6 * size)

    def _rounded(self) -> Floats:
        problem, held = self._problem, self._room * self._curvature < self._push
        nearer_low = self._room[0] < self._room[1]
        from_low = problem.low + self._room[0] * ~held[0]
        return np.where(nearer_low, from_low, problem.high - self._room[1] * ~held[1])

    def polished(self, beta: Floats) -> Floats:
        """β with its free variables solved for exactly, which undoes the error of rounding the others."""
        problem, rank = self._problem, self._factor.shape[1]
        free = np.flatnonzero((problem.low < beta) & (beta < problem.high))
        if not 0 < len(free) <= _MOST_POLISHED:
            return beta
        size = self._mean_norm
        factor, members = self._factor[free], self._design[free, rank:] * size
        system = np.block([[factor @ factor.T, members], [members.T, np.zeros((members.shape[1],) * 2)]])
        system[np.diag_indices(len(free))] += 1e-14 * size
        gradient = factor @ (beta @ self._factor) + self._linear[free]
        lack = (self._totals[rank:] - problem.totals(beta)) * size
        polished = beta.copy()
        try:
            polished[free] += np.linalg.solve(system, np.concatenate([-gradient, lack]))[: len(free)]
        except np.linalg.LinAlgError:
            return beta
        return polished if ((problem.low <= polished) & (polished <= problem.high)).all() else beta

    def advance(self) -> None:
        design, room, push = self._design, self._room, self._push
        ratio = push / room
        mobility = 1 / (ratio[0] + ratio[1])
        normal = self._normal_matrix(mobility)
        scale = 1 / np.sqrt(normal.diagonal())
        normal *= scale * scale[:, None]
        slope = design @ self._v + self._linear
        beta = np.where(room[0] < room[1], self._problem.low + room[0], self._problem.high - room[1])
        imbalance = beta @ design - self._ridge * self._v - self._totals

        def direction(aim: Floats) -> tuple[Floats, Floats, Floats, float]:
            """Newton's step towards push = aim, to first order, and how far it can go."""
            pull = aim[0] - aim[1] - slope
            v_change = scale * np.linalg.solve(normal, scale * ((mobility * pull) @ design + imbalance))
            change = mobility * (pull - design @ v_change)
            room_change = np.stack([change, -change])
            push_change = aim - push - ratio * room_change
            steepest = -min((room_change / room).min(), (push_change / push).min())
            return v_change, room_change, push_change, 1 / max(steepest, 1)

        _, room_change, push_change, length = direction(np.zeros((2, 1)))
        gap = np.vdot(room, push)
        centring = (np.vdot(room + length * room_change, push + length * push_change) / gap) ** 2
        aim = (centring * gap / room.size - length * room_change * push_change) / room
        v_change, room_change, push_change, length = direction(aim)
        length *= 0.995
        self._v += length * v_change
        room += length * room_change
        push += length * push_change
        self._infeasibility *= 1 - length

    def _normal_matrix(self, mobility: Floats) -> Floats:
        def part_of(rows: slice) -> Floats:
            scaled = self._design[rows] * np.sqrt(mobility[rows])[:, None]
            return scaled.T @ scaled

        size = max(_BLOCK_ROWS, len(mobility) // 64)
        return sum(parallel_map(part_of, blocks(len(mobility), size)), np.diag(self._ridge))
