"""The kinds of value that an option can take: how each is read, checked, shown and explained."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wekalike.core.errors import UsageError, excerpt
from wekalike.core.numbers import full, plain


class ValueType:
    """Free text. Subclasses narrow it."""

    metavar = "TEXT"
    allowed = ""  # completes "must be ..."
    choices: tuple[str, ...] = ()
    is_base = False  # a scheme whose own options follow `--`

    def convert(self, value: Any) -> Any:
        """The checked value, from text or from a Python value. Raises ValueError or TypeError if unfit."""
        return str(value)

    def show(self, value: Any) -> str:
        """Text that converts back to the value, as Weka would write it."""
        return str(value)


class Text(ValueType):
    def __init__(self, metavar: str, allowed: str = "", accept: Callable[[str], object] | None = None) -> None:
        self.metavar, self.allowed, self._accept = metavar, allowed, accept

    def convert(self, value: Any) -> str:
        if self.metavar == "COLUMNS" and isinstance(value, Iterable) and not isinstance(value, str):
            return ",".join(map(str, value))
        if self.metavar != "FILE" and any("\ud800" <= character <= "\udfff" for character in str(value)):
            raise UsageError(f"'{excerpt(str(value))}' holds a byte that is not UTF-8. Set the terminal to UTF-8.")
        if self._accept and not self._accept(str(value)):
            raise ValueError
        return str(value)


class Flag(ValueType):
    metavar = ""
    allowed = "True or False"

    def convert(self, value: Any) -> bool:
        return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]


class Number(ValueType):
    """`low` and `high` are allowed themselves; `above` and `below` are not."""

    def __init__(
        self, whole: bool, low: float | None, high: float | None, above: float | None, below: float | None
    ) -> None:
        self._whole = whole
        self.metavar = "N" if whole else "X"
        bounds = [
            ("at least", operator.ge, low),
            ("above", operator.gt, above),
            ("at most", operator.le, high),
            ("below", operator.lt, below),
        ]
        self._bounds = [(words, holds, bound) for words, holds, bound in bounds if bound is not None]
        limits = " and ".join(f"{words} {plain(bound)}" for words, _, bound in self._bounds)
        self.allowed = ("a whole number" if whole else "a number") + (f", {limits}" if limits else "")

    def convert(self, value: Any) -> float:
        number = float(value)
        if not math.isfinite(number) or not all(holds(number, bound) for _, holds, bound in self._bounds):
            raise ValueError
        if self._whole and not number.is_integer():
            raise ValueError
        if self._whole and abs(number) > 2**53:
            raise OverflowError
        return int(number) if self._whole else number

    def show(self, value: float) -> str:
        return str(value) if self._whole else full(value)


class Choice(ValueType):
    """One of some names, each with the word or number that Weka uses for it."""

    metavar = "NAME"

    def __init__(self, weka_words: Mapping[str, str]) -> None:
        self._weka_words = weka_words
        self.choices = tuple(weka_words)
        spelled = [name if word.lower() == name else f"{name} ({word})" for name, word in weka_words.items()]
        self.allowed = "one of " + ", ".join(spelled)

    def convert(self, value: Any) -> str:
        for name, word in self._weka_words.items():
            if str(value).lower() in (name.lower(), word.lower()):
                return name
        raise ValueError

    def show(self, value: str) -> str:
        return self._weka_words[value]


GRID = Text(
    "OPTION=VALUES",
    'an option and its values, as in "C=1,10,100", or "H=8;8,4" where values hold commas',
    lambda text: all(part.strip() for part in text.partition("=")),
)
