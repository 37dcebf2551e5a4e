# mypy: ignore-errors
"""Shapley values of trees (Lundberg and others 2020), in time that is linear in the nodes.

A node adds its step to a row with the weight Π (o if the column is known, else z) over the columns on its path.
Here o is 1 if the row passes all that column's tests, and z is the share of training rows that did. The Shapley value
of a column in such a product is (o − z) ∫₀¹ Π f(t) dt over the other columns, where f(t) = z + (o − z)t. That is a
polynomial, so a few Gauss points give it exactly.
"""

import cython
import numpy as np
from cython.cimports.libc.math import isnan

Size = cython.typedef(cython.Py_ssize_t)


def trace(forest) -> tuple:
    """For each node: the nearest node above that tests its column, z, its share of all rows, and its path's columns."""
    parents: cython.const[cython.longlong][::1] = forest.parents
    columns: cython.const[cython.longlong][::1] = forest.columns
    shares: cython.const[cython.double][::1] = forest.shares
    earlier: cython.longlong[::1] = np.full(parents.shape[0], -1, np.int64)
    column_shares: cython.double[::1] = np.ones(parents.shape[0])
    reaches: cython.double[::1] = np.ones(parents.shape[0])
    counts: cython.longlong[::1] = np.zeros(parents.shape[0], np.int64)
    node: Size
    with cython.nogil:
        for node in range(parents.shape[0]):
            above: Size = parents[node]
            if above < 0:
                continue
            reaches[node], counts[node] = reaches[above] * shares[node], counts[above]
            while parents[above] >= 0 and columns[above] != columns[node]:
                above = parents[above]
            if parents[above] >= 0:
                earlier[node], column_shares[node] = above, column_shares[above] * shares[node]
            else:
                counts[node], column_shares[node] = counts[node] + 1, shares[node]
    return np.asarray(earlier), np.asarray(column_shares), np.asarray(reaches), np.asarray(counts)


def add_amounts(
    forest,
    paths,
    trees: cython.const[cython.longlong][::1],
    steps: cython.const[cython.double][::1],
    slots: cython.const[cython.longlong][::1],
    cells: cython.const[cython.double][:, ::1],
    amounts: cython.double[:, ::1],
) -> None:
    """Add the values from some trees. `cells` and `amounts` have a column for each row; `slots` joins their rows."""
    starts: cython.const[cython.longlong][::1] = forest.starts
    parents: cython.const[cython.longlong][::1] = forest.parents
    sources: cython.const[cython.longlong][::1] = forest.sources
    shares: cython.const[cython.double][::1] = forest.shares
    ranges: cython.const[cython.double][:, ::1] = forest.ranges
    is_outside: cython.const[cython.uchar][::1] = forest.is_outside.view(np.uint8)
    if_missing: cython.const[cython.schar][::1] = forest.if_missing
    earlier: cython.const[cython.longlong][::1] = paths.earlier
    column_shares: cython.const[cython.double][::1] = paths.column_shares
    point_counts: cython.const[cython.longlong][::1] = paths.point_counts
    rules: cython.const[cython.double][:, :, ::1] = paths.rules
    rows: Size = cells.shape[1]
    largest: Size = np.diff(starts).max()
    products: cython.double[:, :, ::1] = np.empty((largest, rules.shape[2], rows))
    # 1 for a row that reaches the node's test as far as its column goes, and 1 for a row that passes it too.
    states: cython.double[:, :, ::1] = np.empty((largest, 2, rows))
    tree: Size
    node: Size
    q: Size
    i: Size
    with cython.nogil:
        for tree in range(trees.shape[0]):
            root: Size = starts[trees[tree]]
            end: Size = starts[trees[tree] + 1]
            points: Size = point_counts[trees[tree]]
            products[0, :, :] = 1
            for node in range(root + 1, end):
                tested: cython.p_double = cython.address(states[node - root, 0, 0])
                passed: cython.p_double = tested + rows
                for i in range(rows):
                    value: cython.double = cells[sources[node], i]
                    tested[i] = states[earlier[node] - root, 1, i] if earlier[node] >= 0 else 1
                    passes: cython.int = (value > ranges[node, 0]) & (value <= ranges[node, 1]) ^ is_outside[node]
                    if isnan(value):
                        tested[i], passes = tested[i] * (if_missing[node] >= 0), if_missing[node]
                    passed[i] = tested[i] * passes
                z: cython.double = column_shares[node]
                for q in range(points):
                    t: cython.double = rules[points, 0, q]
                    before: cython.double = z / shares[node] * (1 - t) + t
                    on_failing: cython.double = z * (1 - t) / before - shares[node]
                    on_passing: cython.double = t / before
                    share: cython.double = shares[node]
                    above: cython.p_double = cython.address(products[parents[node] - root, q, 0])
                    own: cython.p_double = cython.address(products[node - root, q, 0])
                    for i in range(rows):
                        own[i] = above[i] * (share + tested[i] * on_failing + passed[i] * on_passing)
            for node in range(root + 1, end):
                own, share = cython.address(products[node - root, 0, 0]), steps[node]
                for i in range(points * rows):
                    own[i] *= share
            # Each node gathers the products below it, and is credited with what its test changes in (o − z) / f.
            for node in range(end - 1, root, -1):
                tested = cython.address(states[node - root, 0, 0])
                passed, z = tested + rows, column_shares[node]
                out: cython.p_double = cython.address(amounts[slots[sources[node]], 0])
                for q in range(points):
                    t = rules[points, 0, q]
                    weight: cython.double = rules[points, 1, q]
                    on_failing = weight * (-1 / (1 - t) - (shares[node] - z) / (z * (1 - t) + shares[node] * t))
                    on_passing = weight * ((1 - z) / (z * (1 - t) + t) + 1 / (1 - t))
                    above = cython.address(products[parents[node] - root, q, 0])
                    own = cython.address(products[node - root, q, 0])
                    for i in range(rows):
                        out[i] += own[i] * (tested[i] * on_failing + passed[i] * on_passing)
                        above[i] += own[i]
