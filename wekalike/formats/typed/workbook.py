"""Excel workbooks."""

from collections.abc import Iterator
from typing import BinaryIO

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import LocatedError, UsageError, excerpt, listing, missing_extra, suggestion
from wekalike.core.monitor import notice
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import scratch_file
from wekalike.formats.typed.typed_rows import read_rows, write_rows


def read_workbook(
    stream: BinaryIO, file: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise missing_extra("Reading a workbook", "excel") from None
    with scratch_file() as spool:
        try:
            book = CalamineWorkbook.from_filelike(stream)
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            if options.sheet is not None and options.sheet not in book.sheet_names:
                hint = suggestion(options.sheet, names) or f" It has {listing(names)}."
                raise UsageError(f"{file} has no sheet '{excerpt(options.sheet)}'.{hint}")
            sheets = map(book.get_sheet_by_name, names if options.sheet is None else [options.sheet])
            sheet = next((sheet for sheet in sheets if sheet.height), None)
            write_rows(sheet.to_python(skip_empty_area=False) if sheet else [], spool, "")
        except CalamineError as error:
            problem = (
                f"this cannot be read as a workbook ({excerpt(str(error))}). Unpack it, or save it again as .xlsx."
            )
            raise LocatedError(problem, file) from None
        if sheet and len(names) > 1 and options.sheet is None:
            notice(f"{file}: reading '{excerpt(sheet.name)}' of the sheets {listing(names)}. --sheet picks another.")
        yield from read_rows(spool, file, relation, options, like, block_bytes)
