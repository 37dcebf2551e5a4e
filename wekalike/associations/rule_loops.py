# mypy: ignore-errors
"""The metrics, and the loop that splits itemsets into rules.

For a rule X => Y, a rows hold X, b hold Y and c hold both, out of n.
"""

import cython
import numpy as np
from cython.cimports.libc.math import erfc, sqrt

Size = cython.typedef(cython.Py_ssize_t)
Mask = cython.typedef(cython.longlong)  # bit p stands for an itemset's item p
Real = cython.typedef(cython.double)

METRICS = ("confidence", "lift", "leverage", "smoothed_conviction", "conviction")
SPLITS_PER_CALL = cython.declare(Size, 2**23)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score(metric: cython.int, a: Real, b: Real, c: Real, n: Real) -> Real:
    """The brackets are Weka's, since the last bit orders rules that are equal on paper."""
    if metric == 0:
        return c / a
    if metric == 1:
        return (c / a) / (b / n)
    if metric == 2:
        return c / n - (a / n) * (b / n)
    return ((a * (n - b)) / n) / (a - c + (metric == 3))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def chance_of(a: Real, b: Real, c: Real, n: Real) -> Real:
    """The p-value of the chi-squared test on the rule's two-by-two table."""
    margins: Real = a * b * (n - a) * (n - b)
    return erfc(sqrt(n * (c * n - a * b) * (c * n - a * b) / margins / 2)) if margins else 1


def measure(name: str, counts: cython.const[cython.longlong][:, ::1], n: Real) -> np.ndarray:
    """One of METRICS for each row of a, b and c."""
    metric: cython.int = METRICS.index(name)
    result = np.empty(counts.shape[0])
    out: cython.double[::1] = result
    i: Size
    with cython.nogil:
        for i in range(counts.shape[0]):
            out[i] = score(metric, counts[i, 0], counts[i, 1], counts[i, 2], n)
    return result


@cython.final
@cython.cclass
class Splitter:
    """Each array holds a lattice's levels end to end, and `*_starts[size]` is where a level begins."""

    counts: cython.const[cython.longlong][::1]
    roles: cython.const[cython.uchar][::1]  # of a set's last item: 1 suits the premise, 2 the consequent
    subsets: cython.const[cython.int][::1]
    node_starts: cython.const[cython.longlong][::1]
    subset_starts: cython.const[cython.longlong][::1]
    n: Real
    metric: cython.int
    significance: Real
    longest_consequent: Size
    prunes: cython.bint
    passed = cython.declare(cython.longlong, visibility="readonly")  # the rules that met the demands
    # The bar for being written out: a score above `cut`, or equal to it with c of at least `cut_count`.
    cut: Real
    cut_count: cython.longlong
    least: Real
    out: cython.longlong[:, ::1]
    written: Size
    splits: Size

    def __init__(self, arrays, n, metric, significance, longest_consequent, prunes) -> None:
        self.counts, self.roles, self.subsets, self.node_starts, self.subset_starts = arrays
        self.n, self.metric, self.significance = n, METRICS.index(metric), significance
        self.longest_consequent, self.prunes = longest_consequent, prunes

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def without(self, size: Size, node: Size, position: Size) -> Size:
        return self.subsets[self.subset_starts[size] + node * size + position]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_of(self, size: Size, node: Size, kept: Mask) -> cython.longlong:
        """The rows that hold some of a set's items."""
        position: Size
        for position in range(size - 1, -1, -1):
            if not (kept >> position) & 1:
                node = self.without(size, node, position)
                size -= 1
        return self.counts[self.node_starts[size] + node]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def suited(self, size: Size, node: Size, role: cython.int) -> Mask:
        found: Mask = 0
        while size:
            found = 2 * found + (self.roles[self.node_starts[size] + node] & role != 0)
            node = self.without(size, node, size - 1)
            size -= 1
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_explained(self, size: Size, node: Size, premise: Mask, consequent: Mask, suited: Mask) -> cython.bint:
        """True when a part of the premise gives the same consequent with no less confidence."""
        a: cython.longlong = self.count_of(size, node, premise)
        c: cython.longlong = self.counts[self.node_starts[size] + node]
        part: Mask = (premise - 1) & premise
        while part:
            self.splits += 1
            if part & suited and self.count_of(size, node, part | consequent) * a >= c * self.count_of(
                size, node, part
            ):
                return True
            part = (part - 1) & premise
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def judge(self, size: Size, node: Size, consequent: Mask, suited: Mask, a: cython.longlong) -> cython.void:
        premise: Mask = (cython.cast(Mask, 1) << size) - 1 - consequent
        c: cython.longlong = self.counts[self.node_starts[size] + node]
        needs_b: cython.bint = self.metric != 0 or self.significance >= 0
        b: cython.longlong = self.count_of(size, node, consequent) if needs_b else c
        value: Real = score(self.metric, a, b, c, self.n)
        if value < self.least or not premise & suited:
            return
        if self.significance >= 0 and chance_of(a, b, c, self.n) > self.significance:
            return
        if self.prunes and self.is_explained(size, node, premise, consequent, suited):
            return
        self.passed += 1
        if value > self.cut or (value == self.cut and c >= self.cut_count):
            row: cython.p_longlong = cython.address(self.out[self.written, 0])
            row[0], row[1], row[2], row[3], row[4] = a, self.count_of(size, node, consequent), c, node, premise
            self.written += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split(self, size: Size, node: Size) -> cython.void:
        """Move items to the consequent, depth first. A shorter premise never has a better best case."""
        premises = cython.declare(Size[64])
        consequents = cython.declare(Mask[64])
        positions = cython.declare(Size[64])
        c: Real = self.counts[self.node_starts[size] + node]
        for_premise: Mask = self.suited(size, node, 1)
        for_consequent: Mask = self.suited(size, node, 2)
        premises[0], consequents[0], positions[0] = node, 0, size
        depth: Size = 0 if for_premise and for_consequent else -1
        while depth >= 0:
            if positions[depth] == 0:
                depth -= 1
                continue
            self.splits += 1
            positions[depth] -= 1
            premise: Size = self.without(size - depth, premises[depth], positions[depth])
            consequent: Mask = consequents[depth] | cython.cast(Mask, 1) << positions[depth]
            a: cython.longlong = self.counts[self.node_starts[size - depth - 1] + premise]
            if score(self.metric, a, c, c, self.n) < self.least - 1e-9:
                continue
            if consequent & for_consequent:
                self.judge(size, node, consequent, for_premise, a)
            if depth + 1 < min(size - 1, self.longest_consequent):
                depth += 1
                premises[depth], consequents[depth], positions[depth] = premise, consequent, positions[depth - 1]

    def run(self, size: Size, nodes: cython.const[cython.longlong][::1], bars: tuple, enough: Size) -> tuple:
        """Split sets until `enough` rules are written. Gives the sets done, and rows of a, b, c, set, premise."""
        self.least, self.cut, self.cut_count = bars
        self.out = result = np.empty((enough + (cython.cast(Size, 1) << size), 5), np.int64)
        self.written = self.splits = 0
        done: Size = 0
        with cython.nogil:
            while done < nodes.shape[0] and self.written < enough and self.splits < SPLITS_PER_CALL:
                self.split(size, nodes[done])
                done += 1
        return done, result[: self.written].copy()
