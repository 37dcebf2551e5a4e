# mypy: ignore-errors
"""Tables of one column's labels against those of every other, and the information that each pair shares."""

import cython
from cython.cimports.wekalike.core.numerics.entropy import x_log_x

Size = cython.typedef(cython.Py_ssize_t)
LN2 = cython.declare(cython.double, 0.6931471805599453)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_margins(
    table: cython.p_double, height: Size, width: Size, rows: Size, columns: Size, margins: cython.p_double
) -> cython.double:
    """The totals of the first rows and columns of a table: `height` places for rows, then those for columns."""
    i: Size
    j: Size
    total: cython.double = 0
    for i in range(height + width):
        margins[i] = 0
    for i in range(rows):
        for j in range(columns):
            margins[i] += table[i * width + j]
            margins[height + j] += table[i * width + j]
            total += table[i * width + j]
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spread_missing(
    table: cython.p_double, height: Size, width: Size, margins: cython.p_double, from_complete: cython.bint
) -> cython.bint:
    """Share out the last row and column, which count missing values. False if there are no shares to go by."""
    i: Size
    j: Size
    rows: Size = height - 1
    columns: Size = width - 1
    complete: cython.double = add_margins(table, height, width, rows, columns, margins)
    row_total: cython.double = complete
    column_total: cython.double = complete
    if not from_complete:
        total: cython.double = add_margins(table, height, width, height, width, margins)
        row_total, column_total = total - margins[rows], total - margins[height + columns]
    if row_total <= 0 or column_total <= 0:
        return False
    for i in range(rows):
        for j in range(columns):
            added: cython.double = margins[i] / row_total * table[rows * width + j]
            added += margins[height + j] / column_total * table[i * width + columns]
            if complete > 0:
                added += table[i * width + j] / complete * table[rows * width + columns]
            table[i * width + j] += added
    return True


def shared_information(
    starts: cython.const[cython.longlong][::1],
    rows: cython.const[cython.int][::1],
    codes: cython.const[cython.int][::1],
    sizes: cython.const[cython.longlong][::1],
    other_codes: cython.const[cython.int][::1],
    other_totals: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    spreads: cython.bint,
    from_complete: cython.bint,
    scratch: cython.double[::1],
    figures: cython.double[:, ::1],
) -> None:
    """For each column of a LabelColumns with a size, the fields of its Association with the other column."""
    width: Size = other_totals.shape[0]
    table: cython.p_double = cython.address(scratch[0])
    column: Size
    entry: Size
    i: Size
    j: Size
    with cython.nogil:
        for column in range(sizes.shape[0]):
            height: Size = sizes[column]
            if height == 0:
                continue
            margins: cython.p_double = table + height * width
            for i in range(height * width):
                table[i] = 0
            for entry in range(starts[column], starts[column + 1]):
                table[codes[entry] * width + other_codes[rows[entry]]] += weights[rows[entry]]
            add_margins(table, height, width, height, width, margins)
            for j in range(width):
                table[j] = max(other_totals[j] - margins[height + j], 0.0)
            cut: Size = spreads and spread_missing(table, height, width, margins, from_complete)
            total: cython.double = add_margins(table, height, width, height - cut, width - cut, margins)
            if total <= 0:
                continue
            own: cython.double = 0
            other: cython.double = 0
            given: cython.double = 0
            summed: cython.double = 0
            total = 0
            for i in range(height - cut):
                for j in range(width - cut):
                    given += x_log_x(table[i * width + j])
                given -= x_log_x(margins[i])
                own -= x_log_x(margins[i])
                total += margins[i]
            for j in range(width - cut):
                other -= x_log_x(margins[height + j])
                summed += margins[height + j]
            other = (other + x_log_x(summed)) / (summed * LN2)
            figures[column, 0] = other + given / (total * LN2)
            figures[column, 1] = (own + x_log_x(total)) / (total * LN2)
            figures[column, 2] = other
            for i in range(height - cut):
                for j in range(width - cut):
                    expected: cython.double = margins[i] * margins[height + j] / total
                    if expected > 0:
                        gap: cython.double = table[i * width + j] - expected
                        figures[column, 3] += gap * gap / expected
