# mypy: ignore-errors
"""The exchanges by which Weka groups rows by class. No sort gives the same order."""

import cython


def gather_classes(classes: cython.longlong[::1], rows: cython.longlong[::1]) -> None:
    """Reorder both arrays in place, so that each class forms one block."""
    count: cython.Py_ssize_t = rows.shape[0]
    block_end: cython.Py_ssize_t = 0
    label: cython.longlong
    i: cython.Py_ssize_t
    with cython.nogil:
        while block_end < count:
            label = classes[block_end]
            block_end += 1
            for i in range(block_end, count):
                if classes[i] == label:
                    classes[i], classes[block_end] = classes[block_end], label
                    rows[i], rows[block_end] = rows[block_end], rows[i]
                    block_end += 1
