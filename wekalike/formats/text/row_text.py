"""Rows of numbers and labels as text, fast. ARFF, CSV and lists of predictions are all written by this."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map, thread_count
from wekalike.formats.text.row_text_loops import LABELS, LONGEST_NUMBER, SHORTEST, render

_BLOCK_CELLS = 200_000
_SLACK = 16


class Field(NamedTuple):
    """How one column prints. With `labels`, each cell is a position among them; otherwise it is a number."""

    labels: Sequence[str] | None = None
    decimals: int | None = None  # None keeps every digit
    width: int = 0  # with `decimals`, lines up decimal points as `numbers.field` does
    missing: str = "?"
    after: str = ""


class RowFormat:
    def __init__(self, fields: Sequence[Field]) -> None:
        texts: list[bytes] = []
        sizes: list[int] = []
        table = []
        for field in fields:
            decimals = SHORTEST if field.decimals is None else field.decimals
            table.append((decimals if field.labels is None else LABELS, field.width, len(sizes)))
            shown = [field.missing, *([""] if field.labels is None else field.labels)]
            joined = field.after.join(shown) + field.after
            texts.append(joined.encode())
            sizes += map(len, shown if joined.isascii() else map(str.encode, shown))
        self._fields = np.array(table, np.int64)
        text_counts = np.diff(self._fields[:, 2], append=len(sizes))
        lengths = np.array(sizes, np.int64) + np.repeat([len(field.after.encode()) for field in fields], text_counts)
        self._texts = b"".join(texts) + bytes(_SLACK)
        self._text_starts = starts_of(lengths)
        self._label_counts = text_counts - 1
        self._longest = np.maximum.reduceat(lengths, self._fields[:, 2])

    def render(self, cells: Floats) -> Iterator[bytes]:
        """The text of the rows, in pieces of bounded size."""
        pieces = blocks(len(cells), max(1, _BLOCK_CELLS // len(self._fields)))
        for batch in blocks(len(pieces), 2 * thread_count()):
            yield from parallel_map(lambda rows: self._render_block(cells[rows]), pieces[batch])

    def _render_block(self, cells: Floats) -> bytes:
        cells = np.ascontiguousarray(cells, np.float64)
        is_label = self._fields[:, 0] == LABELS
        room = np.where(is_label, 0, self._fields[:, 1] + LONGEST_NUMBER) + np.minimum(self._longest, 256)
        size = len(cells) * int(room.sum()) + _SLACK
        for field in np.flatnonzero(self._longest > 256):  # one long text must not size every row
            texts = self._fields[field, 2] + 1 + np.nan_to_num(cells[:, field] * is_label[field], nan=-1).astype(int)
            size += int((self._text_starts[texts + 1] - self._text_starts[texts]).sum())
        out = np.empty(size, np.uint8)
        return out[: render(cells, self._fields, self._label_counts, self._texts, self._text_starts, out)].tobytes()
