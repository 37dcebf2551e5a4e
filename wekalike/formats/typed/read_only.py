"""Keeps a query from writing. It must be one statement that reads, and the database is told to refuse writes."""

import re
from typing import Any

from wekalike.core.errors import WekalikeError

_READ_ONLY = {
    "sqlite": ["pragma query_only = on"],
    # The session's setting covers a connection that commits each statement.
    "postgresql": ["set session characteristics as transaction read only", "set transaction read only"],
    "mysql": ["set session transaction read only"],
    "mariadb": ["set session transaction read only"],
    "oracle": ["set transaction read only"],
}
_START = re.compile(r"(?is)(?:[\s(]++|--[^\r\n]*+|/\*(?!M?!).*?\*/)*+(select|with|values|table|from|show|describe)\b")
_QUOTED_OR_COMMENT = r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
# With any of these, databases disagree on where a quote or a comment ends.
_DIALECT = re.compile(r"(?is)[\\$#`\[]|\bn?q'|--\S|\r(?!\n)|//|/\*(?:M?!|(?:(?!\*/).)*/\*)")
# Some databases, such as SQL Server, need no semicolon between statements and have no read-only transactions.
_WRITING = re.compile(
    r"(?i)(?<![a-z_])(?:(?:insert|truncate)\b(?!\s*\()|(?:update|delete|merge|into|create|alter|drop|grant|revoke|deny"
    r"|commit|exec|execute|call|copy|backup|restore|dbcc|kill|shutdown|openquery|openrowset)\b)"
)


def reading_statement(query: str, dialect: str) -> str:
    """The query without a closing semicolon."""
    statement = re.sub(r";[\s;]*(?:--[^\r\n'\"]*\s*)*\Z", "", query)
    code = statement if _DIALECT.search(statement) else re.sub(_QUOTED_OR_COMMENT, " ", statement, flags=re.DOTALL)
    if dialect != "sqlite" and ";" in code:  # SQLite's driver itself runs only one statement
        raise WekalikeError("--query must be a single statement, so that it cannot write. Remove its semicolons.")
    writing = None if dialect in ("sqlite", "postgresql") else _WRITING.search(code)
    if writing or not _START.match(statement):
        found = f", and this one holds the word '{writing[0]}'" if writing else ""
        raise WekalikeError(f"--query may only read{found}. Give a SELECT statement.")
    return statement


def forbid_writing(connection: Any) -> None:
    for command in _READ_ONLY.get(connection.dialect.name, ()):
        connection.exec_driver_sql(command)
