# mypy: ignore-errors
# avx2: nearest
"""The nearest centre of sparse rows: the sum from a row of zeros, corrected for each stored cell."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN, sqrt
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class SparseSearch:
    pairwise: PairwiseDistance
    places: cython.const[cython.longlong][::1]  # each column's place among the measured ones, or -1
    zeros: cython.const[cython.double][::1]  # a placed row of zeros
    by_column: cython.const[cython.double][:, ::1]
    from_zeros: cython.const[cython.double][::1]
    plain_squares: cython.bint  # Euclid, and no centre has a gap

    def __init__(self, pairwise: PairwiseDistance, centres: np.ndarray, width: int) -> None:
        zeros, places = pairwise.place(np.zeros((1, width))), np.full(width, -1)
        places[np.asarray(pairwise.columns)] = np.arange(pairwise.width)
        self.pairwise, self.places, self.zeros, self.by_column = pairwise, places, zeros[0], centres.T.copy()
        self.from_zeros = pairwise.table(zeros, centres)[0]
        self.plain_squares = not pairwise.manhattan and not np.isnan(centres).any()

    def nearest(
        self,
        starts: cython.const[cython.longlong][::1],
        columns: cython.const[cython.int][::1],
        values: cython.const[cython.double][::1],
        rows: cython.const[cython.longlong][::1],
    ) -> tuple:
        """The nearest centre of some rows, and a lower bound on its lead. Unless that is positive, it is in doubt.

        The third result is the sum to that centre, but for its last digits, or NaN where rounding may have taken more.
        """
        result = np.zeros(rows.shape[0], np.int64), np.empty(rows.shape[0]), np.empty(rows.shape[0])
        least: cython.double[::1] = result[2]
        chosen: cython.longlong[::1] = result[0]
        leads: cython.double[::1] = result[1]
        count: Size = self.from_zeros.shape[0]
        sums: cython.double[::1] = np.empty(count)
        pairwise: PairwiseDistance = self.pairwise
        error: cython.double = (pairwise.width + 8) * 1e-15
        row: Size
        entry: Size
        i: Size
        with cython.nogil:
            for row in range(rows.shape[0]):
                for i in range(count):
                    sums[i] = self.from_zeros[i]
                for entry in range(starts[rows[row]], starts[rows[row] + 1]):
                    place: Size = self.places[columns[entry]]
                    if place >= 0:
                        value: cython.double = values[entry]
                        if pairwise.scaled:
                            value = (value - pairwise.origin[place]) / pairwise.span[place]
                        zero: cython.double = self.zeros[place]
                        centres: cython.p_const_double = cython.address(self.by_column[place, 0])
                        if self.plain_squares and value == value and not pairwise.label_counts[place]:
                            for i in range(count):
                                sums[i] += (value - zero) * ((value - centres[i]) + (zero - centres[i]))
                        else:
                            for i in range(count):
                                sums[i] += pairwise.term(place, value, centres[i]) - pairwise.term(
                                    place, zero, centres[i]
                                )
                best: cython.double = INFINITY
                second: cython.double = INFINITY
                slack: cython.double = 0
                for i in range(count):
                    slack = max(slack, error * (self.from_zeros[i] + sums[i]))
                    chosen[row] = i if sums[i] < best else chosen[row]
                    second = min(second, max(best, sums[i]))
                    best = min(best, sums[i])
                least[row] = best if best > 1e6 * slack else NAN
                best, second = best + slack, second - slack
                leads[row] = second - best if pairwise.manhattan else sqrt(second) - sqrt(best)
        return result
