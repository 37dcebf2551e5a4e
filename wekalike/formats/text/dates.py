"""Dates in the patterns of Java's SimpleDateFormat, which ARFF uses. Times without a zone are taken as UTC."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.formats.text.label_loops import digits_within, shapes_of

reads_local_times = ContextVar("reads_local_times", default=False)
DAY = 86_400_000
MONTHS = ["January", "February", "March", "April", "May", "June"]
MONTHS += ["July", "August", "September", "October", "November", "December"]
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_MONTH_NUMBERS = {name[:size].lower(): i + 1 for i, name in enumerate(MONTHS) for size in (3, 4, 9)}
_WEEKDAY_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_WEEKDAYS)}
_ZONES: dict[str, float] = {
    "": 0,
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "CEST": 2,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
}
_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "AST": -4, "ADT": -3}
_ZONES |= {"NST": -3.5, "NDT": -2.5, "BRT": -3, "ART": -3, "WET": 0, "WEST": 1, "BST": 1, "MET": 1, "MEST": 2, "WAT": 1}
_ZONES |= {
    "EET": 2,
    "EEST": 3,
    "CAT": 2,
    "SAST": 2,
    "EAT": 3,
    "MSK": 3,
    "PKT": 5,
    "ICT": 7,
    "WIB": 7,
    "SGT": 8,
    "HKT": 8,
}
_ZONES |= {"AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
ZONE = rf"(?P<zone>(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|{'|'.join(filter(None, _ZONES))})"
_NUMBERS = {"y": "year", "M": "month", "L": "month", "d": "day", "D": "yearday", "H": "hour", "k": "hour24"}
_NUMBERS |= {"h": "hour12", "K": "hour", "m": "minute", "s": "second", "S": "milli"}
_ISO = re.compile(r"yyyy-MM-dd(?:('T'| )HH:mm(:ss(\.SSS)?)?)?")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.000)?)?)?")
_ZEROS = str.maketrans("123456789", "0" * 9)


@contextmanager
def local_times(is_wanted: bool) -> Iterator[None]:
    """Meanwhile, every reader takes a time with a zone as the clock there showed it, and not as UTC."""
    token = reads_local_times.set(is_wanted)
    try:
        yield
    finally:
        reads_local_times.reset(token)


def parse_dates(texts: Sequence[str], pattern: str) -> Floats:
    """Milliseconds since 1970, and NaN for a text that does not fit the pattern."""
    if _ISO.fullmatch(pattern) and texts and len(texts[0]) == len(pattern.replace("'", "")):
        moments = parse_iso(texts)
        if moments is not None:
            return moments
    return parse_matching(texts, _expression(pattern), any(map(str.isdigit, pattern)))


def parse_starts(texts: Sequence[str], pattern: str) -> Floats:
    """As `parse_dates`, but as in Java, any text may follow the date. It may not go on with the date's last number."""
    expression = re.compile(rf"{_expression(pattern).pattern}(?!(?<=\d)\d).*", re.IGNORECASE | re.ASCII)
    return parse_matching(texts, expression, any(map(str.isdigit, pattern)))


def parse_iso(texts: Sequence[str]) -> Floats | None:
    """The quick way, for valid ISO dates that all have the shape of the first."""
    shape = texts[0].translate(_ZEROS)
    if not _ISO_SHAPE.fullmatch(shape) or "\n".join(texts).translate(_ZEROS) != "\n".join([shape] * len(texts)):
        return None
    try:
        return np.array(texts, "datetime64[ms]").astype(np.int64).astype(np.float64)
    except ValueError:
        return None


