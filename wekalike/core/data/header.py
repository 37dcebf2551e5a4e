"""What the columns of a table are, and how users name them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from wekalike.core.errors import UsageError, listing, suggestion

Kind = Literal["numeric", "nominal", "string", "date"]
ISO_DATE = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    """One column. Nominal and string cells hold a position in `labels`; dates hold milliseconds since 1970."""

    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    date_format: str = ISO_DATE
    inferred: bool = False  # the kind was judged from the values, as in CSV, and not declared
    carried: bool = False  # a string column of ids: shown with predictions, never learned from
    named_id: bool = field(default=False, compare=False)  # the user named it, so not even a seed is drawn from it
    stated: bool = field(default=False, compare=False)  # the user gave its kind, so it is never taken for an id
    positive: str | None = field(default=None, compare=False)  # of a class: the label that is looked for
    # How the training file wrote the values, for a new file that leaves it open: a decimal comma, or a date order.
    spelling: str = field(default="", compare=False)
    # The sign that reading took off the numbers, such as %. "" when they had none, and None when that is not known.
    unit: str | None = field(default=None, compare=False)
    is_blank: bool = field(default=False, compare=False)  # it is numeric only because the file gave it no value
    # "int", "float" or "bool" when the values came as such. Any labels made of them go back to Python in that type.
    # "position" marks numbers that count, such as those of rows and clusters, which go to Python as integers.
    given_as: str = field(default="", compare=False)

    @property
    def is_numeric(self) -> bool:
        """True for dates too: schemes treat them as numbers."""
        return self.kind in ("numeric", "date")

    @property
    def is_nominal(self) -> bool:
        return self.kind == "nominal"

    @property
    def is_string(self) -> bool:
        return self.kind == "string"

    @property
    def is_id(self) -> bool:
        return self.carried and not self.is_blank


@dataclass(frozen=True)
class Header:
    relation: str
    attributes: tuple[Attribute, ...]
    class_index: int | None = None
    # The place and name in the file of each column that was left out, so that users' column numbers still hold.
    hidden: tuple[tuple[int, str], ...] = field(default=(), compare=False)
    # The long name and value of each reading option that new rows for a model of this table are likely to need too.
    read_with: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    allows_absent: bool = field(default=False, compare=False)  # new rows may lack some inputs, which are then missing
    # The name, expression and source columns of each column that --derive made. New rows get these too.
    derived: tuple[tuple[str, str, tuple[str, ...]], ...] = field(default=(), compare=False)
    # The columns that --derive and --where read, as they were then. They may have been left out since.
    derived_from: tuple[Attribute, ...] = field(default=(), compare=False)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def target_index(self) -> int:
        """The class's position, for code that needs a class."""
        if self.class_index is None:
            raise UsageError("This command needs a class column. Name it with -c, for example -c last.")
        return self.class_index

    @property
    def target(self) -> Attribute:
        return self.attributes[self.target_index]

    @property
    def output_count(self) -> int:
        """The columns of a prediction: one for each class label, or one for a number."""
        return len(self.target.labels) if self.target.is_nominal else 1

    @property
    def inputs(self) -> list[int]:
        """The position of every column but the class."""
        positions = list(range(len(self.attributes)))
        if self.class_index is not None:
            del positions[self.class_index]
        return positions

    @cached_property
    def text_columns(self) -> frozenset[int]:
        """The positions of free text and ids, which learners do not see."""
        return frozenset(i for i, attribute in enumerate(self.attributes) if attribute.kind == "string")

    def select(self, columns: Iterable[int]) -> Header:
        kept = list(columns)
        class_index = kept.index(self.class_index) if self.class_index in kept else None
        return replace(self, attributes=tuple([self.attributes[i] for i in kept]), class_index=class_index, hidden=())

    def with_attribute(self, index: int, attribute: Attribute) -> Header:
        return replace(self, attributes=(*self.attributes[:index], attribute, *self.attributes[index + 1 :]))

    def without(self, columns: Collection[int]) -> Header:
        """The other columns, which keep their numbers."""
        if not columns:
            return self
        places = self.places()
        hidden = sorted([*self.hidden, *((places[i], self.attributes[i].name) for i in columns)])
        return replace(self.select(i for i in range(len(places)) if i not in columns), hidden=tuple(hidden))

    def without_text(self) -> Header:
        return self.without(self.text_columns)

    def places(self) -> list[int]:
        """Where each column stands in the file."""
        if not (gaps := dict(self.hidden)):
            return list(range(len(self.attributes)))
        return [place for place in range(len(self.attributes) + len(gaps)) if place not in gaps]

    def without_text_values(self) -> Header:
        """The header for a model to keep: it must not hold the text of the training rows."""
        if not self.text_columns:
            return self
        return replace(self, attributes=tuple(replace(a, labels=()) if a.is_string else a for a in self.attributes))

    def underived(self, columns: Iterable[int]) -> list[int]:
        """Those that are the file's own. --derive does not change which column counts as the last."""
        derived = {name for name, _, _ in self.derived}
        return [index for index in columns if self.attributes[index].name not in derived]

    def find_column(self, column: str) -> int:
        """The position of one column, given as a name, a number from 1, `first` or `last`."""
        found = self.find_columns(column)
        if len(found) != 1:
            is_left_out = not found and column.replace(",", "").strip()
            problem = "is left out of this run" if is_left_out else "must name exactly one column"
            raise UsageError(f"'{column}' {problem}. Choose one of {listing(self.names)}.")
        return found[0]

    def find_columns(self, columns: str, *, invert: bool = False) -> list[int]:
        """The positions in a range such as `first,3-5,age`, in the order given and without repeats."""
        if not columns and not invert and "" not in self.names:
            return []
        names = self.names
        for position, name in self.hidden:
            names.insert(position, name)
        index_of = {place: index for index, place in enumerate(self.places())}
        ends = {"first": min(index_of), "last": max(index_of)} if index_of else {}
        if columns == "last" and (own := self.underived(range(len(self.attributes)))):
            ends["last"] = self.places()[own[-1]]
        found = dict.fromkeys(_find_range(columns, names, ends))
        if invert:
            found = dict.fromkeys(place for place in index_of if place not in found)
        return [index_of[place] for place in found if place in index_of]


def _find_range(columns: str, names: list[str], ends: dict[str, int]) -> list[int]:
    if (whole := _find_one(columns, names, ends)) is not None:
        return [whole]
    found: list[int] = []
    for part in filter(None, map(str.strip, columns.split(","))):
        if (single := _find_one(part, names, ends)) is not None:
            found.append(single)
            continue
        for dash in re.finditer("-", part):
            first, last = _find_one(part[: dash.start()], names, ends), _find_one(part[dash.end() :], names, ends)
            if first is not None and last is not None:
                found += range(min(first, last), max(first, last) + 1)
                break
        else:
            hint = suggestion(part, names) or f" The columns are 1 to {len(names)}: {listing(names)}."
            raise UsageError(f"There is no column '{part}'.{hint}")
    return found


def _find_one(word: str, names: list[str], ends: dict[str, int]) -> int | None:
    """Weka's spellings come first, so that its command lines keep their meaning."""
    if word.isdecimal() and len(word) < 10 and 1 <= int(word) <= len(names):
        return int(word) - 1
    if word in ends:
        return ends[word]
    if word in names:
        return names.index(word)
    alike = [i for i, name in enumerate(names) if name.casefold() == word.casefold()]
    return alike[0] if len(alike) == 1 else None
