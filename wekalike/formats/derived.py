"""--derive and --where: columns that are computed, and rows that are picked, while a table is read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header, Kind
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import DataError, UsageError, excerpt
from wekalike.core.expressions.formula import Formula
from wekalike.core.expressions.syntax import named_expression, parse
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.remembered import check_units
from wekalike.formats.typed.retyping import retyped
from wekalike.formats.unknown_columns import formula_on_new_rows

_KIND_OPTIONS = ("nominal", "numeric", "string")
_BY_PLACE = re.compile(r"\d+|first|last|.*-.*")
_WEKAS_COLUMN = re.compile(r"(?:a|att)\d+")


class Derivation:
    """Stands around a reader, which gets `options` and `like` from here.

    With `like`, its derived columns are computed again, but its rows' conditions are not applied.
    """

    def __init__(self, options: ReadOptions, like: Header | None, file: str) -> None:
        self._like, self._file, self._conditions = like, file, options.where
        self._saved = like.derived if like else ()
        known = {name for name, _, _ in self._saved}
        self._asked = [pair for pair in map(named_expression, options.derive) if pair[0] not in known]
        self.options, self._later = self._split(options)
        self._kinds: dict[str, dict[str, Kind]] = {}  # for each expression, how it has taken the columns of new rows
        self.like = like and _with_sources(like)
        # Labels that are made from numbers must be the same in every block.
        self.needs_whole_table = like is None and bool(self._later.nominal or self._later.labels)

    def _split(self, options: ReadOptions) -> tuple[ReadOptions, ReadOptions]:
        """The options for the reader, and those that must wait: for derived columns, and for their sources."""
        derived = dict(self._asked) | {name: text for name, text, _ in self._saved}
        made, texts = set(map(str.casefold, derived)), [*self._conditions, *derived.values()]
        used = {step.word.casefold() for text in texts for step in parse(text) if step.kind in ("name", "column")}
        any_by_place = any(map(_WEKAS_COLUMN.fullmatch, used))
        now: dict[str, Any] = {}
        later: dict[str, Any] = {}
        for option in (*_KIND_OPTIONS, "ignore"):
            parts = (getattr(options, option) or "").split(",")
            words = [part.strip().casefold() for part in parts]
            waits = [word in made for word in words]
            if option == "ignore":
                waits = [any_by_place or word in made | used or bool(_BY_PLACE.fullmatch(word)) for word in words]
            for side, is_later in ((now, False), (later, True)):
                side[option] = ",".join(p for p, each in zip(parts, waits, strict=True) if each == is_later) or None
        labels = tuple(each for each in options.labels if each.partition(":")[0].strip().casefold() in made)
        others = tuple(each for each in options.labels if each not in labels)
        return replace(options, **now, labels=others), ReadOptions(**later, labels=labels)

    def applied(self, blocks: Iterator[Dataset]) -> Iterator[Dataset]:
        read, kept = 0, 0
        for block in blocks:
            if self.like:
                check_units(block.header, self.like, self.options)
            count = len(block)
            block = self._picked(self._extended(block), read)
            read, kept = read + count, kept + len(block)
            yield self._as_asked(block)
        if kept < read:
            notice(f"--where keeps {kept} of the {read} rows of {self._file}.")

    def _extended(self, data: Dataset) -> Dataset:
        for name, text, sources in self._saved:
            data = self._derived_again(data, name, text, sources)
        for name, text in self._asked:
            if name in data.header.names:
                raise UsageError(
                    f"{self._file} already has a column '{excerpt(name)}'. Give the derived one another name, "
                    "and leave the old one out with --ignore."
                )
            formula, rows = self._formula(text, data)
            sources = tuple(data.attributes[index].name for index in formula.columns)
            data = _noting_sources(self._with_column(data, name, formula, rows), formula)
            data = data.with_header(derived=(*data.header.derived, (name, formula.with_names(), sources)))
        return data

    def _derived_again(self, data: Dataset, name: str, text: str, sources: tuple[str, ...]) -> Dataset:
        """Without its sources, a column may be in the file already, or be one that new rows need not have."""
        assert self._like is not None
        places = positions_by_name(sources, data.header.names)
        if len(found := [place for place in places if place is not None]) == len(sources):
            header = data.header
            for source, place in zip(sources, found, strict=True):
                header = header.with_attribute(place, replace(header.attributes[place], name=source))
            data = self._with_column(data, name, Formula(text, header, names_first=True), data)
            return data.with_header(derived=(*data.header.derived, (name, text, sources)))
        inputs = (self._like.attributes[index] for index in self._like.inputs)
        if name in (each.name for each in inputs if not each.carried) and positions_by_name(
            [name], data.header.names
        ) == [None]:
            raise DataError(
                f"The model derives '{excerpt(name)}' from the column '{excerpt(sources[places.index(None)])}', "
                f"which {self._file} lacks. Add or rename the column."
            )
        return data

    def _formula(self, text: str, data: Dataset) -> tuple[Formula, Dataset]:
        """An option's formula, and the rows to compute it on."""
        if self.like:
            return formula_on_new_rows(text, data, self.like, self.options, self._kinds.setdefault(text, {}))
        return Formula(text, data.header, names_first=True), data

    def _with_column(self, data: Dataset, name: str, formula: Formula, rows: Dataset) -> Dataset:
        attribute, values = _column_of(name, formula, self._as_trained(rows))
        (place,) = positions_by_name([name], data.header.names) if self._like else [None]
        if place is None:
            data, place = data.widened(1), len(data.attributes)
        return data.with_columns({place: (attribute, values)})

    def _picked(self, data: Dataset, before: int) -> Dataset:
        if not self._conditions:
            return data
        stays = np.ones(len(data), bool)
        for text in self._conditions:
            formula, rows = self._formula(text, data)
            formula.require_condition()
            stays &= formula.holds(self._as_trained(rows))
            data = _noting_sources(data, formula)
        return replace(data, sampled_rows=before + np.arange(len(data))).take(stays)

    def _as_trained(self, data: Dataset) -> Dataset:
        """With labels spelled as in training, so that 'oslo' in new rows still is 'Oslo'."""
        header = data.header
        for source in (each for each in (self._like.derived_from if self._like else ()) if each.is_nominal):
            (place,) = positions_by_name([source.name], header.names)
            if place is not None and not (found := header.attributes[place]).is_numeric:
                pairs = zip(found.labels, positions_by_name(found.labels, source.labels), strict=True)
                labels = tuple(label if known is None else source.labels[known] for label, known in pairs)
                header = header.with_attribute(place, replace(found, labels=labels))
        return replace(data, header=header)

    def _as_asked(self, data: Dataset) -> Dataset:
        return retyped(data, self._file, self._later, self._like) if self._later.changes() else data


