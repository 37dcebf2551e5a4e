# mypy: ignore-errors
"""Which rows may have changed cluster since the centres moved."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def unsettled_rows(
    leads: cython.double[::1],
    clusters: cython.const[cython.longlong][::1],
    drifts: cython.const[cython.double][::1],
    start: Size,
    stop: Size,
) -> np.ndarray:
    """Wear down each row's lead by its own centre's drift and the greatest other one. Returns those left with none."""
    result = np.empty(stop - start + 1, np.int64)
    rows: cython.longlong[::1] = result
    top: Size = 0
    runner_up: cython.double = 0
    count: Size = 0
    i: Size
    with cython.nogil:
        for i in range(1, drifts.shape[0]):
            runner_up = max(runner_up, min(drifts[i], drifts[top]))
            top = i if drifts[i] > drifts[top] else top
        greatest: cython.double = drifts[top]
        for i in range(start, stop):
            leads[i] -= drifts[clusters[i]] + (runner_up if clusters[i] == top else greatest)
            rows[count] = i
            count += not leads[i] > 0
    return result[:count]


def record(
    rows: cython.const[cython.longlong][::1],
    chosen: cython.const[cython.longlong][::1],
    new_leads: cython.const[cython.double][::1],
    clusters: cython.longlong[::1],
    leads: cython.double[::1],
) -> np.ndarray:
    """Store what a search found. Returns the rows that changed cluster, and below them their old clusters."""
    result = np.empty((2, rows.shape[0] + 1), np.int64)
    moves: cython.longlong[:, ::1] = result
    count: Size = 0
    i: Size
    with cython.nogil:
        for i in range(rows.shape[0]):
            moves[0, count], moves[1, count] = rows[i], clusters[rows[i]]
            count += clusters[rows[i]] != chosen[i]
            clusters[rows[i]], leads[rows[i]] = chosen[i], new_leads[i]
    return result[:, :count]
