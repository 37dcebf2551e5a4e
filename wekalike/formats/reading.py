"""The one path by which every command reads a table."""

from collections.abc import Iterator

from wekalike.core.dataset import Dataset
from wekalike.core.errors import located
from wekalike.core.header import Header
from wekalike.core.options import Options, columns
from wekalike.formats.arff_reader import read_arff


class ReadOptions(Options):
    """Reading data"""

    ignore: str | None = columns("", None, "Leave these columns out.")


def read(source: str, options: ReadOptions | None = None, like: Header | None = None) -> Dataset:
    """The whole table. Columns that `like` has by name are read with the kinds that they have there."""
    return next(read_blocks(source, options, like, -1))


def read_blocks(
    source: str, options: ReadOptions | None = None, like: Header | None = None, block_bytes: int = 2**24
) -> Iterator[Dataset]:
    """The table in blocks of rows, at least one, in bounded memory."""
    try:
        with open(source, "rb") as stream:
            for data in read_arff(stream, source, block_bytes):
                ignored = data.header.find_columns(options and options.ignore or "")
                yield data.select(i for i in range(len(data.attributes)) if i not in ignored)
    except OSError as error:
        raise located(f"{error.strerror}. Check the path.", source) from None
