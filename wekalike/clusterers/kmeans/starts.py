"""Weka's random starting points, and the order in which drawing them leaves the rows."""

from typing import NamedTuple

import numpy as np

from wekalike.clusterers.cluster_data import ClusterData
from wekalike.core.data import Dataset
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.row_keys import row_keys

# Past this many cells of exchanged rows the file order is kept, which changes only the last digits of sums.
_MOST_FETCHED_CELLS = 2_000_000


class Guests(NamedTuple):
    """Rows that stand in for those at some rising positions when sums are taken."""

    positions: Ints
    cells: Floats
    weights: Floats

    @staticmethod
    def none(width: int) -> "Guests":
        return Guests(np.empty(0, np.int64), np.empty((0, width)), np.empty(0))

    def by_part(self, table: ClusterData) -> list["Guests"]:
        if len(table.rows.sizes) == 1:
            return [self]
        owners, positions = table.locate(self.positions)
        masks = (owners == part for part in range(len(table.rows.sizes)))
        return [Guests(positions[mask], self.cells[mask], self.weights[mask]) for mask in masks]


def random_rows(table: ClusterData, count: int, seed: int) -> tuple[Dataset, Guests]:
    """Distinct rows, drawn as in a shuffle from the end that stops once there are enough."""
    random, width = JavaRandom(seed), table.tallier.width
    left = table.row_count
    moved: dict[int, int] = {}
    distinct: dict[bytes, int] = {}
    while left and len(distinct) < count:
        # Rows are fetched in growing batches, but only the draws that were needed are exchanged.
        size = min(left, max(count, table.row_count - left), max(1, _MOST_FETCHED_CELLS // width))
        places = [random.below(left - drawn) for drawn in range(size)]
        ahead = dict(moved)
        numbers = [_exchange(ahead, place, left - 1 - drawn) for drawn, place in enumerate(places)]
        for place, number, row in zip(places, numbers, row_keys(table.fetch(numbers).matrix()), strict=True):
            left -= 1
            _exchange(moved, place, left)
            distinct.setdefault(row, number)
            if len(distinct) == count:
                break
        stop_if_abandoned()
    positions = sorted(moved) if len(moved) * width <= _MOST_FETCHED_CELLS else []
    rows = table.fetch([*distinct.values(), *(moved[position] for position in positions)])
    guests = rows.take(slice(len(distinct), None))
    return rows.take(slice(len(distinct))), Guests(np.array(positions, np.int64), guests.matrix(), guests.weights)


def _exchange(moved: dict[int, int], place: int, last: int) -> int:
    """Exchange two places of the working order, and return the row that was at the first."""
    row = moved.get(place, place)
    moved[place] = moved.get(last, last)
    moved[last] = row
    return row
