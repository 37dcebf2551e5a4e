# mypy: ignore-errors
"""Columns cut into bins of one byte, and binned rows sent through finished trees."""

import cython
import numpy as np
from cython.cimports.libc.math import isnan
from cython.cimports.libc.string import memset
from cython.cimports.wekalike.classifiers.boosting.split_loops import follow

Size = cython.typedef(cython.Py_ssize_t)
BATCH = cython.declare(cython.int, 512)


def find_cuts(
    values: cython.const[cython.double][::1], starts: cython.const[cython.longlong][::1], rows: Size, most: cython.int
) -> tuple:
    """The cuts that part each column into at most `most` bins of like size, and where each column's cuts start.

    Each run of `values` is a sorted column, NaN last. A run of fewer than `rows` values leaves out zeros.
    """
    found, found_starts = np.empty(np.minimum(np.diff(starts), most).sum()), np.zeros(starts.shape[0], np.int64)
    cuts: cython.double[::1] = found
    cut_starts: cython.longlong[::1] = found_starts
    distinct: cython.double[::1] = np.empty(rows + 2)
    counts: cython.double[::1] = np.empty(rows + 2)
    made: Size = 0
    column: Size
    i: Size
    with cython.nogil:
        for column in range(starts.shape[0] - 1):
            zeros: Size = rows - (starts[column + 1] - starts[column])
            size: Size = 0
            for i in range(starts[column], starts[column + 1]):
                if isnan(values[i]):
                    break
                if zeros and values[i] >= 0:
                    distinct[size], counts[size], size, zeros = 0, zeros, size + 1, 0
                if not size or values[i] != distinct[size - 1]:
                    distinct[size], counts[size], size = values[i], 0, size + 1
                counts[size - 1] += 1
            if zeros:
                distinct[size], counts[size], size = 0, zeros, size + 1
            # A common value fills one bin and no more, which leaves more bins for the others.
            share: cython.double = rows if size > most else 0
            for _ in range(6 if size > most else 0):
                total: cython.double = 0
                for i in range(size):
                    total += min(counts[i], share)
                share = total / most
            filled: cython.double = 0
            for i in range(size - 1):
                filled += min(counts[i], share)
                own: Size = made - cut_starts[column]
                if filled + min(counts[i + 1], share) / 2 >= (own + 1) * share and own < most - 1:
                    middle: cython.double = distinct[i] + (distinct[i + 1] - distinct[i]) / 2
                    cuts[made], made = middle if middle < distinct[i + 1] else distinct[i], made + 1
            cut_starts[column + 1] = made
    return found[:made].copy(), found_starts


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def bin_numbers(
    cuts: cython.p_const_double, size: cython.int, values: cython.p_const_double, count: Size, bins: cython.p_uchar
) -> cython.void:
    """0 for a missing value, or else 1 + the cuts below it. All rows are bisected in step, with no branch."""
    places = cython.declare(cython.int[512])
    i: Size
    memset(places, 0, count * cython.sizeof(cython.int))
    while size:
        half: cython.int = (size + 1) // 2
        for i in range(count):
            places[i] += half * (cuts[places[i] + half - 1] < values[i])
        size -= half
    for i in range(count):
        bins[i] = 0 if isnan(values[i]) else places[i] + 1


def bin_cells(
    binning,
    columns: cython.const[cython.longlong][::1],
    cells: cython.const[cython.double][:, ::1],
    bins: cython.uchar[:, ::1],
    first: Size,
) -> None:
    """Fill in `bins`, which has a row for each feature, from position `first`. `columns` are those of `cells`."""
    cuts: cython.const[cython.double][::1] = binning.cuts
    cut_starts: cython.const[cython.longlong][::1] = binning.cut_starts
    label_bins: cython.const[cython.uchar][::1] = binning.label_bins
    label_starts: cython.const[cython.longlong][::1] = binning.label_starts
    values = cython.declare(cython.double[512])
    start: Size = 0
    feature: Size
    i: Size
    with cython.nogil:
        while start < cells.shape[0]:
            count: Size = min(BATCH, cells.shape[0] - start)
            for feature in range(bins.shape[0]):
                out: cython.p_uchar = cython.address(bins[feature, first + start])
                for i in range(count):
                    values[i] = cells[start + i, columns[feature]]
                missing: Size = label_starts[feature + 1] - label_starts[feature] - 1
                size: cython.int = cut_starts[feature + 1] - cut_starts[feature]
                if missing < 0:
                    own: cython.p_const_double = cython.address(cuts[cut_starts[feature]]) if size else cython.NULL
                    bin_numbers(own, size, values, count, out)
                    continue
                for i in range(count):
                    label: Size = cython.cast(Size, values[i]) if 0 <= values[i] < missing else missing
                    out[i] = label_bins[label_starts[feature] + label]
            start += count


def bin_runs(binning, values: cython.const[cython.double][::1], starts: cython.const[cython.longlong][::1]):
    """The bin of each value, where `starts` gives a run of values for each feature. All have cuts."""
    cuts: cython.const[cython.double][::1] = binning.cuts
    cut_starts: cython.const[cython.longlong][::1] = binning.cut_starts
    result = np.empty(values.shape[0], np.uint8)
    bins: cython.uchar[::1] = result
    feature: Size
    with cython.nogil:
        for feature in range(starts.shape[0] - 1):
            own: cython.p_const_double = cython.address(cuts[cut_starts[feature]])
            size: cython.int = cut_starts[feature + 1] - cut_starts[feature]
            start: Size = starts[feature]
            while start < starts[feature + 1]:
                count: Size = min(BATCH, starts[feature + 1] - start)
                bin_numbers(own, size, cython.address(values[start]), count, cython.address(bins[start]))
                start += count
    return result


def add_trees(trees, bins: cython.const[cython.uchar][:, ::1], sums: cython.double[:, ::1]) -> None:
    """Add the value of each row's leaf in each tree. `sums` has a row for each score, and the trees take turns."""
    starts: cython.const[cython.longlong][::1] = trees.starts
    features: cython.const[cython.int][::1] = trees.features
    tests: cython.const[cython.uchar][:, ::1] = trees.tests
    values: cython.const[cython.double][::1] = trees.values
    leaves = cython.declare(cython.uchar[512])
    start: Size = 0
    tree: Size
    split: Size
    i: Size
    with cython.nogil:
        while start < sums.shape[1]:
            count: Size = min(BATCH, sums.shape[1] - start)
            for tree in range(starts.shape[0] - 1):
                memset(leaves, 0, count)
                for split in range(starts[tree], starts[tree + 1]):
                    column: cython.p_const_uchar = cython.address(bins[features[split], start])
                    follow(leaves, column, count, cython.address(tests[split, 0]), split - starts[tree] + 1)
                own: cython.p_const_double = cython.address(values[starts[tree] + tree])
                out: cython.p_double = cython.address(sums[tree % sums.shape[0], start])
                for i in range(count):
                    out[i] += own[leaves[i]]
            start += count
