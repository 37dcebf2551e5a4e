"""Web server logs in Apache's Common and Combined formats, as a table with a row for each request."""

import re
from typing import BinaryIO

import numpy as np

from wekalike.core.data import Attribute, Dataset, Kind
from wekalike.core.data.labels import recode
from wekalike.core.errors import DataError, LocatedError, excerpt
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.source import whole_lines
from wekalike.formats.text.dates import parse_matching
from wekalike.formats.text.label_loops import code_groups

LOG_COLUMNS: dict[str, Kind] = {
    "host": "nominal",
    "user": "nominal",
    "time": "date",
    "method": "nominal",
    "path": "nominal",
    "query": "string",
    "protocol": "nominal",
    "status": "nominal",
    "bytes": "numeric",
    "referrer": "nominal",
    "agent": "nominal",
}

_PIECE_BYTES = 2**20
_IN_QUOTES = r'[^"\\\n]*+(?:\\.[^"\\\n]*+)*+'
# A request that is not `METHOD TARGET [PROTOCOL]`, as scanners and timeouts leave, has no method or path.
_PATH, _QUERY = r'(?:[^\s"\\?]++|\\\S)++', r'(?:[^\s"\\]++|\\\S)*+'
_REQUEST = rf'([A-Za-z]++) ({_PATH})(?:\?({_QUERY}))?(?: (HTTP/[\d.]++))?(?=")|{_IN_QUOTES}'
_SERVER = r"(?:(?:[^\s:]++|\[\S+\]):\d++ (?=\S++ \S++ [^\[\n]++\[))"  # a virtual host and its port, not an IPv6 address
_ESCAPE = re.compile(r'\\(["\\])|(?:\\x[0-9A-Fa-f]{2})+')
_LINE = re.compile(
    rf'^[ \t]*+{_SERVER}?(\S++) ++\S++ ++([^\[\n]+?) ++\[([^\]\n]++)\] ++"(?:{_REQUEST})"'
    rf' ++(\d{{3}}|-) ++(\d++|-)(?: ++"({_IN_QUOTES})" ++"({_IN_QUOTES})")?(?:\s.*+)??$',
    re.MULTILINE | re.ASCII,
)
_TIME = re.compile(
    r"(?P<day>\d\d)/(?P<month>[A-Za-z]{3})/(?P<year>\d{4}):(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)"
    r" (?P<zone>[-+]\d{4})",
    re.ASCII,
)


def read_access_log(stream: BinaryIO, file: str) -> Dataset:
    """Times become UTC, and `-` is missing. Fields that a server adds after the agent are left out."""
    known: list[dict[str, int]] = [{} for _ in LOG_COLUMNS]
    pieces, time_lines = [np.empty((len(LOG_COLUMNS), 0), np.int32)], [np.empty(0, np.int64)]
    lines_before = 0
    while text := whole_lines(stream, _PIECE_BYTES, file, "Remove it.").decode(errors="replace"):
        lines = text.removesuffix("\n").split("\n")
        numbers = [number for number, line in enumerate(lines) if line.strip() and line[0] != "#"]
        pieces.append(np.empty((len(LOG_COLUMNS), len(numbers)), np.int32))
        matched = code_groups([lines[number] for number in numbers], _LINE.match, known, pieces[-1])
        if matched < len(numbers):
            raise _misfit(lines[numbers[matched]], file, lines_before + numbers[matched] + 1)
        time_lines.append(np.array(numbers, np.int64) + lines_before + 1)
        lines_before += len(lines)
        stop_if_abandoned()
    cells = np.concatenate(pieces, axis=1)
    if not cells.size:
        raise LocatedError("the log has no requests. Check the path.", file)
    table = []
    for (name, kind), texts, codes in zip(LOG_COLUMNS.items(), map(list, known), cells, strict=True):
        table.append(_column(name, kind, texts, codes.astype(np.float64)))
        for row in np.flatnonzero(np.isnan(table[-1][1]))[:1] if kind == "date" else ():
            problem = f"'{excerpt(texts[codes[row]])}' is not a time like 10/Oct/2024:13:55:36 +0200. Correct the line."
            raise LocatedError(problem, file, int(np.concatenate(time_lines)[row]), name)
    return Dataset.from_columns(file, table)


def _column(name: str, kind: Kind, texts: list[str], codes: Floats) -> tuple[Attribute, Floats]:
    if kind == "date":
        return Attribute(name, kind), recode(codes, _moments(texts))
    if kind == "numeric":
        return Attribute(name), recode(codes, [np.nan if text == "-" else float(text) for text in texts])
    labels: dict[str, int] = {}
    unescaped = (_ESCAPE.sub(_unescaped, text) if "\\" in text else text for text in texts)
    positions = [np.nan if text in ("", "-") else labels.setdefault(text, len(labels)) for text in unescaped]
    return Attribute(name, kind if labels else "string", tuple(labels)), recode(codes, positions)


def _unescaped(escape: re.Match[str]) -> str:
    """Servers write bytes as \\x22. Those that make no printable text stay so, and thus stay apart."""
    if escape[1]:
        return escape[1]
    text = bytes.fromhex(escape[0].replace("\\x", "")).decode(errors="surrogateescape")
    return text if text.isprintable() else escape[0]


def _moments(texts: list[str]) -> Floats:
    """A leap second counts as the first of the next minute."""
    moments = parse_matching(texts, _TIME)
    unread = np.flatnonzero(np.isnan(moments))
    moments[unread] = parse_matching([texts[i].replace(":60 ", ":59 ") for i in unread.tolist()], _TIME) + 1000
    return moments


def _misfit(line: str, file: str, number: int) -> DataError:
    return LocatedError(
        f"'{excerpt(line.strip())}' is not in the Common or Combined log format, which starts "
        'HOST - - [TIME] "REQUEST" STATUS BYTES. Remove the line, or give another format with --from.',
        file,
        number,
    )
