# mypy: ignore-errors
"""OneR's intervals over one sorted column."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class Intervals:
    values: cython.const[cython.double][::1]
    classes: cython.const[cython.int][::1]
    rows: cython.const[cython.int][::1]
    counts: cython.longlong[:, ::1]  # rows by class: in the open interval, and in the next group of equal values

    def __init__(self, columns, class_count) -> None:
        self.values, self.classes, self.rows = columns.values, columns.classes, columns.rows
        self.counts = np.zeros((2, class_count), np.int64)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, which: Size, start: Size, end: Size, best: Size) -> Size:
        """Add entries to one of the two counts, and return its commonest class, the first on a tie."""
        counts: cython.p_longlong = cython.address(self.counts[which, 0])
        entry: Size
        for entry in range(start, end):
            own: Size = self.classes[entry]
            counts[own] += self.rows[entry]
            if counts[own] > counts[best] or (counts[own] == counts[best] and own < best):
                best = own
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self, which: Size, start: Size, end: Size) -> cython.void:
        entry: Size
        for entry in range(start, end):
            self.counts[which, self.classes[entry]] = 0

    def find(self, start: Size, end: Size, bucket: Size) -> tuple:
        """The first entry and the class of each interval, and the rows that they get right."""
        result = np.empty((2, end - start), np.int64)
        found: cython.longlong[:, ::1] = result
        size: Size = 0
        correct: Size = 0
        opened: Size = start
        best: Size = 0
        with cython.nogil:
            while start < end:
                stop: Size = start + 1
                while stop < end and self.values[stop] == self.values[start]:
                    stop += 1
                favourite: Size = self.count(1, start, stop, 0)
                self.clear(1, start, stop)
                if size == 0 or (self.counts[0, best] >= bucket and favourite != best):
                    correct += self.counts[0, best]
                    self.clear(0, opened, start)
                    opened, best = start, 0
                    found[0, size] = start
                    size += 1
                best = self.count(0, start, stop, best)
                found[1, size - 1] = best
                start = stop
            correct += self.counts[0, best]
            self.clear(0, opened, end)
        return result[0, :size], result[1, :size], correct
