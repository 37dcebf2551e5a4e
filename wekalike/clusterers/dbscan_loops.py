# mypy: ignore-errors
# avx2: count_down, link, find_nearest
"""DBSCAN's steps over a tile of lower bounds. Only pairs whose bound is within the radius are measured."""

import cython
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def any_within(bounds: cython.p_const_float, count: Size, limit: cython.float) -> cython.bint:
    found: cython.int = 0
    i: Size
    for i in range(count):
        found |= bounds[i] <= limit
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def root_of(parents: cython.p_longlong, row: Size) -> Size:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@cython.final
@cython.cclass
class Scanner:
    """In each method `bounds` runs from the queries to the stored rows from `first` on."""

    pairwise: PairwiseDistance
    rows: cython.const[cython.double][:, ::1]
    queries: cython.const[cython.double][:, ::1]
    limit: cython.double
    bound_limit: cython.float

    def __init__(self, search, queries) -> None:
        self.pairwise, self.rows, self.queries = search.distance.pairwise, search.placed, queries
        self.limit, self.bound_limit = search.limit, min(search.bound_limit, 1e38) + 1e-37

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def between(self, query: Size, row: Size) -> cython.double:
        return self.pairwise.between(cython.address(self.queries[query, 0]), cython.address(self.rows[row, 0]))

    def count_down(self, first: Size, bounds: cython.const[cython.float][:, ::1], wanted: cython.longlong[::1]) -> bool:
        """Take each neighbour off the number that a query still wants. True once none wants any."""
        is_done: cython.bint = True
        query: Size
        i: Size
        with cython.nogil:
            for query in range(bounds.shape[0]):
                if wanted[query] and any_within(cython.address(bounds[query, 0]), bounds.shape[1], self.bound_limit):
                    for i in range(bounds.shape[1]):
                        if wanted[query] and bounds[query, i] <= self.bound_limit:
                            wanted[query] -= self.between(query, first + i) <= self.limit
                is_done &= wanted[query] == 0
        return is_done

    def link(self, first: Size, bounds: cython.const[cython.float][:, ::1], start: Size, sets: cython.longlong[::1]):
        """Join the sets of neighbours. The queries are the stored rows from `start` on."""
        parents: cython.p_longlong = cython.address(sets[0])
        query: Size
        i: Size
        with cython.nogil:
            shared: Size = root_of(parents, first)  # of the whole tile, or -1
            for i in range(bounds.shape[1]):
                shared = shared if root_of(parents, first + i) == shared else -1
            for query in range(bounds.shape[0]):
                own: Size = root_of(parents, start + query)
                if shared >= 0 and root_of(parents, shared) == own:
                    continue
                if any_within(cython.address(bounds[query, 0]), bounds.shape[1], self.bound_limit):
                    for i in range(bounds.shape[1]):
                        if bounds[query, i] <= self.bound_limit:
                            other: Size = root_of(parents, first + i)
                            if other != own and self.between(query, first + i) <= self.limit:
                                parents[max(own, other)] = min(own, other)
                                own = min(own, other)

    def find_nearest(
        self,
        first: Size,
        bounds: cython.const[cython.float][:, ::1],
        sums: cython.double[::1],
        nearest: cython.longlong[::1],
    ):
        """Keep the nearest row within the radius, the earliest on a tie. `sums` start at infinity."""
        query: Size
        i: Size
        with cython.nogil:
            for query in range(bounds.shape[0]):
                if any_within(cython.address(bounds[query, 0]), bounds.shape[1], self.bound_limit):
                    for i in range(bounds.shape[1]):
                        if bounds[query, i] <= self.bound_limit:
                            total: cython.double = self.between(query, first + i)
                            is_earlier: cython.bint = total == sums[query] and first + i < nearest[query]
                            if total <= self.limit and (total < sums[query] or is_earlier):
                                sums[query], nearest[query] = total, first + i


def joined_roots(sets: cython.longlong[::1], others: cython.const[cython.longlong][::1]) -> None:
    """Join each row's set with that of its partner in `others`, and then point every row at its root."""
    parents: cython.p_longlong = cython.address(sets[0])
    row: Size
    for row in range(sets.shape[0]):
        own: Size = root_of(parents, row)
        other: Size = root_of(parents, others[row])
        parents[max(own, other)] = min(own, other)
    for row in range(sets.shape[0]):
        parents[row] = root_of(parents, row)
