"""Grids such as `C=1,10,100`: the variants of a scheme that they describe."""

from __future__ import annotations

import csv
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from wekalike.core.errors import UsageError, suggestion
from wekalike.core.options.declarations import Option, declared
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import Scheme

MOST_VARIANTS = 10_000
Varied = TypeVar("Varied", bound=Scheme)


class Axis(NamedTuple):
    """`name` is an option's letter or long name, after a scheme's name and a dot where that is needed."""

    name: str
    values: list[str]

    @staticmethod
    def parse(text: str) -> Axis:
        name, _, values = text.partition("=")
        fields = next(csv.reader([values], delimiter=";" if ";" in values else ",", skipinitialspace=True))
        return Axis(name.strip().lstrip("-"), list(dict.fromkeys(filter(None, map(str.strip, fields)))))

    def find(self, scheme: Scheme) -> tuple[Scheme, Option] | None:
        """The part of the scheme that has the option. Wrappers yield to the scheme that they wrap."""
        owner, _, name = self.name.rpartition(".")
        parts = sorted(scheme.parts(), key=_precedence)
        for part in parts:
            for option in declared(type(part)) if owner.lower() in ("", part.name.lower()) else ():
                if name in (option.letter[1:], option.long[2:], option.name):
                    return part, option
        return None

    def require_in(self, schemes: Sequence[Scheme]) -> None:
        if not any(self.find(scheme) for scheme in schemes):
            options = [o for scheme in schemes for part in scheme.parts() for o in declared(type(part))]
            hint = suggestion(self.name, [spelling.lstrip("-") for o in options for spelling in o.spellings])
            names = " or ".join(dict.fromkeys(scheme.name for scheme in schemes))
            raise UsageError(f"--grid names '{self.name}', which is not an option of {names}.{hint or ' See -h.'}")


def variants(scheme: Varied, axes: Sequence[Axis]) -> list[tuple[str, Varied]]:
    """Every combination, as its settings in words and the changed scheme. The last axis varies fastest."""
    if (count := math.prod(len(axis.values) for axis in axes)) > MOST_VARIANTS:
        raise UsageError(f"The grid has {count} combinations, and the limit is {MOST_VARIANTS}. Give fewer values.")
    found = []
    for values in itertools.product(*(axis.values for axis in axes)):
        varied = scheme
        for axis, value in zip(axes, values, strict=True):
            axis.require_in([varied])
            if place := axis.find(varied):
                varied = _with_value(varied, place[0], place[1].name, value)
        found.append((" ".join(f"{axis.name}={value}" for axis, value in zip(axes, values, strict=True)), varied))
    return found


def _precedence(part: Scheme) -> int:
    return 2 if part.yields_options else 0 if isinstance(part, Classifier) else 1


def _with_value(scheme: Any, part: Scheme, name: str, value: str) -> Any:
    if scheme is part:
        return replace(scheme, **{name: value})
    if isinstance(scheme, tuple):
        return tuple(_with_value(each, part, name, value) for each in scheme)
    if not isinstance(scheme, Scheme):
        return scheme
    return replace(
        scheme, **{o.name: _with_value(getattr(scheme, o.name), part, name, value) for o in declared(type(scheme))}
    )
