"""The rows of a SQL query. Nothing is written, and no password goes into a name or a message."""

import os
import pickle
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError, WekalikeError, excerpt, missing_extra
from wekalike.core.monitor import stop_if_abandoned
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import is_url, name_parts, open_bytes, scratch_file
from wekalike.formats.typed.arrow import ArrowSource, Column, read_arrow
from wekalike.formats.typed.python_values import array_of
from wekalike.formats.typed.read_only import forbid_writing, reading_statement

_BATCH_ROWS = 10_000
# In two parts, because messages lose whatever looks like a URL's password.
_URL_FORM = (
    "Write postgresql:// or the like, followed by user:password@host/database. "
    "In the password, write @ as %40 and / as %2F."
)


def read_query(source: str, options: ReadOptions, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    """`source` is a SQLAlchemy URL, or the path of a SQLite file."""
    if re.match("(https?|ftp|s3|file)://", source):
        raise UsageError(
            "Only local files and databases can be read. Download the file first, or pipe it in and give - as its name."
        )
    if not options.query:
        raise UsageError('A database needs --query, for example: --query "select * from sales"')
    try:
        import sqlalchemy
    except ImportError:
        raise missing_extra("Reading from a database", "sql") from None
    try:
        url = sqlalchemy.make_url(source) if is_url(source) else sqlalchemy.URL.create("sqlite", database=source)
        if "@" in (url.host or "") or (url.host and "@" in (url.database or "")):
            raise ValueError  # the rest of a password would be taken for the host, and then shown
    except (sqlalchemy.exc.ArgumentError, ValueError):
        raise UsageError(f"The database URL is not well formed. {_URL_FORM}") from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:") and "uri" not in url.query:
        with open_bytes(url.database or ""):  # SQLite would create a file that is not there
            pass
    statement = reading_statement(options.query, url.get_backend_name())
    with scratch_file() as spool:
        try:
            columns, row_count = _fetch(sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool), statement, spool)
        except ImportError as error:
            raise WekalikeError(
                f"This database needs a driver. Install it, for example: pip install {error.name}"
            ) from None
        except (sqlalchemy.exc.SQLAlchemyError, ValueError, TypeError) as error:
            reason = _without_secrets(str(getattr(error, "orig", error)), url).strip().partition("\n")[0].rstrip(".")
            raise WekalikeError(f"The query failed: {excerpt(reason, 300)}. Check the URL and --query.") from None
        relation = name_parts(os.path.basename(url.database or ""))[0] or "query"
        rows = ArrowSource("the query's result", relation, columns, row_count, partial(_batches, spool))
        yield from read_arrow(rows, options, like, block_bytes)


def _fetch(engine: Any, statement: str, spool: BinaryIO) -> tuple[list[Column], int]:
    """The rows go to `spool` as Arrow arrays, since a column's type is known only after its last value."""
    with engine.connect() as connection:
        forbid_writing(connection)
        streams = statement.lstrip()[:4].lower() != "show"  # PostgreSQL has no cursor for that
        result = connection.execution_options(no_parameters=True, stream_results=streams).exec_driver_sql(statement)
        columns, row_count = [Column(str(name), frozenset()) for name in result.keys()], 0  # noqa: SIM118
        for rows in result.partitions(_BATCH_ROWS):
            arrays, families = zip(*map(array_of, zip(*rows, strict=True)), strict=True)
            columns = [c._replace(families=c.families | {f}) for c, f in zip(columns, families, strict=True)]
            pickle.dump(arrays, spool)
            row_count += len(rows)
            stop_if_abandoned()
    return columns, row_count


def _batches(spool: BinaryIO, _: int, columns: list[int]) -> Iterator[list[Any]]:
    position, end = 0, spool.seek(0, os.SEEK_END)
    while position < end:
        spool.seek(position)
        arrays, position = pickle.load(spool), spool.tell()  # a nameless file that only this run has written
        yield [arrays[index] for index in columns]


def _without_secrets(message: str, url: Any) -> str:
    settings = [
        value
        for key, values in url.normalized_query.items()
        if re.search("(?i)pass|pwd|secret|token|odbc", key)
        for value in values
    ]
    for secret in filter(None, [url.password, *settings]):
        message = message.replace(secret, "***")
    return message
