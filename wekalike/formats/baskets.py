"""Baskets as a sparse table with a column for each item, and files that hold one basket a line."""

import re
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.errors import LocatedError
from wekalike.core.limits import MOST_COLUMNS
from wekalike.core.numerics.arrays import Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import parallel_map, thread_count
from wekalike.formats.source import whole_lines

BASKET_LABELS = ("f", "t")
_PIECE_BYTES = 2**22
_SAMPLE_BYTES = 2**20
_QUOTED = rb'"(?:[^"\n]|"")*+"'


class BasketRun(NamedTuple):
    """Consecutive baskets. Their items are positions in `names`, in any order, and may repeat."""

    lengths: Ints
    items: SmallInts
    names: Sequence[str]


def is_basket_column(attribute: Attribute) -> bool:
    return attribute.inferred and attribute.labels == BASKET_LABELS


def basket_table(relation: str, runs: Sequence[BasketRun]) -> Dataset:
    """The columns are sorted by name, so the order of the input leaves no trace in them."""
    names = sorted(set().union(*(run.names for run in runs)))
    if len(names) > MOST_COLUMNS:
        problem = f"there are {len(names)} different items, and the limit is {MOST_COLUMNS}."
        raise LocatedError(f"{problem} Check that ids or prices are not read as items.", relation)
    positions = dict(zip(names, range(len(names)), strict=True))

    def tidy(run: BasketRun) -> tuple[Ints, SmallInts]:
        row_keys = np.arange(len(run.lengths) + 1) << 32
        keys = np.repeat(row_keys[:-1], run.lengths)
        keys += np.fromiter(map(positions.__getitem__, run.names), np.int32, len(run.names)).take(run.items)
        keys.sort()
        keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
        return np.diff(np.searchsorted(keys, row_keys)), keys.astype(np.int32)

    lengths, columns = map(np.concatenate, zip(*parallel_map(tidy, runs), strict=True))
    header = Header(relation, tuple(Attribute(name, "nominal", BASKET_LABELS, inferred=True) for name in names))
    cells = SparseRows(starts_of(lengths), columns, np.ones(len(columns)), len(names))
    return Dataset(header, cells, np.ones(len(lengths)))


def read_baskets(stream: BinaryIO, file: str, separator: str | None = None, like: Header | None = None) -> Dataset:
    """One basket a line. Empty lines are skipped, and an item in double quotes may hold the separator.

    `like` has the items of training, which show that a line such as `oat milk` is one item.
    """
    runs: list[BasketRun] = []
    lines_before = 0
    while pieces := [piece for _ in range(thread_count()) if (piece := _next_piece(stream, file))]:
        separator = separator or _separator_of(pieces[0], like)
        for piece in pieces:
            _require_closed_quotes(piece, separator, file, lines_before)
            lines_before += piece.count(b"\n")
        runs += parallel_map(_split, [(piece, separator) for piece in pieces])
    if not any(len(run.items) for run in runs):
        raise LocatedError("there are no baskets. Write one a line, with commas or spaces between its items.", file)
    return basket_table(file, runs)


def _next_piece(stream: BinaryIO, file: str) -> bytes:
    """Whole lines, each ending in a line feed."""
    text = whole_lines(stream, _PIECE_BYTES, file, "Put each basket on its own line.")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") or not text else text + b"\n"


def _separator_of(text: bytes, like: Header | None) -> str:
    """The mark that most lines hold between two items, or else a space."""
    sample = re.sub(_QUOTED, b"x", text[:_SAMPLE_BYTES])
    marks = [mark for mark in "\t;|," if mark.encode() in sample]
    lines = [line.strip() for line in sample.decode(errors="replace").split("\n")] if marks or like else []
    if uses := {mark: count for mark in marks if (count := sum(mark in line for line in lines))}:
        return max(uses, key=uses.__getitem__)
    return "," if like and any(" " in name for name in set(like.names).intersection(lines)) else " "


def _field_opening(separator: str) -> bytes:
    """Matches a quote at the start of an item, and not one inside it, as in 12" pizza."""
    return rb"(?:^|(?<=%s))[ \t]*+" % re.escape(separator.encode())


def _require_closed_quotes(text: bytes, separator: str, file: str, lines_before: int) -> None:
    if b'"' not in text:
        return
    for found in re.finditer(rb'%s(?:%s|("))' % (_field_opening(separator), _QUOTED), text, re.MULTILINE):
        if found[1]:
            line = lines_before + text.count(b"\n", 0, found.end()) + 1
            column = found.end() - text.rfind(b"\n", 0, found.end()) - 1
            raise LocatedError("a quote is never closed. Close it on the same line, or remove it.", file, line, column)


def _split(task: tuple[bytes, str]) -> BasketRun:
    from wekalike.formats.text.cell_loops import Scanner
    from wekalike.formats.text.judging_loops import word_table

    text, separator = task
    codes = np.frombuffer(text, np.uint8)
    is_end = (codes == ord(separator)) | (codes == ord("\n"))
    if has_quotes := b'"' in text:
        for found in re.finditer(_field_opening(separator) + _QUOTED, text, re.MULTILINE):
            is_end[found.start() : found.end()] = False
    ends = np.flatnonzero(is_end).astype(np.int32)
    starts, values = np.insert(ends[:-1] + 1, 0, 0), np.empty(len(ends))
    names, _ = Scanner(text, starts, ends, len(ends), word_table(())).read_labels(0, values)
    if has_quotes:
        names = [name[1:-1].replace('""', '"').strip() if name[0] == name[-1] == '"' else name for name in names]
        if "" in names:
            filled = np.array([bool(name) for name in names])
            names, values = list(filter(None, names)), recode(values, np.where(filled, filled.cumsum() - 1, np.nan))
    known = ~np.isnan(values)
    lengths = np.diff(np.cumsum(known)[codes[ends] == ord("\n")], prepend=0)
    return BasketRun(lengths[lengths > 0], values[known].astype(np.int32), names)
