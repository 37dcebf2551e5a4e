"""The one path by which every command reads a table."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from wekalike.core.data import Dataset, Header
from wekalike.core.data.matching import conform
from wekalike.core.errors import LocatedError, UsageError
from wekalike.formats.output import STANDARD_STREAM
from wekalike.formats.read_options import ReadOptions as ReadOptions
from wekalike.formats.read_options import separator_in
from wekalike.formats.remembered import check_units, to_remember, with_layout, with_missing_words
from wekalike.formats.source import (
    FORMAT_BY_ENDING,
    SQLITE_START,
    as_utf8,
    is_url,
    name_parts,
    open_bytes,
    peek,
    shown_name,
)
from wekalike.formats.stated_kinds import with_stated_kinds

Source = Any  # a path or a URL, or a table in memory: a Dataset, a frame, an array or a liac-arff dictionary
BLOCK_BYTES = 2**23
_FORMAT_BY_START = {b"PAR1\x15": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}


def read(source: Source, options: ReadOptions | None = None, like: Header | None = None) -> Dataset:
    """The whole table. Columns that `like` has by name are read with the kinds that they have there."""
    (data,) = read_blocks(source, options, like, -1, every_row=False)
    return data


def read_test(source: Source, options: ReadOptions, header: Header, *, may_sample: bool = False) -> Dataset:
    """A table in the shape of a training header. Where there are training rows, only those are sampled."""
    return conform(read(source, options if may_sample else replace(options, sample=None), header), header)


def read_blocks(
    source: Source,
    options: ReadOptions | None = None,
    like: Header | None = None,
    block_bytes: int = BLOCK_BYTES,
    *,
    every_row: bool = True,
) -> Iterator[Dataset]:
    """The table in blocks of rows, at least one, in bounded memory.

    String columns have their own labels in each block. With `like`, so may nominal ones.
    With `like` and `every_row`, a row of empty cells is kept, so that predictions line up with the rows.
    """
    every_row = every_row and like is not None
    options = with_missing_words(options or ReadOptions(), like) if like else options or ReadOptions()
    if options.sample is None:
        blocks = _derived_blocks(source, options, like, block_bytes, every_row)
    elif not isinstance(source, str):
        raise UsageError("The sample option works only on files. Sample the table yourself before you pass it.")
    else:
        from wekalike.formats.sampling import sampled

        blocks = _derived_blocks(source, options, like, BLOCK_BYTES if block_bytes < 0 else block_bytes, every_row)
        blocks = sampled(blocks, options.sample, options.sample_seed, whole=block_bytes < 0)
    return (_finished(block, options, like) for block in blocks)


def _derived_blocks(
    source: Source, options: ReadOptions, like: Header | None, block_bytes: int, every_row: bool
) -> Iterator[Dataset]:
    if not (options.derive or options.where or (like and like.derived)):
        return _source_blocks(source, options, like, block_bytes, every_row)
    from wekalike.formats.derived import Derivation

    plan = Derivation(options, like, shown_name(source) if isinstance(source, str) else "the table")
    size = -1 if plan.needs_whole_table else block_bytes
    return plan.applied(_source_blocks(source, plan.options, plan.like, size, every_row))


def _source_blocks(
    source: Source, options: ReadOptions, like: Header | None, block_bytes: int, every_row: bool
) -> Iterator[Dataset]:
    if isinstance(source, str):
        return _blocks(source, options, like, block_bytes, every_row)
    from wekalike.formats.typed.python_tables import from_python

    return iter([from_python(source, options, like)])


def _finished(block: Dataset, options: ReadOptions, like: Header | None) -> Dataset:
    if like is not None:
        check_units(block.header, like, options)
    else:
        block = replace(block, header=with_stated_kinds(block.header, options))
    return block.with_header(read_with=tuple(dict.fromkeys(block.header.read_with + to_remember(options))))


def _blocks(
    source: str, options: ReadOptions, like: Header | None, block_bytes: int, every_row: bool
) -> Iterator[Dataset]:
    if is_url(source) or _is_sqlite(source):
        from wekalike.formats.typed.sql import read_query

        yield from read_query(source, options, like, block_bytes)
        return
    file = shown_name(source)
    if options.query and like is None and os.path.exists(source):
        raise UsageError(f"--query needs a SQLAlchemy URL or a SQLite file, and {file} is neither. Remove --query.")
    if source != STANDARD_STREAM and os.path.isdir(source):
        yield from _folder_blocks(source, options, like, block_bytes)
        return
    if options.from_format == "texts" and like is None:
        raise LocatedError("this is not a folder. Name a folder of text files.", file)
    relation, ending = ("stdin", "") if source == STANDARD_STREAM else name_parts(source)
    if (options.from_format or FORMAT_BY_ENDING.get(ending)) == "c45":
        from wekalike.formats.c45 import read_c45

        yield _as_asked(read_c45(source, options.encoding), file, options, like)
        return
    if options.from_format == "texts":  # it was meant for the training folder
        options = replace(options, from_format=None)
    with open_bytes(source) as stream:
        start = peek(stream, 8)
        by_start = next((name for magic, name in _FORMAT_BY_START.items() if start.startswith(magic)), None)
        form = options.from_format or by_start or FORMAT_BY_ENDING.get(ending)
        if options.sheet and form != "xlsx" and like is None:
            raise UsageError(f"{file} is not a workbook, so it has no sheets. Remove --sheet.")
        if form == "parquet":
            from wekalike.formats.typed.parquet import read_parquet

            yield from read_parquet(stream, file, relation, options, like, block_bytes)
        elif form == "xlsx":
            from wekalike.formats.typed.workbook import read_workbook

            yield from read_workbook(stream, file, relation, options, like, block_bytes, every_row)
        elif form is None and like and _is_one_text(source, options, like):
            from wekalike.formats.text_folder import read_one_text

            yield _as_asked(read_one_text(source, options.encoding), file, options, like)
        else:
            with as_utf8(
                stream, file, options.encoding, dict(like.read_with if like else ()).get("--encoding", "")
            ) as text:
                form = _text_format(start := peek(text, 2**16), form)
                if like and like.read_with and form in ("csv", "tsv", "baskets"):
                    options = with_layout(options, like, start)
                form = options.from_format or form
                if form in ("csv", "tsv"):
                    from wekalike.formats.csv.reader import csv_table
                    from wekalike.formats.text.assembly import read_text_table

                    with csv_table(text, file, relation, options, "\t" if form == "tsv" else ",") as table:
                        yield from read_text_table(
                            table._replace(keeps_empty_rows=every_row), options, like, block_bytes
                        )
                else:
                    yield from _text_blocks(form, text, file, relation, options, like, block_bytes)


def _folder_blocks(folder: str, options: ReadOptions, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    from wekalike.formats.text_folder import holds_texts, read_text_folder

    if options.from_format == "texts" or (options.from_format is None and holds_texts(folder)):
        size = -1 if _retypes(options, like) else block_bytes
        for data in read_text_folder(folder, options.encoding, size, is_asked=bool(options.from_format)):
            yield _as_asked(data, folder, options, like)
    else:
        from wekalike.formats.typed.parquet import read_parquet_folder

        yield from read_parquet_folder(folder, options, like, block_bytes)


def _is_one_text(source: str, options: ReadOptions, like: Header) -> bool:
    from wekalike.formats.text_folder import is_one_text

    return not (options.separator or options.no_header or options.header_line) and is_one_text(source, like)


def _is_sqlite(source: str) -> bool:
    if not (os.path.isfile(source) and os.access(source, os.R_OK)):
        return False
    with open(source, "rb") as stream:
        return stream.read(len(SQLITE_START)) == SQLITE_START


def _text_format(start: bytes, by_ending: str | None) -> str:
    if by_ending not in (None, "csv"):
        return by_ending
    if re.match(rb"(?i)(?:\s++|%.*+)*+@(relation|attribute)\s", start):
        return "arff"
    if by_ending is None and re.match(rb"(?:\s++|#.*+)*+[-+.\d]+( +\d+:[-+.\deE]+)+\s*(#.*)?\n", start):
        return "libsvm"
    return "csv"


def _text_blocks(
    form: str, text: BinaryIO, file: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    for data in _typed_blocks(form, text, file, options, like, -1 if _retypes(options, like) else block_bytes):
        if form != "arff":
            data = data.with_header(relation=relation)
        if form in ("baskets", "access-log"):
            data = data.with_header(read_with=to_remember(replace(options, from_format=form)))
        yield _as_asked(data, file, options, like)


def _retypes(options: ReadOptions, like: Header | None) -> bool:
    return like is None and any((options.nominal, options.labels, options.numeric, options.string, options.date))


def _as_asked(data: Dataset, file: str, options: ReadOptions, like: Header | None) -> Dataset:
    """A table whose format declares its kinds, changed as the options say."""
    if not (_retypes(options, like) or options.ignore or options.missing):
        return data
    from wekalike.formats.typed.retyping import retyped

    return retyped(data, file, options, like)


def _typed_blocks(
    form: str, text: BinaryIO, file: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    if form == "arff":
        from wekalike.formats.arff.reader import read_arff

        yield from read_arff(text, file, block_bytes)
    elif form == "libsvm":
        from wekalike.formats.libsvm_text import read_libsvm

        yield from read_libsvm(text, file, like, block_bytes)
    elif form == "baskets":
        from wekalike.formats.baskets import read_baskets

        yield read_baskets(text, file, options.separator and separator_in(options.separator), like)
    else:
        from wekalike.formats.access_log import read_access_log

        yield read_access_log(text, file)
