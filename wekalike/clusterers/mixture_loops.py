# mypy: ignore-errors
# avx512: share_out, sums
"""One pass of EM: each row's share in every cluster, and the sums from which the next parameters follow."""

import cython
import numpy as np
from cython.cimports.libc.math import log, sqrt
from cython.cimports.wekalike.core.numerics.exponential_loops import odds_against_top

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
    lines: cython.longlong[::1]  # where each column begins in the table
    has_numbers: cython.bint
    table: cython.const[cython.double][:, ::1]
    terms: cython.double[:, ::1]  # the constant; each mean and 1 / (2σ²); each label's log probability

    def __init__(self, label_counts: np.ndarray, table: np.ndarray) -> None:
        self.label_counts, self.table, self.terms, self.count = label_counts, table, table.copy(), table.shape[1]
        self.lines = np.empty(len(label_counts), np.int64)
        cluster: Size
        column: Size
        label: Size
        for cluster in range(self.count):
            constant: cython.double = log(self.table[0, cluster])
            line: Size = 1
            for column in range(self.label_counts.shape[0]):
                labels: Size = self.label_counts[column]
                self.lines[column], self.has_numbers = line, self.has_numbers or not labels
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
    def share_out(
        self, cells: cython.p_const_double, size: Size, shares: cython.p_double, densities: cython.p_double
    ) -> cython.void:
        """The memberships of up to 64 rows, in a line of 64 for each cluster. `densities`, if given, gets logs."""
        count: Size = self.count
        width: Size = self.label_counts.shape[0]
        terms: cython.p_const_double = cython.address(self.terms[0, 0])
        values = cython.declare(cython.double[64])
        top = cython.declare(cython.double[64])
        total = cython.declare(cython.double[64])
        column: Size
        cluster: Size
        i: Size
        for cluster in range(count):
            for i in range(size):
                shares[64 * cluster + i] = terms[cluster]
        terms += count
        for column in range(width):
            for i in range(size):
                values[i] = cells[i * width + column]
            for cluster in range(count):
                own: cython.p_double = shares + 64 * cluster
                if self.label_counts[column]:
                    for i in range(size):
                        if values[i] == values[i]:
                            own[i] += terms[cython.cast(Size, values[i]) * count + cluster]
                else:
                    mean: cython.double = terms[cluster]
                    steepness: cython.double = terms[count + cluster]
                    for i in range(size):
                        own[i] -= (values[i] - mean) * (values[i] - mean) * steepness
            terms += (self.label_counts[column] or 2) * count
        odds_against_top(shares, count, size, -60, top, total)
        for cluster in range(count):
            for i in range(size):
                shares[64 * cluster + i] /= total[i]
        for i in range(size if densities else 0):
            densities[i] = top[i] + log(total[i])

    def apply(self, cells: cython.const[cython.double][:, ::1], with_densities: cython.bint = True):
        """The log density and the memberships of each row."""
        result = np.empty(cells.shape[0] if with_densities else 0), np.empty((cells.shape[0], self.count))
        densities: cython.double[::1] = result[0]
        memberships: cython.double[:, ::1] = result[1]
        shares: cython.double[::1] = np.empty(64 * self.count)
        start: Size
        cluster: Size
        i: Size
        with cython.nogil:
            for start in range(0, cells.shape[0], 64):
                size: Size = min(64, cells.shape[0] - start)
                logs: cython.p_double = cython.address(densities[start]) if with_densities else cython.NULL
                self.share_out(cython.address(cells[start, 0]), size, cython.address(shares[0]), logs)
                for cluster in range(self.count):
                    for i in range(size):
                        memberships[start + i, cluster] = shares[64 * cluster + i]
        return result

    def sums(self, cells: cython.const[cython.double][:, ::1], weights: cython.const[cython.double][::1]):
        """The weighted sum of the log densities, and the sums for the next parameters."""
        width: Size = cells.shape[1]
        result = np.zeros((self.table.shape[0], self.count))
        sums: cython.double[:, ::1] = result
        # For each cluster, the columns' means and their first and second moments lie side by side, as vectors.
        moments: cython.double[:, :, ::1] = np.zeros((self.count, 3, width))
        shares: cython.double[::1] = np.empty(64 * self.count)
        densities = cython.declare(cython.double[64])
        likelihood: cython.double = 0
        start: Size
        cluster: Size
        column: Size
        i: Size
        with cython.nogil:
            for cluster in range(self.count):
                for column in range(width):
                    moments[cluster, 0, column] = self.table[self.lines[column], cluster]
            for start in range(0, cells.shape[0], 64):
                size: Size = min(64, cells.shape[0] - start)
                self.share_out(cython.address(cells[start, 0]), size, cython.address(shares[0]), densities)
                for i in range(size):
                    likelihood += weights[start + i] * densities[i]
                for cluster in range(self.count):
                    own: cython.p_double = cython.address(shares[64 * cluster])
                    for i in range(size):
                        own[i] *= weights[start + i]
                        sums[0, cluster] += own[i]
                    means: cython.p_double = cython.address(moments[cluster, 0, 0])
                    for i in range(size if self.has_numbers else 0):
                        share: cython.double = own[i]
                        row: cython.p_const_double = cython.address(cells[start + i, 0])
                        for column in range(width):
                            gap: cython.double = row[column] - means[column]
                            means[width + column] += share * gap
                            means[2 * width + column] += share * gap * gap
                    for column in range(width):
                        for i in range(size if self.label_counts[column] else 0):
                            value: cython.double = cells[start + i, column]
                            if value == value:
                                sums[self.lines[column] + cython.cast(Size, value), cluster] += own[i]
            for cluster in range(self.count):
                for column in range(width):
                    for i in range(0 if self.label_counts[column] else 2):
                        sums[self.lines[column] + i, cluster] = moments[cluster, 1 + i, column]
        return likelihood, result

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
