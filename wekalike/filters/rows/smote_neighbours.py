"""The nearest neighbours of each row by SMOTE's distance, which is unscaled and has its own measure for labels."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.filters.rows.sampling_loops import nearest_others

_TILE_ROWS = 128  # whose values stay in the processor's cache for a tile of queries


class Tiles(NamedTuple):
    """Rows in small groups that lie close together: the leaves of a k-d tree over the numeric columns."""

    rows: Ints
    starts: Ints
    by_axis: Floats
    spans: Ints  # each column's number of axes, or 0 for the one axis of a numeric column
    numbers: Floats  # the numeric axes alone
    lows: Floats  # for each of those, the least value in each tile
    highs: Floats

    @staticmethod
    def of(rows: Ints, by_axis: Floats, spans: Ints) -> "Tiles":
        numbers = by_axis[starts_of(spans.clip(1))[:-1][spans == 0]]
        groups = _halved(rows, numbers)
        rows, starts = np.concatenate(groups), starts_of(np.array(list(map(len, groups))))
        numbers = numbers.take(rows, axis=1)
        lows, highs = (end.reduceat(numbers, starts[:-1], axis=1) for end in (np.minimum, np.maximum))
        return Tiles(rows, starts, by_axis.take(rows, axis=1), spans, numbers, lows, highs)

    def nearest_first(self, tile: int) -> Ints:
        """The tiles by how near they are in the tree. Near rows that are found early rule out most of the others."""
        return np.argsort(np.arange(len(self.starts) - 1) ^ tile)


def _halved(rows: Ints, numbers: Floats) -> list[Ints]:
    if len(rows) <= _TILE_ROWS:
        return [rows]
    middle = _TILE_ROWS << (((len(rows) - 1) // _TILE_ROWS).bit_length() - 1)  # so that only the last tile is short
    if len(numbers):
        widest = numbers[:, rows[:: len(rows) // 64]].var(axis=1).argmax()
        rows = rows[np.argpartition(numbers[widest, rows], middle)]
    return _halved(rows[:middle], numbers) + _halved(rows[middle:], numbers)


def first_if_missing(labels: Floats) -> Ints:
    """As in Weka, a missing label counts as the first."""
    return np.nan_to_num(labels).astype(np.int64)


def nearest_rows(data: Dataset, rows: Floats, count: int) -> Ints:
    """The `count` others that are nearest to each of `rows`, the earlier first on a tie.

    A row that lacks a number is as far from every other as can be.
    """
    by_axis, spans = _axes(data, rows)
    nearest = np.full((len(rows), count), -1, np.int64)
    if len(complete := np.flatnonzero(~np.isnan(by_axis).any(axis=0))):
        tiles = Tiles.of(complete, by_axis, spans)

        def search(tile: int) -> None:
            queries = tiles.rows[tiles.starts[tile] : tiles.starts[tile + 1]]
            nearest[queries] = nearest_others(tiles, tile, count)
            step.advance(len(queries))

        with progress("Finding neighbours", len(complete)) as step:
            parallel_map(search, range(len(tiles.starts) - 1))
    _fill_with_first_rows(nearest)
    return nearest


def _fill_with_first_rows(nearest: Ints) -> None:
    """Each -1 becomes the first row that is neither the row itself nor its neighbour already."""
    count, short = nearest.shape[1], np.flatnonzero(nearest[:, -1] < 0)
    found, taken = nearest[short], np.zeros((len(short), count + 2), bool)  # the last column takes what is left over
    np.put_along_axis(taken, np.column_stack([found, short]).clip(max=count + 1), True, axis=1)
    free = np.argsort(taken[:, :-1], axis=1, kind="stable")
    nearest[short] = np.where(found < 0, np.take_along_axis(free, np.cumsum(found < 0, axis=1) - 1, axis=1), found)


def _axes(data: Dataset, rows: Floats) -> tuple[Floats, Ints]:
    """Two labels are as far apart as their shares of the classes (the value difference metric)."""
    classes, class_count = data.targets(), data.header.output_count
    labelled = np.flatnonzero(~np.isnan(classes))
    inputs = [index for index in data.header.inputs if not data.attributes[index].is_string]
    spans = np.array([class_count * data.attributes[index].is_nominal for index in inputs], np.int64)
    require_memory(16 * len(data) * class_count + 24 * len(rows) * int(spans.sum()), "Finding neighbours for SMOTE")
    axes = [np.zeros((0, len(rows)))]
    for index, span in zip(inputs, spans.tolist(), strict=True):
        if span:
            slots = first_if_missing(data.column(index)[labelled]) * span + first_if_missing(classes[labelled])
            table = np.bincount(slots, minlength=(slots.max() // span + 1) * span).reshape(-1, span)
            counts = table[first_if_missing(rows[:, index])]
            axes.append((counts / counts.sum(axis=1, keepdims=True)).T)
        else:
            axes.append(rows[None, :, index])
    return np.vstack(axes), spans