def parse_matching(texts: Sequence[str], expression: re.Pattern[str], digits_matter: bool = False) -> Floats:
    """The expression's named groups are the parts of a date.

    Texts that differ only in their digits share one match, unless the expression tells digits apart.
    """
    texts = list(texts)
    shapes, codes = (texts, np.arange(len(texts))) if digits_matter else shapes_of(texts)
    matches = list(map(expression.fullmatch, shapes))
    fits = np.fromiter(map(bool, matches), np.bool_, len(shapes))
    moments = np.full(len(texts), np.nan)
    if fits.any():
        spans = {name: np.array([m.span(name) for m in matches if m], np.int64) for name in expression.groupindex}
        fitting = fits[codes]
        texts = texts if fits.all() else list(compress(texts, fitting.tolist()))
        moments[fitting] = _moments(texts, (np.cumsum(fits) - 1)[codes[fitting]], spans)
    return moments


def _moments(texts: list[str], shapes: Ints, parts: dict[str, Ints]) -> Floats:
    """`parts` holds where each part starts and ends, for each shape."""

    def numbers(name: str, default: int = 0, read: Callable[[str], float] | None = None) -> Any:
        if name not in parts:
            return np.full(len(texts), default)
        spans = parts[name]
        if read is None:
            return np.where((spans[:, 0] < spans[:, 1])[shapes], digits_within(texts, shapes, spans, 18), default)
        keys = shapes * 10**9 + digits_within(texts, shapes, spans, 9)
        _, firsts, positions = np.unique(keys, return_index=True, return_inverse=True)
        samples = zip(firsts.tolist(), spans[shapes[firsts]].tolist(), strict=True)
        return np.array([read(texts[i][start:end]) if start < end else default for i, (start, end) in samples])[
            positions
        ]

    year = numbers("year", 1970) if "year" in parts else numbers("short_year", 1970, _full_year)
    month = numbers("month", 1, lambda text: int(text) if text.isdecimal() else _MONTH_NUMBERS.get(text.lower(), 0))
    day, minute, second, milli = numbers("day", 1), numbers("minute"), numbers("second"), numbers("milli")
    hour = numbers("hour") + numbers("hour12") % 12 + numbers("hour24") % 24
    half = numbers("half", -1, lambda text: int(text[0] in "Pp"))
    valid = (numbers("hour12", 1) <= 12) & (numbers("hour24", 1) <= 24) & (hour <= np.where(half < 0, 23, 12))
    hour = np.where(half < 0, hour, hour % 12 + 12 * half)
    first, following = (_days(12 * (year - 1970) + month - 1 + later) for later in (0, 1))
    if "weekday" in parts and "day" not in parts and "yearday" not in parts:  # as in Java, the month's first such day
        weekday = numbers("weekday", 0, lambda text: _WEEKDAY_NUMBERS.get(text[:3].lower(), -1))
        day = np.where(weekday < 0, 0, 1 + (weekday - first - 3) % 7)
    valid &= (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    yearday = numbers("yearday", 1)
    valid &= (yearday >= 1) & (yearday <= _days(12 * (year - 1969)) - _days(12 * (year - 1970)))
    valid &= (minute < 60) & (second < 60) & (milli < 1000)
    minutes = 60 * hour + minute - (0 if reads_local_times.get() else numbers("zone", 0, _zone_minutes))
    milli = milli + numbers("fraction", 0, lambda digits: int(digits[:9].ljust(9, "0")) / 1e6)
    return np.where(valid, (first + day + yearday - 2) * DAY + minutes * 60_000 + second * 1000 + milli, np.nan)


def _days(months_since_1970: Ints) -> Ints:
    return months_since_1970.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def _full_year(text: str) -> int:
    """As in Java, two digits mean a year from 80 years ago to 20 years ahead."""
    earliest = time.gmtime().tm_year - 80
    return earliest + (int(text) - earliest) % 100 if len(text) == 2 else int(text)


def _zone_minutes(zone: str) -> int:
    offset = re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)
    if offset is None:
        return int(60 * _ZONES[zone.upper()])
    return int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))


