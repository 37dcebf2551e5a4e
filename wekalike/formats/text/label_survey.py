"""What all the values of a text column show: dates, labels or free text. Memory stays bounded."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

import numpy as np

from wekalike.core.data import ISO_DATE
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.text.cell_loops import MISSING_WORDS
from wekalike.formats.text.cells import NUMBER, TEXT, scan_each

MOST_INFERRED_LABELS = 100_000
_MOST_LABEL_TEXT = 2**23
_FEWEST_IDS = 5
_FREE_TEXT_WORDS = 4
_MAY_BE_DATE = re.compile(r"\d[-/.]\d+[-/.]\d|\d.*[A-Za-z]{3}.*\d\d|[A-Za-z]{3}.*\d.+\d\d").search
_ANSWERS = (("true", "false"), ("yes", "no"))
_MISSING = frozenset(["", "?", *MISSING_WORDS])


class LabelSurvey:
    """Labels in order of first appearance. Unless they are `wanted`, too many make the column free text."""

    def __init__(self, wanted: bool) -> None:
        self.codes: dict[str, int] = {}
        self.known = 0
        self.too_many = False
        self._wanted = wanted
        self._size = 0
        self.stray = ""  # the first text in a column that is otherwise numbers
        self._numbers = -1 if wanted else 0  # how many labels were numbers, or -1 once there is no need to look

    def add(self, labels: list[str], known: int) -> None:
        self.known += known
        if self._numbers >= 0:
            self._look_for_stray(labels)
        if self.too_many:
            return
        new = [label for label in labels if label not in self.codes]
        self.codes.update(zip(new, range(len(self.codes), len(self.codes) + len(new)), strict=True))
        self._size += sum(map(len, new))
        if not self._wanted and (len(self.codes) > MOST_INFERRED_LABELS or self._size > _MOST_LABEL_TEXT):
            self.too_many, self.codes = True, {}

    def _look_for_stray(self, labels: list[str]) -> None:
        if not self._numbers and 2 * sum(label[:1] in "+-.0123456789" for label in labels[:8]) < len(labels[:8]):
            self._numbers = -1
            return
        findings = scan_each(labels)[1]
        self._numbers += int(np.count_nonzero(findings & NUMBER))
        if len(strays := np.flatnonzero(findings & TEXT)):
            self.stray = labels[strays[0]] if 3 * len(strays) <= self._numbers else ""
            self._numbers = -1

    def merged(self) -> tuple[dict[str, int], tuple[str, ...]]:
        """Each spelling's code, and the labels. Only in a column of yes and no is letter case known not to matter."""
        if len(self.codes) > 16 or not any(all(text.lower() in pair for text in self.codes) for pair in _ANSWERS):
            return self.codes, tuple(self.codes)
        firsts: dict[str, str] = {}
        for text in self.codes:
            firsts.setdefault(text.lower(), text)
        return {text: list(firsts).index(text.lower()) for text in self.codes}, tuple(firsts.values())

    def lookalikes(self) -> tuple[str, str] | None:
        """Two labels that differ only in letter case, spaces or how an accent is stored."""
        seen: dict[str, str] = {}
        for text in islice(self.codes, 1000):
            key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
            if len(key) > 2 and seen.setdefault(key, text) != text:
                return seen[key], text
        return None

    @property
    def is_free_text(self) -> bool:
        """All different, or phrases that seldom repeat."""
        count = len(self.codes)
        if self.too_many or count == self.known >= _FEWEST_IDS:
            return True
        return 2 * count > self.known and sum(text.count(" ") + 1 for text in self.codes) >= _FREE_TEXT_WORDS * count


class DateSurvey:
    """The spellings that fit every value so far. `patterns` are tried before the usual spellings."""

    def __init__(self, patterns: Sequence[str], order: str | None, wanted: bool) -> None:
        self.fitting: list[str] | None = None  # until a value is seen
        self.misfit = ""  # the value that ruled out the last spelling
        self.doubtful = ""  # a value that the fitting spellings read differently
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
        self._has_times |= bool((one % 86_400_000 > 0).any())
        self._has_fractions |= bool((one % 1000 > 0).any())
        return readings

    @property
    def pattern(self) -> str:
        """The shortest ISO pattern that loses nothing."""
        return ISO_DATE + ".SSS" if self._has_fractions else ISO_DATE if self._has_times else "yyyy-MM-dd"
