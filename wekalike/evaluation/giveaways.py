"""Columns that give the class away by themselves, as a copy of it does, or a value that was filled in afterwards."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom

_MOST_ROWS = 1000
_FEWEST_ROWS = 20
_MOST_CELLS = 500_000
_MOST_SAMPLED_FROM = 50_000
_MOST_VALUES_AS_CLASSES = 10
_FEWEST_CHANGES_BY_CHANCE = 8
# The disagreement between neighbouring rows that still counts as none, as a share of what chance would give.
_SLACK_FOR_LABELS = 0.02
_SLACK_FOR_NUMBERS = 0.002


def giveaway_columns(data: Dataset) -> list[int]:
    """Sorted by such a column, neighbouring rows have the same class. This is judged on a sample."""
    columns = [index for index in data.header.inputs if not data.attributes[index].is_string]
    rows, is_of_classes = _sample(data, min(_MOST_ROWS, _MOST_CELLS // len(data.attributes)))
    if len(rows) < _FEWEST_ROWS or not columns:
        return []
    sample = data.take(rows)
    cells = np.nan_to_num(sample.matrix()[:, columns].T, nan=np.finfo(float).max)  # being missing can give it away too
    order = np.argsort(cells, axis=1, kind="stable")
    cells = np.take_along_axis(cells, order, axis=1)
    ties = cells[:, 1:] == cells[:, :-1]
    is_ordered = np.array([data.attributes[index].is_numeric for index in columns])
    judge = _settle_classes if is_of_classes else _settle_numbers
    return [columns[place] for place in np.flatnonzero(judge(sample.targets(), order, ties, is_ordered))]


def _sample(data: Dataset, size: int) -> tuple[Ints, bool]:
    """Shuffled rows, among which a rare class is well represented, and whether the class has few values."""
    random, targets = JavaRandom(1), data.targets()
    rows = np.flatnonzero(~np.isnan(targets))
    if len(rows) > _MOST_SAMPLED_FROM:
        rows = rows[np.unique(random.many_below(len(rows), _MOST_SAMPLED_FROM))]
    rows = rows[random.permutation(len(rows))]
    values, counts = np.unique(targets[rows], return_counts=True)
    if data.header.target.is_numeric and len(values) > _MOST_VALUES_AS_CLASSES:
        return rows[:size], False
    places = np.empty(len(rows), np.int64)  # of each row within its class
    places[np.argsort(targets[rows], kind="stable")] = np.arange(len(rows)) - np.repeat(
        counts.cumsum() - counts, counts
    )
    rows = rows[np.argsort(places, kind="stable")[:size]]
    return rows[random.permutation(len(rows))], True


def _settle_classes(classes: Floats, order: Ints, ties: Bools, is_ordered: Bools) -> Bools:
    shares = np.unique(classes, return_counts=True)[1] / len(classes)
    ranked, chance = classes[order], 1 - shares @ shares
    changes = ranked[:, 1:] != ranked[:, :-1]
    expected = chance * len(classes)
    if expected < _FEWEST_CHANGES_BY_CHANCE or 4 * len(shares) > len(classes):
        return np.zeros(len(order), bool)
    by_ranges = is_ordered & (changes.sum(axis=1) - (len(shares) - 1) <= _SLACK_FOR_LABELS * expected)
    expected_in_ties = chance * ties.sum(axis=1)
    by_values = (changes & ties).sum(axis=1) <= _SLACK_FOR_LABELS * expected_in_ties
    return by_ranges | (by_values & (ties.mean(axis=1) >= 0.75))


def _settle_numbers(numbers: Floats, order: Ints, ties: Bools, is_ordered: Bools) -> Bools:
    """By ranks, so that a logarithm of the class is found too. Half the mean squared step estimates the noise."""
    rising = np.sort(numbers)
    ranks = np.searchsorted(rising, numbers).astype(np.float64)
    steps = np.square(np.diff(ranks[order], axis=1))
    least = np.square(np.diff(np.sort(ranks))).mean()
    return is_ordered & (steps.mean(axis=1) - least <= 2 * _SLACK_FOR_NUMBERS * ranks.var()) & ~ties.all(axis=1)
