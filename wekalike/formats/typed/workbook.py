"""Excel workbooks. Each cell keeps its type, and every filled row below the names is data."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO
from xml.etree import ElementTree

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import LocatedError, UsageError, excerpt, listing, missing_extra, suggestion
from wekalike.core.monitor import notice
from wekalike.formats.csv.header_rows import is_data, looks_like_data, mention_skipped_title
from wekalike.formats.csv.rows import Row
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.typed.arrow import ArrowSource, Column, read_arrow, slices_of
from wekalike.formats.typed.python_values import array_of, text_of

_ROWS_JUDGED = 100
_MOST_EMPTY_CELLS = 4_000_000  # calamine spends 32 bytes on each cell between the first and the last filled one
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_CHUNK = 2**22


def read_workbook(
    stream: BinaryIO,
    file: str,
    relation: str,
    options: ReadOptions,
    like: Header | None,
    block_bytes: int,
    keep_empty_rows: bool,
) -> Iterator[Dataset]:
    cells = [[_value(cell) for cell in row] for row in _sheet_cells(stream, file, options.sheet)]
    filled = [line for line, row in enumerate(cells, 1) if row.count(None) < len(row)]
    filled = [line for line in filled if line >= (options.header_line or 1)]
    if not filled:
        raise LocatedError("there are no rows. Is it the right file and sheet?", file)
    top = filled[0] if options.header_line else _first_row(cells, filled[:_ROWS_JUDGED], file, options.no_header)
    names = ["" if options.no_header else text_of(cell).strip() for cell in cells[top - 1]]
    lines = [line for line in (range(top, filled[-1] + 1) if keep_empty_rows else filled) if line >= top]
    lines = lines if options.no_header else lines[1:]
    arrays, columns = [], []
    for index, name in enumerate(names):
        array, family = array_of([cells[line - 1][index] for line in lines], verbatim=False)
        arrays.append(array)
        columns.append(Column(name, frozenset([family])))
    source = ArrowSource(file, relation, columns, len(lines), partial(slices_of, arrays), lines)
    return read_arrow(source, options, like, block_bytes)


def _value(cell: Any) -> Any:
    """A workbook stores whole numbers as doubles too."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
    return None if type(cell) is str and not cell.strip() else cell


def _first_row(cells: list[list[Any]], lines: list[int], file: str, no_header: bool) -> int:
    """A title is passed over: it fills few of the table's columns, and not the last."""
    rows = [Row(line, line, list(map(text_of, cells[line - 1]))) for line in lines]
    widths = [sum(map(bool, row.cells)) for row in rows]
    widest = rows[widths.index(max(widths))]
    first = next(i for i, row in enumerate(rows) if 2 * widths[i] > max(widths) or row.reach >= widest.reach)
    if first and (no_header or any(rows[first].values)) and widths[first - 1] > 1:
        first = next(i for i in range(first) if widths[i] > 1)  # names with gaps, or data with gaps
    top = rows[first]
    has_values = any(cell is not None and type(cell) is not str for cell in cells[top.line - 1])
    if not no_header and has_values and is_data(top, rows[first + 1 :]):
        raise looks_like_data(file, top)
    if first:
        mention_skipped_title(file, top)
    return top.line


def _sheet_cells(stream: BinaryIO, file: str, chosen: str | None) -> list[list[Any]]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise missing_extra("Reading a workbook", "excel") from None
    try:
        book = CalamineWorkbook.from_filelike(stream)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        if chosen is not None and chosen not in book.sheet_names:
            hint = suggestion(chosen, names) or f" It has {listing(names)}."
            raise UsageError(f"{file} has no sheet '{excerpt(chosen)}'.{hint}")
        for name in names if chosen is None else [chosen]:
            _refuse_far_cells(stream, file, name)
            if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height:
                if len(names) > 1 and chosen is None:
                    notice(f"{file}: reading '{excerpt(name)}' of the sheets {listing(names)}. --sheet picks another.")
                return sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        problem = f"this cannot be read as a workbook ({excerpt(str(error))}). Unpack it, or save it again as .xlsx."
        raise LocatedError(problem, file) from None
    return []


def _refuse_far_cells(stream: BinaryIO, file: str, sheet: str) -> None:
    """One stray cell can make a sheet of two rows take gigabytes. Files other than .xlsx are left to calamine."""
    count, rightmost, lowest = 0, (b"A", b"1"), (b"A", b"1")
    with (
        suppress(zipfile.BadZipFile, zlib.error, LookupError, ElementTree.ParseError),
        zipfile.ZipFile(stream) as book,
        book.open(_sheet_path(book, sheet)) as xml,
    ):
        rest = b""
        while chunk := xml.read(_CHUNK):
            text, _, rest = (rest + chunk).rpartition(b"row>")
            if found := _FILLED_CELL.findall(text):
                count, lowest = count + len(found), found[-1]
                rightmost = max(rightmost, *dict(found).items(), key=lambda cell: _column_number(cell[0]))
    if _column_number(rightmost[0]) * int(lowest[1]) > _MOST_EMPTY_CELLS + 20 * count:
        last = " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (lowest, rightmost)))
        raise LocatedError(
            f"the sheet '{excerpt(sheet)}' is nearly empty, but reaches as far as {last}. "
            "Delete the cells that lie outside the table, or save it as CSV.",
            file,
        )


def _sheet_path(book: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = {each.get("name"): value for each in sheets for key, value in each.items() if key.endswith("}id")}
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = {link.attrib["Id"]: link.attrib["Target"] for link in links}[keys[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
