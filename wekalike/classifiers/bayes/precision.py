"""The step to which NaiveBayes rounds each numeric column."""

import numpy as np

from wekalike.classifiers.bayes.precision_loops import add_gaps, possible_repeats, sum_gaps, survey
from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.table_loops import columns_as_rows
from wekalike.core.parallel.threads import blocks, parallel_map

_LONE_VALUE_PRECISION = 0.01
_BLOCK_CELLS = 250_000
_FEWEST_ROWS_UNSORTED = 100_000
_SAMPLED_ROWS = 2000
_SCRAMBLER = np.uint32(0x9E3779B1)


def precisions_of(data: Dataset, numeric: Ints) -> tuple[Floats, Floats]:
    """The mean gap between each numeric column's distinct values, and a value within its range."""
    cells, width = data.cells, len(data.attributes)
    total, count, anchors, precisions = np.zeros((4, width))
    if isinstance(cells, SparseRows):
        zeros = np.flatnonzero(np.bincount(cells.columns, minlength=width) < len(data)).astype(np.int32)
        known = ~np.isnan(cells.values)
        columns, values = np.append(zeros, cells.columns[known]), np.append(np.zeros(len(zeros)), cells.values[known])
        if (values[1:] < values[:-1]).any():  # words that are only present or absent are in order already
            order = np.argsort(values)
            columns, values = columns[order], values[order]
        total, count = add_gaps(columns, values, width)
        anchors[columns] = values
        anchors[zeros] = 0
    else:
        fine = _seldom_repeating(cells, numeric)
        coarse = numeric[~np.isin(numeric, fine)] if len(fine) else numeric
        size = max(_BLOCK_CELLS // len(data) + 1, min(4, len(coarse) // 4))
        jobs = [(_unsorted_gaps, fine[part]) for part in blocks(len(fine), min(16, (len(fine) + 1) // 2) or 1)]
        jobs += [(_sorted_gaps, coarse[part]) for part in blocks(len(coarse), size)]
        for (_, chosen), found in zip(jobs, parallel_map(lambda job: job[0](cells, job[1]), jobs), strict=True):
            total[chosen], count[chosen], anchors[chosen] = found
    precisions[numeric] = np.where(count > 0, total / count.clip(1), _LONE_VALUE_PRECISION)[numeric]
    return precisions, anchors


def _seldom_repeating(cells: Floats, columns: Ints) -> Ints:
    """Those of a tall table's columns in which nearly all the values of a sample differ."""
    if len(cells) < _FEWEST_ROWS_UNSORTED:
        return columns[:0]
    sample = np.ascontiguousarray(cells[:: len(cells) // _SAMPLED_ROWS])
    return columns[_sorted_gaps(sample, columns)[1] > 0.995 * len(sample)]


def _sorted_gaps(cells: Floats, columns: Ints) -> Floats:
    """For each column: the sum and the number of the gaps between its values, and the least value."""
    ordered = columns_as_rows(cells, columns)
    ordered.sort(axis=1)
    return np.array([*sum_gaps(ordered), np.nan_to_num(ordered[:, 0])])


def _unsorted_gaps(cells: Floats, columns: Ints) -> Floats:
    """The same, with only the values that may be repeats sorted. The gaps add up to the range.

    That differs from Weka's sum in the last digits, which matter only where values lie on a coarse grid.
    """
    hashes, low, high, uncounted = survey(cells, columns)
    for place, column in enumerate(columns):
        rows = possible_repeats(hashes[place])
        rows = rows[possible_repeats(hashes[place].take(rows) * _SCRAMBLER)]  # other slots clear most of the rest
        suspects = np.sort(cells[rows, column])
        uncounted[place] += np.count_nonzero(suspects[1:] == suspects[:-1])
    return np.array([high - low, len(cells) - uncounted - 1, low])
