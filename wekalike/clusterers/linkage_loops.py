# mypy: ignore-errors
"""Clusters that merge two at a time. A cluster is known by its earliest row."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, floor, sqrt
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)

# The order of the links that `Forest` takes. The last two need no table of pairs.
LINKS = ("single", "complete", "adjcomplete", "average", "mean", "minimum-variance", "centroid", "ward")
SINGLE = cython.declare(cython.int, 0)
ADJCOMPLETE = cython.declare(cython.int, 2)
AVERAGE = cython.declare(cython.int, 3)
MEAN = cython.declare(cython.int, 4)
VARIANCE = cython.declare(cython.int, 5)
CENTROID = cython.declare(cython.int, 6)
WARD = cython.declare(cython.int, 7)


@cython.final
@cython.cclass
class Forest:
    pairwise: PairwiseDistance
    link: cython.int
    count: Size
    cells: cython.const[cython.double][:, ::1]
    placed: cython.const[cython.double][:, ::1]
    is_label: cython.const[cython.longlong][::1]
    pairs: cython.const[cython.longlong][::1]  # where each row's pairs with later rows begin in `across`, less its own
    across: cython.double[::1]  # for two clusters, the least, the greatest or the sum of distances between them
    within: cython.double[::1]  # the same inside a cluster; for WARD, the sum of distances to its centroid
    sizes: cython.longlong[::1]  # 0 once a cluster has joined an earlier one
    following: cython.longlong[::1]  # the members of a cluster in merge order, as a linked list that ends in -1
    last: cython.longlong[::1]
    totals: cython.double[:, ::1]
    centroids: cython.double[:, ::1]  # placed, with a spare row
    scratch: cython.double[:, ::1]
    bounds: cython.double[::1]  # no later cluster is nearer than this
    heap: cython.double[:, ::1]  # a distance, and two clusters and their joint size as one number
    heap_size: Size
    adds_afresh: cython.bint
    merges: cython.longlong[:, ::1]
    heights: cython.double[::1]
    merged = cython.declare(Size, visibility="readonly")

    def __init__(self, pairwise: PairwiseDistance, link: str, cells, placed, label_counts, across) -> None:
        """`across` has the distance of every pair of rows, in the order (0, 1), (0, 2), ..., and is overwritten."""
        self.pairwise, self.link, self.count = pairwise, LINKS.index(link), len(cells)
        self.cells, self.placed, self.is_label, self.across = cells, placed, label_counts, across
        rows = np.arange(self.count)
        self.pairs = rows * (2 * self.count - rows - 3) // 2 - 1
        self.within, self.sizes = np.zeros(self.count), np.ones(self.count, np.int64)
        self.following, self.last = np.full(self.count, -1), rows
        if self.link >= CENTROID:
            self.totals, self.centroids = cells.copy(), np.vstack([placed, placed[:1]])
            self.scratch = np.empty((2, cells.shape[1]))
        if self.link == WARD:  # a row with a missing value is some way from itself
            sums = pairwise.paired(placed, placed, rows)
            self.within = sums if pairwise.manhattan else np.sqrt(sums)
        self.bounds = np.full(self.count, -np.inf)
        self.merges, self.heights = np.empty((self.count, 2), np.int64), np.empty(self.count)

    def result(self) -> tuple:
        return np.asarray(self.merges)[: self.merged], np.asarray(self.heights)[: self.merged]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def pair(self, a: Size, b: Size) -> cython.p_double:
        return cython.address(self.across[self.pairs[a] + b if a < b else self.pairs[b] + a])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def length(self, a: cython.p_const_double, b: cython.p_const_double) -> cython.double:
        return self.pairwise.between(a, b) if self.pairwise.manhattan else sqrt(self.pairwise.between(a, b))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def joint_centroid(self, a: Size, b: Size, totals: cython.p_double, placed: cython.p_double) -> cython.void:
        """As in Weka, the codes of labels are averaged too, and cut to a whole number."""
        column: Size
        member: Size = b
        for column in range(self.cells.shape[1]):
            totals[column] = self.totals[a, column]
        while member >= 0:
            for column in range(self.cells.shape[1]):
                totals[column] += self.cells[member, column]
            member = self.following[member]
        for column in range(self.cells.shape[1]):
            mean: cython.double = totals[column] / (self.sizes[a] + self.sizes[b])
            self.scratch[1, column] = floor(mean) if self.is_label[column] else mean
        self.pairwise.place_row(cython.address(self.scratch[1, 0]), placed)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def joint_spread(self, a: Size, b: Size) -> cython.double:
        centroid: cython.p_double = cython.address(self.centroids[self.count, 0])
        self.joint_centroid(a, b, cython.address(self.scratch[0, 0]), centroid)
        total: cython.double = 0
        side: Size
        for side in range(2):
            member: Size = b if side else a
            while member >= 0:
                total += self.length(centroid, cython.address(self.placed[member, 0]))
                member = self.following[member]
        size: Size = self.sizes[a] + self.sizes[b]
        return total / size * size  # Weka's rounding

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fresh_mean(self, a: Size, b: Size) -> cython.double:
        """AVERAGE or MEAN from the rows' own distances, added in Weka's order."""
        total: cython.double = 0
        terms: Size = 0
        self.following[self.last[a]] = b
        first: Size = a
        while first != (b if self.link == AVERAGE else -1):
            second: Size = b if self.link == AVERAGE else self.following[first]
            while second >= 0:
                total += self.pair(first, second)[0]
                terms += 1
                second = self.following[second]
            first = self.following[first]
        self.following[self.last[a]] = -1
        return total / terms

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def gap(self, a: Size, b: Size) -> cython.double:
        """The link between two clusters, of which `a` is the earlier."""
        if self.link == CENTROID:
            return self.length(cython.address(self.centroids[a, 0]), cython.address(self.centroids[b, 0]))
        if self.link == WARD:
            return self.joint_spread(a, b) - self.within[a] - self.within[b]
        if self.adds_afresh:
            return self.fresh_mean(a, b)
        across: cython.double = self.across[self.pairs[a] + b]
        size: Size = self.sizes[a] + self.sizes[b]
        if self.link == ADJCOMPLETE:
            return across - max(self.within[a], self.within[b])
        if self.link == AVERAGE:
            return across / (self.sizes[a] * self.sizes[b])
        if self.link == MEAN:
            return (across + self.within[a] + self.within[b]) / (size * (size - 1) // 2)
        return across

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def join_pairs(self, a: Size, b: Size) -> cython.void:
        between: cython.double = self.pair(a, b)[0]
        other: Size
        for other in range(self.count):
            if self.sizes[other] and other != a and other != b:
                kept: cython.p_double = self.pair(a, other)
                lost: cython.double = self.pair(b, other)[0]
                if self.link == SINGLE:
                    kept[0] = min(kept[0], lost)
                elif self.link <= ADJCOMPLETE:
                    kept[0] = max(kept[0], lost)
                elif self.link == VARIANCE:  # Lance and Williams' formula
                    size: Size = self.sizes[other]
                    square: cython.double = (self.sizes[a] + size) * kept[0] * kept[0] - size * between * between
                    square += (self.sizes[b] + size) * lost * lost
                    kept[0] = sqrt(max(square, 0.0) / (self.sizes[a] + self.sizes[b] + size))
                else:
                    kept[0] += lost
        if self.link == ADJCOMPLETE:
            self.within[a] = max(self.within[a], self.within[b], between)
        else:
            self.within[a] += self.within[b] + between

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(self, a: Size, b: Size, height: cython.double) -> cython.void:
        self.merges[self.merged, 0], self.merges[self.merged, 1], self.heights[self.merged] = a, b, height
        self.merged += 1
        if self.link == WARD:
            self.within[a] = self.joint_spread(a, b)
        if self.link >= CENTROID:
            self.joint_centroid(a, b, cython.address(self.totals[a, 0]), cython.address(self.centroids[a, 0]))
        elif not self.adds_afresh:
            self.join_pairs(a, b)
        self.following[self.last[a]], self.last[a] = b, self.last[b]
        self.sizes[a], self.sizes[b] = self.sizes[a] + self.sizes[b], 0
        self.bounds[a], self.bounds[b] = -INFINITY, INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tie_matters(self, a: Size, b: Size, height: cython.double) -> cython.bint:
        """Equal rows may merge in any order. So may separate pairs, if no merge brings clusters nearer."""
        if self.link == ADJCOMPLETE or self.link == WARD:
            return True
        if height == 0 or self.link > AVERAGE:
            return height != 0
        i: Size
        for i in range(self.count):
            if self.sizes[i] and i != a and i != b:
                nearer: cython.double = min(self.gap(min(a, i), max(a, i)), self.gap(min(b, i), max(b, i)))
                if nearer - height <= 1e-13 * height:
                    return True
        return False

    def merge_by_bounds(self, goal: Size, scans: Size, shows_tree: cython.bint) -> bool:
        """Merge the closest pair, the earliest on a tie, up to `goal` merges or for a number of scans.

        Returns whether a tie was met that could change the clusters, or the tree if that is shown.
        """
        tied: cython.bint = False
        i: Size
        with cython.nogil:
            while scans and self.merged < goal:
                scans -= 1
                a: Size = 0
                rival: cython.double = INFINITY
                for i in range(1, self.count):
                    rival = min(rival, max(self.bounds[i], self.bounds[a]))
                    a = i if self.bounds[i] < self.bounds[a] else a
                best: cython.double = INFINITY
                b: Size = a
                for i in range(a + 1, self.count):
                    if self.sizes[i]:
                        value: cython.double = self.gap(a, i)
                        rival = min(rival, max(best, value))
                        b = i if value < best else b
                        best = min(best, value)
                if best > self.bounds[a]:
                    self.bounds[a] = best
                    continue
                if rival - best <= 1e-13 * abs(best):
                    tied = tied or shows_tree or self.merged + 1 == goal or self.tie_matters(a, b, best)
                self.merge(a, b, best)
                for i in range(a):
                    if self.sizes[i]:
                        self.bounds[i] = min(self.bounds[i], self.gap(i, a))
        return tied

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push(self, a: Size, b: Size) -> cython.void:
        value: cython.double = self.gap(a, b)
        self.heap_size += 1
        at: Size = self.heap_size
        while at > 1 and self.heap[at // 2, 0] > value:
            self.heap[at, 0], self.heap[at, 1] = self.heap[at // 2, 0], self.heap[at // 2, 1]
            at //= 2
        self.heap[at, 0], self.heap[at, 1] = value, a << 32 | b << 16 | self.sizes[a] + self.sizes[b]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pop(self) -> cython.void:
        value: cython.double = self.heap[self.heap_size, 0]
        code: cython.double = self.heap[self.heap_size, 1]
        self.heap_size -= 1
        at: Size = 1
        while 2 * at <= self.heap_size:
            child: Size = 2 * at
            child += (child < self.heap_size) & (self.heap[child + 1, 0] < self.heap[child, 0])
            if not value > self.heap[child, 0]:
                break
            self.heap[at, 0], self.heap[at, 1] = self.heap[child, 0], self.heap[child, 1]
            at = child
        self.heap[at, 0], self.heap[at, 1] = value, code

    def fill_heap(self) -> None:
        """Queue every pair. This is for fewer than 2¹⁶ rows."""
        # The last bit of a mean can decide a tie. Weka's sums cost too much to repeat on many rows.
        self.adds_afresh = (self.link == AVERAGE or self.link == MEAN) and self.count <= 400
        self.heap = np.empty((self.count * self.count + 2, 2))
        a: Size
        b: Size
        with cython.nogil:
            for a in range(self.count):
                for b in range(a + 1, self.count):
                    self.push(a, b)

    def merge_by_heap(self, goal: Size, pops: Size) -> None:
        """Merge the closest pair, up to `goal` merges. Ties fall as the heap leaves them, which is Weka's way."""
        i: Size
        with cython.nogil:
            while pops > 0 and self.merged < goal:
                pops -= 1
                height: cython.double = self.heap[1, 0]
                code: cython.longlong = cython.cast(cython.longlong, self.heap[1, 1])
                a: Size = code >> 32
                b: Size = code >> 16 & 0xFFFF
                self.pop()
                if self.sizes[a] and self.sizes[b] and self.sizes[a] + self.sizes[b] == code & 0xFFFF:
                    self.merge(a, b, height)
                    pops -= self.count
                    for i in range(self.count):
                        if self.sizes[i] and i != a:
                            self.push(min(a, i), max(a, i))