def _pattern_parts(pattern: str) -> list[tuple[str, int, str]]:
    """Each run of one letter as (letter, count, ""), and each literal as ("", 0, text)."""
    parts = []
    for found in re.finditer(r"''|'((?:[^']|'')*)'|([A-Za-z])\2*|.", pattern, re.DOTALL):
        if not found[2]:
            parts.append(("", 0, (found[1] or found[0]).replace("''", "'")))
        elif found[2] in _NUMBERS or found[2] in "aEzZX":
            parts.append((found[2], len(found[0]), ""))
        else:
            raise DataError(
                f"The date format '{pattern}' holds '{found[0]}', which is not supported. "
                "Write it like yyyy-MM-dd HH:mm:ss, with any other letters in single quotes."
            )
    return parts


@cache
def _expression(pattern: str) -> re.Pattern[str]:
    parts = _pattern_parts(pattern)
    is_number = [letter in _NUMBERS and not (letter in "ML" and count > 2) for letter, count, _ in parts] + [False]
    pieces: list[str] = []
    for position, (letter, count, literal) in enumerate(parts):
        if is_number[position]:
            name = "short_year" if letter == "y" and count <= 2 else _NUMBERS[letter]
            digits = f"{{{count}}}" if is_number[position + 1] else "{1,4}"  # only a width can part two numbers
            piece = rf"(?P<{name}>\d{digits})"
        elif letter:
            words = {"a": "(?P<half>[AP]M)", "E": "(?P<weekday>[a-z]+)"} | dict.fromkeys("ML", "(?P<month>[a-z]+)")
            piece = words.get(letter, ZONE)
        else:
            piece = re.escape(literal) + "+" * literal.endswith(" ")
        group = re.match(r"\(\?P<\w+>", piece)
        pieces.append(piece.replace(group[0], "(?:") if group and group[0] in "".join(pieces) else piece)
    return re.compile("".join(pieces), re.IGNORECASE | re.ASCII)


def format_dates(milliseconds: Floats, pattern: str) -> list[str]:
    moments = np.floor(milliseconds).astype(np.int64).astype("datetime64[ms]")
    if iso := _ISO.fullmatch(pattern):
        unit: Any = "ms" if iso[3] else "s" if iso[2] else "m" if iso[1] else "D"
        texts: list[str] = np.datetime_as_string(moments, unit=unit).tolist()
        return [text.replace("T", " ") for text in texts] if iso[1] == " " else texts
    columns = [
        _part_texts(moments, letter, count) if letter else [literal] * len(moments)
        for letter, count, literal in _pattern_parts(pattern)
    ]
    return list(map("".join, zip(*columns, strict=True)))


def _part_texts(moments: Any, letter: str, count: int) -> list[str]:
    def within(unit: str, whole: str) -> Ints:
        return (moments.astype(f"datetime64[{unit}]") - moments.astype(f"datetime64[{whole}]")).astype(np.int64)

    if letter in "zZX":
        return [{"z": "UTC", "Z": "+0000", "X": "Z"}[letter]] * len(moments)
    if letter in "aE" or (letter in "ML" and count > 2):
        weekdays = (moments.astype("datetime64[D]").astype(np.int64) + 3) % 7
        choices = {"a": (["AM", "PM"], within("h", "D") // 12), "E": (_WEEKDAYS, weekdays)}
        names, positions = choices.get(letter, (MONTHS, within("M", "Y")))
        return [names[i][: 3 if count < 4 else None] for i in positions.tolist()]
    if letter == "y":
        numbers = moments.astype("datetime64[Y]").astype(np.int64) + 1970
        numbers = numbers % 100 if count == 2 else numbers
    elif letter in "HkhK":
        cycle, lowest = 24 if letter in "Hk" else 12, letter in "kh"
        numbers = (within("h", "D") - lowest) % cycle + lowest
    else:
        units = {"M": "M Y", "L": "M Y", "d": "D M", "D": "D Y", "m": "m h", "s": "s m", "S": "ms s"}
        numbers = within(*units[letter].split()) + (letter in "MLdD")
    distinct, positions = np.unique(numbers, return_inverse=True)
    texts: list[str] = np.array([str(number).zfill(count) for number in distinct.tolist()], object)[positions].tolist()
    return texts
