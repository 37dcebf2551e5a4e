"""What all the values of a text column show: labels or free text. Memory stays bounded."""

import unicodedata
from itertools import islice

import numpy as np

from wekalike.formats.text.cells import NUMBER, TEXT, scan_each

MOST_INFERRED_LABELS = 100_000
_MOST_LABEL_TEXT = 2**23
_FEWEST_IDS = 5
_FREE_TEXT_WORDS = 4
_MOST_KEPT_FIRST = 200
_ANSWERS = (("true", "false"), ("yes", "no"))


class LabelSurvey:
    """Labels in order of first appearance. Unless they are `wanted`, too many make the column free text."""

    def __init__(self, wanted: bool) -> None:
        self.codes: dict[str, int] = {}
        self.firsts: list[str] = []  # the first labels, which are kept even when there are too many
        self.known = 0
        self.too_many = False
        self._wanted = wanted
        self._size = 0
        self.stray = ""  # the first text in a column that is otherwise numbers
        self._numbers = -1 if wanted else 0  # how many labels were numbers, or -1 once there is no need to look

    def add(self, labels: list[str], known: int) -> None:
        self.known += known
        self.firsts += [t for t in labels[: _MOST_KEPT_FIRST - len(self.firsts)] if t not in self.codes]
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
