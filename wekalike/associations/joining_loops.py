# mypy: ignore-errors
"""Candidates one item longer, from the frequent itemsets of one size."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def join(
    last: cython.const[cython.int][::1],
    subsets: cython.const[cython.int][:, ::1],
    counts: cython.const[cython.longlong][::1],
    redundant: cython.const[cython.uchar][::1],
    family_starts: cython.const[cython.longlong][::1],
    first: Size,
    end: Size,
    room: Size,
) -> tuple:
    """Extend each set from `first` to `end` by the last item of each later set with the same prefix.

    Gives the subsets of the candidates whose subsets are all frequent, the least count among those
    subsets, and whether any of them is redundant.
    """
    size: Size = subsets.shape[1]
    results = np.empty((room + 1, size + 1), np.int32), np.empty(room, np.int64), np.empty(room, np.uint8)
    out: cython.int[:, ::1] = results[0]
    bounds: cython.longlong[::1] = results[1]
    inherits: cython.uchar[::1] = results[2]
    cursors: cython.longlong[::1] = np.empty(size, np.int64)
    ends: cython.longlong[::1] = np.empty(size, np.int64)
    found: Size = 0
    left: Size
    right: Size
    position: Size
    with cython.nogil:
        for left in range(first, end):
            for position in range(size):
                cursors[position] = family_starts[subsets[left, position]]
                ends[position] = family_starts[subsets[left, position] + 1]
            for right in range(left + 1, ends[size - 1]):
                bound: cython.longlong = min(counts[left], counts[right])
                inherited: cython.uchar = redundant[left] | redundant[right]
                for position in range(size - 1):
                    at: Size = cursors[position]
                    while at < ends[position] and last[at] < last[right]:
                        at += 1
                    cursors[position] = at
                    if at == ends[position] or last[at] != last[right]:
                        break
                    out[found, position] = at
                    bound = min(bound, counts[at])
                    inherited |= redundant[at]
                else:
                    out[found, size - 1], out[found, size] = right, left
                    bounds[found], inherits[found] = bound, inherited
                    found += 1
    return results[0][:found], results[1][:found], results[2][:found].view(bool)


def list_members(
    subsets: cython.const[cython.int][:, ::1],
    last: cython.const[cython.int][::1],
    nodes: cython.longlong[::1],
    out: cython.int[:, ::1],
) -> None:
    """Write each set's last item in its place in `out`, and step `nodes` back to their prefixes."""
    position: Size = subsets.shape[1] - 1
    i: Size
    with cython.nogil:
        for i in range(nodes.shape[0]):
            out[i, position] = last[nodes[i]]
            nodes[i] = subsets[nodes[i], position]
