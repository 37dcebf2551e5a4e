# mypy: ignore-errors
"""Passes over a table's cells, dense or sparse. Each value that a column can hold has a numbered slot."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class ItemCells:
    """Column c has the slots from first_slots[c]. Its last slot takes missing and unforeseen values."""

    starts: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    values: cython.const[cython.double][::1]
    first_slots: cython.const[cython.longlong][::1]
    sparse: cython.bint

    def __init__(self, starts, columns, values, first_slots) -> None:
        """Dense rows have no `columns`."""
        self.starts, self.columns, self.values, self.first_slots = starts, columns, values, first_slots
        self.sparse = columns is not None

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, entry: Size, column: Size) -> Size:
        first: Size = self.first_slots[column]
        spare: Size = self.first_slots[column + 1] - first - 1
        value: cython.double = self.values[entry]
        return first + (cython.cast(Size, value) if 0 <= value < spare else spare)

    def count_slots(self, first_row: Size, end_row: Size) -> np.ndarray:
        """How many stored cells fall in each slot."""
        result = np.zeros(self.first_slots[self.first_slots.shape[0] - 1], np.int64)
        counts: cython.longlong[::1] = result
        row: Size
        entry: Size
        with cython.nogil:
            for row in range(first_row, end_row):
                start: Size = self.starts[row]
                for entry in range(start, self.starts[row + 1]):
                    counts[self.slot(entry, self.columns[entry] if self.sparse else entry - start)] += 1
        return result

    def list_codes(
        self,
        first_row: Size,
        end_row: Size,
        codes: cython.const[cython.int][::1],
        implied: cython.const[cython.longlong][::1],
    ) -> tuple:
        """Each row's number of codes, and the codes. A slot whose code is negative gives none.

        A column in `implied` gives the code of its first slot when a sparse row leaves it out.
        """
        room = self.starts[end_row] - self.starts[first_row] + (end_row - first_row) * implied.shape[0]
        lengths_array, listed = np.empty(end_row - first_row, np.int64), np.empty(room + 1, np.int32)
        lengths: cython.longlong[::1] = lengths_array
        out: cython.int[::1] = listed
        stored_in: cython.longlong[::1] = np.full(self.first_slots.shape[0], -1)
        used: Size = 0
        row: Size
        entry: Size
        with cython.nogil:
            for row in range(first_row, end_row):
                before: Size = used
                start: Size = self.starts[row]
                for entry in range(start, self.starts[row + 1]):
                    column: Size = self.columns[entry] if self.sparse else entry - start
                    code: cython.int = codes[self.slot(entry, column)]
                    stored_in[column] = row
                    out[used] = code
                    used += code >= 0
                for entry in range(implied.shape[0]):
                    out[used] = codes[self.first_slots[implied[entry]]]
                    used += stored_in[implied[entry]] != row
                lengths[row - first_row] = used - before
        return lengths_array, listed[:used]
