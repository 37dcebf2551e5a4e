"""The one problem that every machine here solves, and how each kind of machine poses it.

    minimise ½ βᵀKβ + linear·β, with low ≤ β ≤ high and the sum of β fixed within each group.

A variable is the signed coefficient of one row, so a machine's output is Σ β K(row, x) - rho. With the gradient
g = Kβ + linear, β is optimal when in each group no variable that can rise has a lower g than one that can fall.
The g that the free variables of a group then share is its level.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats, Ints


class Dual(NamedTuple):
    rows: Ints  # the row of each variable; in regression a row has two
    linear: Floats
    low: Floats
    high: Floats
    start: Floats  # a feasible β, which sets the sums
    split: int  # the variables from here on form a second group

    @property
    def groups(self) -> list[slice]:
        return groups_of(self.split, len(self.rows))

    def totals(self, beta: Floats) -> Floats:
        return np.array([beta[group].sum() for group in self.groups])

    def made_feasible(self, beta: Floats) -> Floats:
        """A nearly feasible β with its sums put right, by the free variables as far as they have room."""
        beta = beta.clip(self.low, self.high)
        for group in self.groups:
            part, low, high = beta[group], self.low[group], self.high[group]
            lack = self.start[group].sum() - part.sum()
            room = high - part if lack > 0 else part - low
            free_room = room * ((low < part) & (part < high))
            if free_room.sum() > abs(lack):
                part += free_room * (lack / free_room.sum())
            else:
                order = np.argsort(free_room == 0, kind="stable")
                part[order] += np.sign(lack) * fill(room[order], abs(lack))
        return beta.clip(self.low, self.high)


def groups_of(split: int, count: int) -> list[slice]:
    return [slice(0, split), slice(split, count)] if 0 < split < count else [slice(0, count)]


def fill(capacities: Floats, total: float) -> Floats:
    """Share out `total`, filling each place before the next."""
    return np.clip(total - (np.cumsum(capacities) - capacities), 0, capacities)


def classification(signs: Floats, bounds: Floats) -> Dual:
    """C-SVC. `signs` are 1 and -1, and `bounds` are the cost of each row."""
    ends, count = signs * bounds, len(signs)
    return Dual(np.arange(count), -signs, np.minimum(ends, 0), np.maximum(ends, 0), np.zeros(count), count)


def nu_classification(signs: Floats, weights: Floats, nu: float) -> Dual:
    """nu-SVC. The coefficients of each class add up to nu times half the weight."""
    rows, split = np.argsort(-signs, kind="stable"), int(np.count_nonzero(signs > 0))
    ends, total = (signs * weights)[rows], nu * weights.sum() / 2
    start = np.concatenate([fill(ends[:split], total), -fill(-ends[split:], total)])
    return Dual(rows, np.zeros(len(rows)), np.minimum(ends, 0), np.maximum(ends, 0), start, split)


def one_class(weights: Floats, nu: float) -> Dual:
    zeros = np.zeros(len(weights))
    return Dual(np.arange(len(weights)), zeros, zeros, weights, fill(weights, nu * weights.sum()), len(weights))


def regression(targets: Floats, bounds: Floats, epsilon: float) -> Dual:
    """epsilon-SVR. One variable of a row pulls the output up, and the other pulls it down."""
    count, zeros = len(targets), np.zeros(len(targets))
    linear = np.concatenate([epsilon - targets, -epsilon - targets])
    low, high = np.concatenate([zeros, -bounds]), np.concatenate([bounds, zeros])
    return Dual(np.tile(np.arange(count), 2), linear, low, high, np.zeros(2 * count), 2 * count)


def nu_regression(targets: Floats, bounds: Floats, nu: float) -> Dual:
    """nu-SVR. The width of the tube comes out as half the difference of the two levels."""
    half = fill(bounds, nu * bounds.sum() / 2)
    return regression(targets, bounds, 0)._replace(start=np.concatenate([half, -half]), split=len(targets))
