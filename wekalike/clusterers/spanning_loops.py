# mypy: ignore-errors
"""Prim's minimum spanning tree, which gives the single link without a table of pairs."""

import cython
import numpy as np
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


def grow_tree(
    pairwise: PairwiseDistance,
    by_column: cython.double[:, ::1],
    gaps: cython.bint,
    edges: cython.longlong[:, ::1],
    sums: cython.double[::1],
    outside: Size,
    goal: Size,
) -> None:
    """Move rows into the tree until `goal` are outside it.

    The rows outside come first in every array, and the latest to join comes right after them. Each row has its
    number and its nearest row of the tree in `edges`, and the pairwise distance's sum to that in `sums`.
    """
    latest: cython.double[::1] = np.empty(pairwise.width)
    fresh: cython.double[::1] = np.empty(outside)
    column: Size
    i: Size
    with cython.nogil:
        while outside > goal:
            for column in range(pairwise.width):
                latest[column] = by_column[column, outside]
            first: cython.p_double = cython.address(by_column[0, 0])
            pairwise.to_many(
                cython.address(latest[0]), first, by_column.shape[1], outside, gaps, cython.address(fresh[0])
            )
            best: Size = 0
            for i in range(outside):
                if fresh[i] < sums[i]:
                    sums[i], edges[i, 1] = fresh[i], edges[outside, 0]
                if sums[i] < sums[best]:
                    best = i
            outside -= 1
            sums[best], sums[outside] = sums[outside], sums[best]
            for i in range(2):
                edges[best, i], edges[outside, i] = edges[outside, i], edges[best, i]
            for i in range(pairwise.width):
                by_column[i, best], by_column[i, outside] = by_column[i, outside], by_column[i, best]
