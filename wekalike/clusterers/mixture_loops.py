# mypy: ignore-errors
"""One pass of EM: each row's share in every cluster, and the sums from which the next parameters follow."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, log, sqrt

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class Densities:
    """A mixture's parameters, as one table with a column for each cluster.

    Its rows are the priors; the mean and then the deviation of each numeric column; and for each nominal column
    the count of every label. Sums have the same layout, with moments about the means in place of those two.
    """

    count: Size
    label_counts: cython.const[cython.longlong][::1]
    table: cython.const[cython.double][:, ::1]
    terms: cython.double[:, ::1]  # the constant; each mean and 1 / (2σ²); each label's log probability

    def __init__(self, label_counts: np.ndarray, table: np.ndarray) -> None:
        self.label_counts, self.table, self.terms, self.count = label_counts, table, table.copy(), table.shape[1]
        cluster: Size
        column: Size
        label: Size
        for cluster in range(self.count):
            constant: cython.double = log(self.table[0, cluster])
            line: Size = 1
            for column in range(self.label_counts.shape[0]):
                labels: Size = self.label_counts[column]
                total: cython.double = 0
                for label in range(line, line + labels):
                    total += self.table[label, cluster]
                for label in range(line, line + labels):
                    self.terms[label, cluster] = log(self.table[label, cluster] / total)
                if not labels:
                    deviation: cython.double = self.table[line + 1, cluster]
                    self.terms[line + 1, cluster] = 0.5 / (deviation * deviation)
                    constant -= log(deviation) + 0.9189385332046727  # ln √(2π)
                line += labels if labels else 2
            self.terms[0, cluster] = constant

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def share_out(self, row: cython.p_const_double, shares: cython.p_double) -> cython.double:
        """Fill in the row's memberships, and return its log density."""
        count: Size = self.count
        terms: cython.p_const_double = cython.address(self.terms[0, 0])
        column: Size
        i: Size
        for i in range(count):
            shares[i] = terms[i]
        terms += count
        for column in range(self.label_counts.shape[0]):
            value: cython.double = row[column]
            if self.label_counts[column]:
                if value == value:
                    for i in range(count):
                        shares[i] += terms[cython.cast(Size, value) * count + i]
                terms += self.label_counts[column] * count
            else:
                for i in range(count):
                    shares[i] -= (value - terms[i]) * (value - terms[i]) * terms[count + i]
                terms += 2 * count
        top: cython.double = -INFINITY
        total: cython.double = 0
        for i in range(count):
            top = max(top, shares[i])
        for i in range(count):
            shares[i] = 1 if shares[i] == top else exp(shares[i] - top) if shares[i] - top > -60 else 0
            total += shares[i]
        for i in range(count):
            shares[i] /= total
        return top + log(total)

    def apply(self, cells: cython.const[cython.double][:, ::1]):
        """The log density and the memberships of each row."""
        result = np.empty(cells.shape[0]), np.empty((cells.shape[0], self.count))
        densities: cython.double[::1] = result[0]
        shares: cython.double[:, ::1] = result[1]
        row: Size
        with cython.nogil:
            for row in range(cells.shape[0]):
                densities[row] = self.share_out(cython.address(cells[row, 0]), cython.address(shares[row, 0]))
        return result

    def sums(self, cells: cython.const[cython.double][:, ::1], weights: cython.const[cython.double][::1]):
        """The weighted sum of the log densities, and the sums for the next parameters."""
        result = np.zeros((self.table.shape[0] + 1, self.count))
        view: cython.double[:, ::1] = result
        count: Size = self.count
        shares: cython.p_double = cython.address(view[self.table.shape[0], 0])
        likelihood: cython.double = 0
        row: Size
        column: Size
        i: Size
        with cython.nogil:
            for row in range(cells.shape[0]):
                likelihood += weights[row] * self.share_out(cython.address(cells[row, 0]), shares)
                sums: cython.p_double = cython.address(view[0, 0])
                for i in range(count):
                    shares[i] *= weights[row]
                    sums[i] += shares[i]
                start: Size = count
                for column in range(cells.shape[1]):
                    value: cython.double = cells[row, column]
                    if self.label_counts[column]:
                        if value == value:
                            for i in range(count):
                                sums[start + cython.cast(Size, value) * count + i] += shares[i]
                        start += self.label_counts[column] * count
                    else:
                        means: cython.p_const_double = cython.address(self.table[0, 0]) + start
                        for i in range(count):
                            gap: cython.double = value - means[i]
                            sums[start + i] += shares[i] * gap
                            sums[start + count + i] += shares[i] * gap * gap
                        start += 2 * count
        return likelihood, result[: self.table.shape[0]]

    def updated(self, sums: np.ndarray, least: cython.double, overall: cython.const[cython.double][::1]):
        """The next table, and where in it a deviation of at most `least` gave way to the column's `overall` one."""
        result = sums + 1, np.zeros(sums.shape, np.bool_)  # each label's count starts at 1
        new: cython.double[:, ::1] = result[0]
        widened: cython.uchar[:, ::1] = result[1].view(np.uint8)
        moments: cython.const[cython.double][:, ::1] = sums
        total: cython.double = 0
        cluster: Size
        column: Size
        for cluster in range(self.count):
            total += moments[0, cluster]
        for cluster in range(self.count):
            weight: cython.double = moments[0, cluster]
            new[0, cluster] = weight / total
            line: Size = 1
            for column in range(self.label_counts.shape[0]):
                if not self.label_counts[column]:
                    shift: cython.double = moments[line, cluster] / weight if weight > 0 else 0
                    deviation: cython.double = sqrt(moments[line + 1, cluster] / weight - shift * shift)
                    widened[line + 1, cluster] = not deviation > least
                    new[line, cluster] = self.table[line, cluster] + shift
                    new[line + 1, cluster] = deviation if deviation > least else overall[column]
                line += self.label_counts[column] if self.label_counts[column] else 2
        return result
