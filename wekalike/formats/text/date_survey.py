"""Whether all the values of a text column are dates, and in which spelling."""

import re
from collections.abc import Sequence

import numpy as np

from wekalike.core.data import ISO_DATE
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.text.judging_loops import MISSING_WORDS

AMBIGUOUS = "is ambiguous: the day or the month could come first. Add --date-order day or month."
_MAY_BE_DATE = re.compile(r"\d[-/.]\d+[-/.]\d|\d.*[A-Za-z]{3}.*\d\d|[A-Za-z]{3}.*\d.+\d\d").search
_MISSING = frozenset(["", " ", "?", *MISSING_WORDS])
_FEWEST_MONTHS = 4
_YEARS_CHECKED = 100  # in each piece


def shortest_pattern(has_times: bool, has_fractions: bool) -> str:
    """The shortest ISO pattern that loses nothing."""
    return ISO_DATE + ".SSS" if has_fractions else ISO_DATE if has_times else "yyyy-MM-dd"


def stray_among_dates(labels: list[str], also: str) -> str:
    """The first label that is not a date, when most are. `also` is a later label known not to be one."""
    if 3 * sum(len(label) < 50 and bool(_MAY_BE_DATE(label)) for label in labels) < 2 * len(labels) or not labels:
        return ""
    from wekalike.formats.text.date_spellings import SPELLINGS, parse_spelled

    labels = [label for label in labels if label.lower() not in _MISSING]
    unread = min((np.flatnonzero(np.isnan(parse_spelled(labels, spelling))) for spelling in SPELLINGS), key=len)
    return "" if 3 * len(unread) > len(labels) else labels[unread[0]] if len(unread) else also


class DateSurvey:
    """The spellings that fit every value so far. `patterns` are tried before the usual spellings."""

    def __init__(self, patterns: Sequence[str], order: str | None, wanted: bool) -> None:
        self.fitting: list[str] | None = None  # until a value is seen
        self.misfit = ""  # the value that ruled out the last spelling
        self.doubtful = ""  # a value that the fitting spellings read differently
        self.short_year: tuple[str, int] | None = None  # a value whose year has two digits, and the year it is read as
        self._months: dict[str, set[int]] = {}  # for each spelling that gives only firsts of months, those months
        self.patterns, self._order, self._wanted = patterns, order, wanted
        self._has_times = self._has_fractions = False

    def add(self, labels: list[str]) -> dict[str, Floats]:
        """Return the labels' dates in each spelling that still fits."""
        if self.fitting == [] or not (first := next((t for t in labels if t.lower() not in _MISSING), "")):
            return {}
        if not (self._wanted or self.patterns or (len(first) < 50 and _MAY_BE_DATE(first))):
            self.fitting = []
            return {}
        from wekalike.formats.text.date_spellings import DAY_FIRST, MONTH_FIRST, SPELLINGS, YEAR_FIRST, parse_spelled

        if self.fitting is None:
            ruled_out = {"day": MONTH_FIRST, "month": DAY_FIRST}.get(self._order or "")
            self.fitting = [*self.patterns, *(spelling for spelling in SPELLINGS if spelling != ruled_out)]
            self._months = {DAY_FIRST: set(), MONTH_FIRST: set()}
        readings, misfits = {}, []
        for spelling in self.fitting:
            if np.isnan(parse_spelled([first], spelling)[0]):
                misfits.append(labels.index(first))
                continue
            moments = parse_spelled(labels, spelling)
            unread = np.isnan(moments) if self._wanted else moments % 1 != 0  # a date holds no microseconds
            misfit = next((i for i in np.flatnonzero(unread).tolist() if labels[i].lower() not in _MISSING), None)
            if misfit is not None:
                misfits.append(misfit)
                continue
            readings[spelling] = np.floor(moments)
            if spelling == YEAR_FIRST:  # the other spellings take such dates too
                readings = dict.fromkeys(self.fitting[self.fitting.index(spelling) :], readings[spelling])
            if spelling in (*self.patterns, YEAR_FIRST):
                break
        self.fitting = list(readings)
        if not readings:
            self.misfit = labels[max(misfits)]
            return {}
        one, *others = readings.values()
        if others and not self.doubtful:
            self.doubtful = next((labels[i] for i in np.flatnonzero(np.abs(one - others[0]) > 0)), "")
        self._note_months(readings)
        if self.fitting[0] in SPELLINGS:
            self._note_short_year(labels, one)
        self._has_times |= bool((one % 86_400_000 > 0).any())
        self._has_fractions |= bool((one % 1000 > 0).any())
        return readings

    def _note_months(self, readings: dict[str, Floats]) -> None:
        self._months = {spelling: months for spelling, months in self._months.items() if spelling in readings}
        for spelling in list(self._months) if len(readings) > 1 else ():
            moments = readings[spelling][~np.isnan(readings[spelling])].astype("datetime64[ms]")
            if ((months := moments.astype("datetime64[M]")) == moments).all():
                self._months[spelling].update(np.unique(months).astype(int).tolist())
            else:
                del self._months[spelling]

    def _note_short_year(self, labels: list[str], moments: Floats) -> None:
        for row in [] if self.short_year else np.flatnonzero(~np.isnan(moments[:_YEARS_CHECKED])).tolist():
            if not re.search(r"\d{4}", labels[row]):
                self.short_year = labels[row], int(str(np.datetime64(int(moments[row]), "ms"))[:4])
                return

    def monthly_spelling(self) -> str | None:
        """The spelling that gives firsts of months, where the other would give a few days of several Januaries."""
        for spelling, months in self._months.items():
            if len(months) >= _FEWEST_MONTHS and min(months) // 12 < max(months) // 12:
                return spelling
        return None

    @property
    def pattern(self) -> str:
        return shortest_pattern(self._has_times, self._has_fractions)
