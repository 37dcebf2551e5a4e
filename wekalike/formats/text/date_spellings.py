"""The ways of writing a date that are recognised without a pattern."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.formats.text.dates import ZONE, parse_dates, parse_iso, parse_matching

YEAR_FIRST, DAY_FIRST, MONTH_FIRST, DAY_AND_NAME, NAME_AND_DAY = SPELLINGS = (
    "<ymd>",
    "<day>",
    "<month>",
    "<dM>",
    "<Md>",
)
_YEAR = r"(?P<short_year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = {
    YEAR_FIRST: r"(?P<year>\d{4})([-/]|\.(?=\d\d\.\d\d))(?P<month>\d\d?|[a-z]{3})\2(?P<day>\d\d?)",
    # 1.2.10 is more likely a version than a date.
    DAY_FIRST: rf"(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$)(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2{_YEAR}",
    MONTH_FIRST: rf"(?P<month>\d\d?)([-/])(?P<day>\d\d?)\2{_YEAR}",
    DAY_AND_NAME: rf"{_WEEKDAY}{_DAY}\.?[-/ ]?(?P<month>[a-z]{{3,9}})\.?,?[-/ ]?{_YEAR}",
    NAME_AND_DAY: rf"{_WEEKDAY}(?P<month>[a-z]{{3,9}})\.?[-/ ]{_DAY},?[-/ ]{_YEAR}",
}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    rf"(?:[ \u202f]?(?P<half>[ap]m))?(?: ?{ZONE})?)?"
)


def parse_spelled(texts: Sequence[str], spelling: str) -> Floats:
    """Milliseconds since 1970, or NaN. `spelling` is one of SPELLINGS, or a Java pattern."""
    if spelling not in _DATES:
        return parse_dates(texts, spelling)
    if texts and (moments := parse_iso(texts)) is not None:
        return moments
    moments = parse_matching(texts, _expression(spelling))
    if spelling != YEAR_FIRST and len(unread := np.flatnonzero(np.isnan(moments))):
        moments[unread] = parse_spelled([texts[i] for i in unread.tolist()], YEAR_FIRST)  # clear in any company
    return moments


@cache
def _expression(spelling: str) -> re.Pattern[str]:
    return re.compile(_DATES[spelling] + _TIME, re.IGNORECASE | re.ASCII)
