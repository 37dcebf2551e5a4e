"""The row of totals that spreadsheets put below a table."""

import re
from collections.abc import Iterable

import numpy as np

from wekalike.formats.text.cells import NUMBER, TEXT, Piece, scan, scan_each

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


def may_be_totals(cells: list[str]) -> bool:
    return bool(_TOTAL.fullmatch(next((cell.strip() for cell in cells if cell.strip()), "")))


def holds_totals(last_row: list[str], pieces: Iterable[Piece], missing: tuple[str, ...]) -> bool:
    """Total may well be a label, so most of the row's numbers must also be the sums of the rows above."""
    every = np.ones(len(last_row), np.bool_)
    sums = {mark: np.zeros(len(last_row)) for mark in b".,"}
    rows = 0
    for piece in pieces:
        cells = piece.split()
        rows += cells.height
        for mark, total in sums.items():
            found = scan(cells, every, ~every, np.full(len(every), mark, np.uint8), missing, True)
            total[found.findings & TEXT != 0] = np.nan
            total[found.findings & TEXT == 0] += np.nansum(found.values[found.findings & TEXT == 0], axis=1)
    for mark, total in sums.items():
        stated, findings = scan_each(last_row, mark)
        numbers = findings & NUMBER != 0
        agreeing = np.isclose(2 * stated[numbers], total[numbers], rtol=1e-4)  # the sums include the row itself
        if rows > 2 and stated[numbers][agreeing].any() and 2 * agreeing.sum() >= numbers.sum():
            return True
    return False
