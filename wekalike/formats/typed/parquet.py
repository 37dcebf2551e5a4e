"""Parquet files, and folders of them that are one table."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import unquote

import pyarrow
from pyarrow import parquet

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.arrow_tables import arrow_batch, arrow_schema, text_array
from wekalike.core.errors import LocatedError, excerpt, listing
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import name_parts, natural_order
from wekalike.formats.typed.arrow import ArrowSource, Column, column_of, read_arrow, relation_in
from wekalike.formats.typed.arrow_columns import simplified

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_open = partial(parquet.ParquetFile, pre_buffer=False, buffer_size=2**16, page_checksum_verification=True)


class _File(NamedTuple):
    name: str
    open: Callable[[], Any]
    schema: Any
    row_count: int
    partition: dict[str, str]  # the values that the names of its folders give to all its rows

    @property
    def names(self) -> list[str]:
        return [*self.partition, *self.schema.names]


def read_parquet(
    stream: BinaryIO, file: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    return _read([_described(file, partial(_open, stream))], file, relation, options, like, block_bytes)


def read_parquet_folder(folder: str, options: ReadOptions, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    """As Spark, pandas and Polars write it. Names that start with _ or a dot are not part of the table."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] not in "._" or "=" in name]
        for name in names:
            if name[0] not in "._":
                paths.append(path := os.path.join(parent, name))
                if not _is_parquet(path):
                    raise LocatedError(f"this folder holds {excerpt(name)}, which is not Parquet. Name a file.", folder)
    if not paths:
        raise LocatedError("this is a folder, and holds no Parquet files. Name a file.", folder)
    paths.sort(key=natural_order)
    files = [_described(path, partial(_open, path)) for path in paths]
    return _read(files, folder, name_parts(os.path.abspath(folder))[0], options, like, block_bytes)


def _is_parquet(path: str) -> bool:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read(4) == b"PAR1"
    return False


@contextmanager
def _as_parquet(file: str) -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        if isinstance(error, MemoryError):
            raise
        problem = f"this cannot be read as Parquet ({excerpt(str(error), 120)}). Is it complete and undamaged?"
        raise LocatedError(problem, file) from None


def _described(file: str, open_file: Callable[[], Any]) -> _File:
    partition: dict[str, str] = {}
    with _as_parquet(file), open_file() as opened:
        schema, row_count = opened.schema_arrow, opened.metadata.num_rows
    for folder in Path(file).parents:
        key, is_partition, value = map(unquote, folder.name.partition("="))
        if not (key and is_partition):
            break
        if key not in schema.names:
            partition = {key: "" if value == _NO_VALUE else value} | partition
    return _File(file, open_file, schema, row_count, partition)


def _read(
    files: list[_File], name: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    first = files[0]
    columns, places = _columns(first), [list(range(len(first.names)))]
    for file in files[1:]:
        if file.names != first.names and (differing := sorted(set(file.names) ^ set(first.names))):
            raise LocatedError(
                f"it differs from {first.name} in the columns {listing(differing)}. "
                "Move one of the two out of the folder.",
                file.name,
            )
        place_of = {name: place for place, name in enumerate(file.names)}
        places.append(places[0] if file.names == first.names else [place_of[name] for name in first.names])
        others = _columns(file)
        columns = [_joined(column, others[place]) for column, place in zip(columns, places[-1], strict=True)]
    order, columns = _as_in_pandas(columns, first)

    def batches(size: int, wanted: list[int]) -> Iterator[list[Any]]:
        for file, place in zip(files, places, strict=True):
            yield from _batches(file, size, [place[order[index]] for index in wanted])

    row_count = sum(file.row_count for file in files)
    source = ArrowSource(name, relation_in(first.schema, relation), columns, row_count, batches)
    return read_arrow(source, options, like, block_bytes)


def _columns(file: _File) -> list[Column]:
    return [*(Column(key, frozenset(["mixed"])) for key in file.partition), *map(column_of, file.schema)]


def _joined(one: Column, other: Column) -> Column:
    declared = one.declared
    if declared != other.declared:
        are_labels = all(column.declared and column.declared.is_nominal for column in (one, other))
        declared = Attribute(one.name, "nominal") if are_labels else None
    return Column(one.name, one.families | other.families, declared)


def _as_in_pandas(columns: list[Column], file: _File) -> tuple[list[int], list[Column]]:
    """pandas notes its categories and its index. It stores the index last, where it would be taken for the class."""
    index_names, categories, frame_order = [], set(), {}
    with suppress(ValueError, TypeError, LookupError):
        notes = json.loads(file.schema.metadata[b"pandas"])
        index_names = [name for name in notes["index_columns"] if isinstance(name, str)]
        categories = {column["field_name"] for column in notes["columns"] if column["pandas_type"] == "categorical"}
        frame_order = {column["field_name"]: place for place, column in enumerate(notes["columns"])}
    if not frame_order.keys() >= set(file.names):
        frame_order = {}
    ranks, declared = [], []
    for column in columns:
        is_unnamed = column.name.startswith("__index_level_")
        is_index = is_unnamed or column.name in index_names
        if is_index and (column.families == {"whole"} or (is_unnamed and column.families != {"date"})):
            column = column._replace(declared=Attribute(column.name, "string"))
        elif column.name in categories and not column.declared:
            column = column._replace(declared=Attribute(column.name, "nominal"))
        ranks.append((not is_index, frame_order.get(column.name, 0)))
        declared.append(column)
    order = sorted(range(len(columns)), key=ranks.__getitem__)
    return order, [declared[index] for index in order]


def _batches(file: _File, size: int, places: list[int]) -> Iterator[list[Any]]:
    values, stored = [value.encode(errors="replace") for value in file.partition.values()], file.schema.names
    chosen = [place - len(values) for place in places if place >= len(values)]
    if not chosen or len(set(stored)) < len(stored) or "." in "".join(stored):  # a name would not pick just one column
        chosen = list(range(len(stored)))
    position = {len(values) + index: number for number, index in enumerate(chosen)}
    names = None if chosen == list(range(len(stored))) else [stored[index] for index in chosen]
    with _as_parquet(file.name), file.open() as opened:
        for batch in opened.iter_batches(size, columns=names, use_threads=False):
            yield [
                simplified(batch.column(position[place]))
                if place in position
                else text_array([values[place]] * batch.num_rows, pyarrow.binary())
                for place in places
            ]


def write_parquet(header: Header, blocks: Iterable[Dataset], stream: BinaryIO) -> None:
    schema, repeating = arrow_schema(header), [attribute.name for attribute in header.attributes if attribute.labels]
    with parquet.ParquetWriter(stream, schema, use_dictionary=repeating, write_page_checksum=True) as writer:
        for block in blocks:
            writer.write_batch(arrow_batch(block, schema))
