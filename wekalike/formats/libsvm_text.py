"""LibSVM's text format: the class, and then index:value for each value that is not zero."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.errors import DataError, LocatedError, excerpt, listing
from wekalike.core.limits import MOST_COLUMNS, TOO_WIDE
from wekalike.core.monitor import notice, progress
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.formats.arff.token_loops import ArffColumns, RowParser
from wekalike.formats.source import size_of
from wekalike.formats.text import cells as findings
from wekalike.formats.text.row_text import Field, RowFormat

_PIECE_BYTES = 2**22


def read_libsvm(stream: BinaryIO, file: str, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    """Columns are named att_ and their index, as in Weka. The class comes last."""
    origin = stream.tell()
    lowest, highest = _index_range(stream, file)
    for name in like.names if like else ():
        if name.startswith("att_") and name[4:].isdecimal() and int(name[4:]) < MOST_COLUMNS:
            lowest, highest = min(lowest, int(name[4:])), max(highest, int(name[4:]))
    names = [*(f"att_{index}" for index in range(lowest, highest + 1)), "class"]
    header = Header("", tuple(Attribute(name, inferred=True) for name in names))
    columns = ArffColumns(["numeric"] * (highest + 2), [])
    stream.seek(origin)
    parts: list[SparseRows] = []
    lines_before = 0
    with progress(f"Reading {file}", size_of(stream)) as step:
        while lines := stream.readlines(_PIECE_BYTES if block_bytes < 0 else max(block_bytes, 1)):
            rows = _parse(lines, columns, highest + 1, file, lines_before)
            parts.append(SparseRows(rows.starts, rows.columns - lowest, rows.values, len(names)))
            lines_before += len(lines)
            step.advance(sum(map(len, lines)))
            if block_bytes >= 0:
                yield Dataset(header, parts.pop(), np.ones(len(rows)))
    if parts:
        yield Dataset(header, SparseRows.stack(parts), np.ones(sum(map(len, parts))))


def _index_range(stream: BinaryIO, file: str) -> tuple[int, int]:
    """Indices start at 1, unless some row has a 0."""
    lowest, highest, has_rows = 1, 0, False
    for number, line in enumerate(stream, 1):
        line = line.partition(b"#")[0]
        words = line.split()
        has_rows |= bool(words)
        if len(words) < 2 and b":" not in line:
            continue
        first, last = words[:2][-1].partition(b":")[0], words[-1].partition(b":")[0]
        in_pairs = line.count(b":") == len(words) - 1 and b"::" not in line.translate(None, b"0123456789.+-eE")
        if not in_pairs or b":" in words[0] or not (first.isdigit() and last.isdigit()):
            raise _malformed(file, number, line)
        if len(last) > 9 or int(last) >= MOST_COLUMNS:
            raise LocatedError(f"{TOO_WIDE} Number the features from 1, without gaps.", file, number)
        lowest, highest = lowest and bool(first.strip(b"0")), max(highest, int(last))
    if not has_rows:
        raise LocatedError("there are no rows. Is it the right file, and complete?", file)
    return int(lowest), highest


def _parse(lines: list[bytes], columns: ArffColumns, class_column: int, file: str, lines_before: int) -> SparseRows:
    """Each line is respelled as a sparse row of ARFF."""
    split = (line.partition(b"#")[0].split(None, 1) for line in lines)
    rows = (b"{%s %d %s}" % (b"".join(words[1:]).rstrip(), class_column, words[0]) if words else b"" for words in split)
    text = b"\n".join(rows).replace(b":", b" ") + b"\n"
    values, indices = np.empty(len(text) // 4 + 1), np.empty(len(text) // 4 + 1, np.int32)
    ends = np.empty(len(lines), np.int64)
    parser = RowParser(columns, values, indices)
    if parser.parse(text, 0, len(text), np.empty(len(lines)), ends):
        position = text.count(b"\n", 0, parser.fault_offset)
        raise _malformed(file, lines_before + position + 1, lines[position])
    stored = slice(parser.entry_count)
    return SparseRows(np.append(0, ends[: parser.row_count]), indices[stored], values[stored].copy(), class_column + 1)


def _malformed(file: str, number: int, line: bytes) -> DataError:
    shown = excerpt(line.decode(errors="replace").strip())
    return LocatedError(
        f"'{shown}' should be a number followed by index:value pairs in increasing order, as in 1 2:0.5 7:3.",
        file,
        number,
    )


def libsvm_rows(data: Dataset, decimals: int | None, *, is_first: bool) -> Iterator[bytes]:
    """Each entry is rendered as a row of its own: what leads it, its number, and perhaps the line's end."""
    if data.header.class_index is None:
        data = data.with_class(len(data.attributes) - 1)
    _require_numbers(data)
    inputs = data.inputs().cells
    sparse = SparseRows.of(inputs)
    if is_first and len(data) and sparse.width and sparse.width - 1 not in sparse.columns:  # keep the table's width
        end = sparse.starts[1]
        columns, values = np.insert(sparse.columns, end, sparse.width - 1), np.insert(sparse.values, end, 0)
        sparse = SparseRows(sparse.starts + (np.arange(len(data) + 1) > 0), columns, values, sparse.width)
    leads = np.insert(sparse.columns + 1, sparse.starts[:-1], 0)
    numbers = np.insert(sparse.values, sparse.starts[:-1], _class_numbers(data))
    closes = np.append(leads[1:] == 0, True)[: len(leads)]
    indices = Field(["", *(f" {index + 1}:" for index in data.header.inputs)])
    row_format = RowFormat([indices, Field(decimals=decimals), Field(["", "\n"])])
    yield from row_format.render(np.column_stack([leads, numbers, closes]))


def _require_numbers(data: Dataset) -> None:
    if text := [a.name for a in data.attributes if a.is_string]:
        raise DataError(f"LibSVM text cannot hold the text in {listing(text)}. Use --ignore or --nominal.")
    if np.isnan(data.stored_values()).any():
        name = next(a.name for i, a in enumerate(data.attributes) if np.isnan(data.column(i)).any())
        raise DataError(
            f"LibSVM text cannot hold the missing values in '{excerpt(name)}'. "
            "Fill them first: wekalike filter ReplaceMissingValues"
        )
    if labelled := [data.attributes[i].name for i in data.header.inputs if data.attributes[i].is_nominal]:
        notice(f"LibSVM text holds only numbers, so labels are written as positions from 0 in {listing(labelled)}.")


def _class_numbers(data: Dataset) -> Floats:
    target = data.header.target
    if not (target.is_nominal and target.labels):
        return data.targets()
    numbers, found = findings.scan_each(target.labels, ord("."))
    if (found & findings.NUMBER).all() and len(np.unique(numbers)) == len(numbers):
        return recode(data.targets(), numbers)
    notice(f"The classes are written as {listing(f'{i} for {label}' for i, label in enumerate(target.labels))}.")
    return data.targets()
