"""Parquet files."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

import pyarrow
from pyarrow import parquet

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import LocatedError, excerpt
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.assembly import read_text_table
from wekalike.formats.typed.arrow import ArrowSource, arrow_batch, arrow_schema, arrow_table


def read_parquet(
    stream: BinaryIO, file: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    try:
        opened = parquet.ParquetFile(stream, pre_buffer=False, buffer_size=2**16)
        source = ArrowSource(
            opened.schema_arrow, opened.metadata.num_rows, partial(opened.iter_batches, use_threads=False)
        )
        yield from read_text_table(arrow_table(source, file, relation, options, like), options, like, block_bytes)
    except (pyarrow.ArrowException, OSError) as error:
        if isinstance(error, MemoryError):
            raise
        raise LocatedError(
            f"this cannot be read as Parquet ({excerpt(str(error), 120)}). Is it complete?", file
        ) from None


def write_parquet(header: Header, blocks: Iterable[Dataset], stream: BinaryIO) -> None:
    schema, repeating = arrow_schema(header), [attribute.name for attribute in header.attributes if attribute.labels]
    with parquet.ParquetWriter(stream, schema, use_dictionary=repeating) as writer:
        for block in blocks:
            writer.write_batch(arrow_batch(block, schema))
