# mypy: ignore-errors
# avx2: add
"""Running sums over the rows of each cluster, and the centres that follow from them."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class Tallier:
    """A tally has a line for each cluster, which holds in turn:

    the number of rows and their weight; each column's weighted sum; each column's weight of known values;
    and for each nominal column the weight of every label and then of missing values.
    """

    width = cython.declare(Size, visibility="readonly")
    size = cython.declare(Size, visibility="readonly")
    label_counts = cython.declare(object, visibility="readonly")
    nominal: cython.const[cython.longlong][::1]
    starts: cython.const[cython.longlong][::1]  # where each nominal column's labels begin in a line
    places: cython.const[cython.longlong][::1]  # of each column among the nominal ones, or -1

    def __init__(self, label_counts: np.ndarray) -> None:
        self.label_counts, self.width = label_counts, len(label_counts)
        self.nominal = np.flatnonzero(label_counts)
        self.starts = np.cumsum(np.append(2 + 2 * self.width, label_counts[label_counts > 0] + 1))
        self.places = np.where(label_counts, np.cumsum(label_counts > 0) - 1, -1)
        self.size = self.starts[self.nominal.shape[0]]

    def __reduce__(self):
        return Tallier, (self.label_counts,)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_row(
        self, line: cython.p_double, row: cython.p_const_double, weight: cython.double, sign: cython.double
    ) -> cython.void:
        width: Size = self.width
        i: Size
        weight *= sign
        line[0] += sign
        line[1] += weight
        for i in range(width):
            value: cython.double = row[i]
            line[2 + i] += weight * value if value == value else 0.0
        for i in range(width):
            line[2 + width + i] += weight if row[i] == row[i] else 0.0
        for i in range(self.nominal.shape[0]):
            value = row[self.nominal[i]]
            line[self.starts[i] + cython.cast(Size, value) if value == value else self.starts[i + 1] - 1] += weight

    def add(
        self,
        tally: cython.double[:, ::1],
        cells: cython.const[cython.double][:, ::1],
        weights: cython.const[cython.double][::1],
        clusters: cython.const[cython.longlong][::1],
        sign: cython.double = 1,
    ) -> None:
        """Add the rows to their clusters in order, or with a `sign` of -1 take them away."""
        row: Size
        with cython.nogil:
            for row in range(cells.shape[0]):
                self.add_row(cython.address(tally[clusters[row], 0]), cython.address(cells[row, 0]), weights[row], sign)

    def add_sparse(
        self, tally: cython.double[:, ::1], cells, clusters: cython.const[cython.longlong][::1], sign: cython.double = 1
    ) -> None:
        """As `add`, for sparse rows of weight 1. Each counts as a row of zeros, corrected by its stored cells."""
        starts: cython.const[cython.longlong][::1] = cells.starts
        columns: cython.const[cython.int][::1] = cells.columns
        values: cython.const[cython.double][::1] = cells.values
        places: cython.const[cython.longlong][::1] = self.places
        counts: cython.double[::1] = np.zeros(tally.shape[0])
        row: Size
        entry: Size
        i: Size
        with cython.nogil:
            for row in range(clusters.shape[0]):
                line: cython.p_double = cython.address(tally[clusters[row], 0])
                counts[clusters[row]] += sign
                for entry in range(starts[row], starts[row + 1]):
                    value: cython.double = values[entry]
                    if value == value:
                        line[2 + columns[entry]] += sign * value
                    else:
                        line[2 + self.width + columns[entry]] -= sign
                    i = places[columns[entry]]
                    if i >= 0:
                        line[self.starts[i]] -= sign
                        line[
                            self.starts[i] + cython.cast(Size, value) if value == value else self.starts[i + 1] - 1
                        ] += sign
            for row in range(tally.shape[0]):
                line = cython.address(tally[row, 0])
                line[0] += counts[row]
                line[1] += counts[row]
                for i in range(self.width):
                    line[2 + self.width + i] += counts[row]
                for i in range(self.nominal.shape[0]):
                    line[self.starts[i]] += counts[row]

    def centres(self, tally: cython.const[cython.double][:, ::1]) -> np.ndarray:
        """Means, and modes with the first label on a tie. A mode is missing if that is commoner than any label."""
        result = np.empty((tally.shape[0], self.width))
        centres: cython.double[:, ::1] = result
        cluster: Size
        i: Size
        slot: Size
        for cluster in range(tally.shape[0]):
            line: cython.p_const_double = cython.address(tally[cluster, 0])
            for i in range(self.width):
                known: cython.double = line[2 + self.width + i]
                centres[cluster, i] = line[2 + i] / known if known > 0 else NAN
            for i in range(self.nominal.shape[0]):
                best: Size = self.starts[i]
                for slot in range(best, self.starts[i + 1]):
                    best = slot if line[slot] > line[best] else best
                centres[cluster, self.nominal[i]] = best - self.starts[i] if best + 1 < self.starts[i + 1] else NAN
        return result
