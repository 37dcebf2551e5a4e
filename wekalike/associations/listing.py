"""Long lists of rules and itemsets as lines, made by the compiled row writer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats, Ints, SmallInts
from wekalike.core.parallel.threads import blocks, thread_count
from wekalike.formats.text.row_text import Field, RowFormat

_BLOCK_CELLS = 400_000  # for each thread


class Numbers(NamedTuple):
    values: Floats | Ints
    decimals: int | None = None  # None keeps every digit
    width: int = 0
    missing: str = ""


class Names(NamedTuple):
    """For each line, the names at the positions in a row. Negative positions pad the row."""

    positions: SmallInts
    names: Sequence[str]
    separator: str = ""
    first_names: Sequence[str] | None = None  # other spellings for the start of the list


Template = list[str | Numbers | Names]


def joined(separator: str, parts: list[Template]) -> Template:
    return [piece for part in parts for piece in (separator, *part)][1:]


def lines(*template: str | Numbers | Names) -> Iterator[bytes]:
    """The template once for each row of its arrays. Text in it is repeated as it stands."""
    fields = [Field(missing="")]
    columns: list[tuple[Floats | Ints | SmallInts, bool]] = []
    for piece in template:
        if isinstance(piece, str):
            fields[-1] = fields[-1]._replace(after=fields[-1].after + piece)
        elif isinstance(piece, Numbers):
            fields.append(Field(None, piece.decimals, piece.width, piece.missing))
            columns.append((piece.values[:, None], False))
        else:
            later = Field([piece.separator + name for name in piece.names], missing="")
            fields += [Field(piece.first_names or piece.names, missing=""), *[later] * (piece.positions.shape[1] - 1)]
            columns.append((piece.positions, True))
    row_format = RowFormat(fields)
    count = len(columns[0][0])
    room = np.full((min(count, thread_count() * (_BLOCK_CELLS // len(fields))) or 1, len(fields)), np.nan)
    for rows in blocks(count, len(room)):
        cells, at = room[: rows.stop - rows.start], 1
        for array, is_padded in columns:
            block = array[rows]
            padded = is_padded and block[:, -1].min() < 0
            cells[:, at : at + block.shape[1]] = np.where(block < 0, np.nan, block) if padded else block
            at += block.shape[1]
        yield from row_format.render(cells)


def texts(names: Names) -> list[str]:
    """Each row's list as a text."""
    shown = names.names
    return [names.separator.join([shown[i] for i in row if i >= 0]) for row in names.positions.tolist()]
