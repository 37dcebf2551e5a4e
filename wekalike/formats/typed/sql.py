"""The rows of a SQL query. Nothing is committed, and no password goes into a name or a message."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError, WekalikeError, excerpt, missing_extra
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import is_url, name_parts, open_bytes, scratch_file
from wekalike.formats.typed.typed_rows import read_rows, write_rows

_URL_FORM = "Write it like postgresql://user:password@host/database, with any @ or / in the password as %40 or %2F."


def read_query(source: str, options: ReadOptions, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    """`source` is a SQLAlchemy URL, or the path of a SQLite file."""
    if re.match("(https?|ftp|s3|file)://", source):
        raise UsageError("Only files and databases can be read. Download the file first, or pipe it in and name -.")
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
    with scratch_file() as spool:
        try:
            _fetch(sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool), options.query, spool)
        except ImportError as error:
            raise WekalikeError(
                f"This database needs a driver. Install it, for example: pip install {error.name}"
            ) from None
        except (sqlalchemy.exc.SQLAlchemyError, ValueError, TypeError) as error:
            reason = _without_secrets(str(getattr(error, "orig", error)), url).strip().partition("\n")[0]
            raise WekalikeError(f"The query failed: {excerpt(reason, 300)}. Check the URL and --query.") from None
        relation = name_parts(os.path.basename(url.database or ""))[0] or "query"
        options = replace(options, no_header=False, header_line=1)
        yield from read_rows(spool, "the query's result", relation, options, like, block_bytes)


def _fetch(engine: Any, query: str, spool: BinaryIO) -> None:
    with engine.connect() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("pragma query_only = on")
        elif engine.name == "postgresql":
            connection.exec_driver_sql("set transaction read only")
        result = connection.execution_options(no_parameters=True, yield_per=10_000).exec_driver_sql(query)
        write_rows(chain([result.keys()], result), spool, "?")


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
