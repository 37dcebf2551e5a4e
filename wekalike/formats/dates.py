"""Dates in the patterns of Java's SimpleDateFormat, which ARFF uses. Times without a zone are taken as UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from wekalike.core.arrays import Floats
from wekalike.core.errors import DataError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DIRECTIVES = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "H": "%H"}
_DIRECTIVES |= {"h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "E": "%a", "EEEE": "%A", "Z": "%z"}


def parse_dates(texts: Sequence[str], pattern: str) -> Floats:
    """Milliseconds since 1970, and NaN for a text that does not fit the pattern."""
    directives = _translate(pattern)

    def parse(text: str) -> float:
        try:
            moment = datetime.strptime(text, directives)
        except ValueError:
            return np.nan
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)

    return np.array([parse(text) for text in texts], np.float64)


def format_dates(milliseconds: Floats, pattern: str) -> list[str]:
    directives = _translate(pattern)
    moments = [_EPOCH + timedelta(milliseconds=value) for value in milliseconds.tolist()]
    return [moment.strftime(directives.replace("%f", f"{moment.microsecond // 1000:03d}")) for moment in moments]


def _translate(pattern: str) -> str:
    def directive(found: re.Match[str]) -> str:
        if not found[2]:
            return "%%" if found[0] == "%" else found[1].replace("%", "%%") or "'"
        if translated := _DIRECTIVES.get(found[0]) or _DIRECTIVES.get(found[2]):
            return translated
        raise DataError(f"The date form '{pattern}' holds '{found[0]}', which is not supported.")

    return re.sub(r"'([^']*)'|([A-Za-z])\2*|%", directive, pattern)
