"""The one path by which every command writes a table of data."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError
from wekalike.formats.output import open_maybe_zipped
from wekalike.formats.source import FORMAT_BY_ENDING, name_parts

if TYPE_CHECKING:
    from wekalike.formats.csv.writer import CsvStyle

OUTPUT_FORMATS = ("arff", "sparse-arff", "dense-arff", "csv", "tsv", "parquet", "libsvm")
_UNWRITTEN_ENDINGS = (".xlsx", ".xls", ".ods", ".json", ".xrff", ".bsi", ".zip")


def write(data: Dataset, path: str | None, to: str | None = None, decimals: int | None = None) -> None:
    """Write in the format `to`, or else the one that the file's ending names, or else ARFF."""
    write_blocks([data], path, to, decimals)


def output_format(path: str | None, to: str | None, otherwise: str = "arff") -> str:
    ending = name_parts(path or "")[1]
    if to is None and ending in _UNWRITTEN_ENDINGS:
        raise UsageError(f"{ending} files cannot be written. Name a file that ends in .csv, .arff or .parquet.")
    if to is not None and to not in OUTPUT_FORMATS:
        raise UsageError(f"The format must be one of {', '.join(OUTPUT_FORMATS)}, not '{to}'.")
    by_ending = FORMAT_BY_ENDING.get(ending, "")
    return to or (by_ending if by_ending in OUTPUT_FORMATS else otherwise)


def write_blocks(
    blocks: Iterable[Dataset],
    path: str | None,
    to: str | None = None,
    decimals: int | None = None,
    style: "CsvStyle | None" = None,
) -> None:
    """The blocks share their columns and nominal labels. Nothing is written until the first has been read."""
    form = output_format(path, to)
    rest = iter(blocks) if form.endswith("arff") else map(_unweighted, blocks)
    waiting = [next(rest)]
    header = waiting[0].header
    every = chain((waiting.pop() for _ in range(1)), rest)  # so that the first block is let go once written
    with open_maybe_zipped(path) as stream:
        if form == "parquet":
            from wekalike.formats.typed.parquet import write_parquet

            write_parquet(header, every, stream)
            return
        for number, block in enumerate(every):
            stream.writelines(_text(block, form, decimals, style, is_first=number == 0))


def _text(data: Dataset, form: str, decimals: int | None, style: "CsvStyle | None", is_first: bool) -> Iterator[bytes]:
    if form == "libsvm":
        from wekalike.formats.libsvm_text import libsvm_rows

        return libsvm_rows(data, decimals, is_first=is_first)
    if form in ("csv", "tsv"):
        from wekalike.formats.csv.writer import CsvStyle

        style = style or CsvStyle("\t" if form == "tsv" else ",")
        return chain([style.names(data.header)] if is_first else [], style.rows(data, decimals))
    from wekalike.formats.arff.writer import arff_text, row_text

    data = data.as_sparse() if form == "sparse-arff" else data
    return (arff_text if is_first else row_text)(data, decimals, dense=form == "dense-arff")


def _unweighted(data: Dataset) -> Dataset:
    if data.is_weighted:
        raise DataError("The rows have weights, which only ARFF can hold. Write ARFF, or use convert --drop-weights.")
    return data