def _with_sources(like: Header) -> Header:
    """The columns that expressions read, as training read them. They may have been left out since, or made ids."""
    attributes = {attribute.name: attribute for attribute in (*like.attributes, *like.derived_from)}
    return replace(like, attributes=tuple(attributes.values()), hidden=())


def _noting_sources(data: Dataset, formula: Formula) -> Dataset:
    read = (data.attributes[index] for index in formula.columns)
    sources = {a.name: replace(a, labels=()) if a.is_string else a for a in (*data.header.derived_from, *read)}
    return data.with_header(derived_from=tuple(sources.values()))


def _column_of(name: str, formula: Formula, data: Dataset) -> tuple[Attribute, Floats]:
    """A condition and a choice among quoted texts give labels. Other text is free text."""
    value = formula.value(data)
    values = np.broadcast_to(np.where(value.gaps, np.nan, value.cells), (len(data), 1))[:, 0]
    if value.kind == "truth":
        return Attribute(name, "nominal", ("false", "true"), stated=True), values
    if value.kind == "text":
        return Attribute(name, "nominal" if value.is_listed else "string", value.texts, stated=True), values
    usable = np.abs(values) <= LARGEST_NUMBER
    if (~usable & ~np.ravel(value.gaps)).any():
        notice(f"'{excerpt(name)}' is missing in some rows, where its formula gives something like log(0) or 1/0.")
    return Attribute(name, "date" if value.kind == "date" else "numeric", stated=True), np.where(usable, values, np.nan)
