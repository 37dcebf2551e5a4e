"""New rows brought into a training header's shape, by the names of columns and labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekalike.core.data.dataset import Dataset
from wekalike.core.data.header import Attribute, Header
from wekalike.core.data.labels import as_labels, recode, truth_of
from wekalike.core.errors import DataError, excerpt, listing, suggestion
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.roles import require_finite

_IS_WORD = re.compile(r"[a-hj-zA-HJ-Z]").match  # spares most words a failed parse; i may start `inf`
_LABELS_SHOWN = 5
_NAMED_COLUMNS, _HINTED_COLUMNS = 20, 3
_MOST_TOLD_APART = 100_000


class _Unseen:
    """A column's values that training never saw, in bounded memory."""

    def __init__(self) -> None:
        self.total = 0
        self._firsts: list[str] = []
        self._hashes: set[int] = set()

    def add(self, labels: list[str], count: int) -> None:
        self.total += count
        self._firsts = list(dict.fromkeys(self._firsts + labels[:_LABELS_SHOWN]))[:_LABELS_SHOWN]
        if len(self._hashes) <= _MOST_TOLD_APART:
            self._hashes.update(map(hash, labels))

    def __str__(self) -> str:
        if len(self._hashes) > _MOST_TOLD_APART:
            return f"{listing(self._firsts)} and many more"
        others = len(self._hashes) - len(self._firsts)
        return listing(self._firsts) + (f" and {others} more" if others else "")


class Matcher:
    """Conforms any number of blocks of rows, and then reports their unseen labels once."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._unseen: defaultdict[str, _Unseen] = defaultdict(_Unseen)

    def conform(self, data: Dataset) -> Dataset:
        """An absent class or id column comes back as all missing."""
        sources = self._find_sources(data.header)
        absent = [i for i, source in enumerate(sources) if source is None]
        spare = iter(range(len(data.attributes), len(data.attributes) + len(absent)))
        blanks = [(self._header.attributes[index], np.full(len(data), np.nan)) for index in absent]
        arranged = data.appended(blanks).select([next(spare) if s is None else s for s in sources])
        changes = {}
        for index, (wanted, found) in enumerate(zip(self._header.attributes, arranged.attributes, strict=True)):
            if sources[index] is None:
                continue
            if wanted.kind == "string":
                text, codes = as_labels(found, arranged.column(index), "string")
                changes[index] = replace(wanted, labels=text.labels), codes
            elif wanted.kind != found.kind or wanted.labels != found.labels:
                changes[index] = wanted, self._convert(found, arranged.column(index), wanted)
        attributes = list(self._header.attributes)
        for index, (attribute, _) in changes.items():
            attributes[index] = attribute
        header = replace(self._header, relation=data.header.relation, attributes=tuple(attributes))
        conformed = replace(arranged.with_columns(changes), header=header)
        require_finite(conformed)
        return conformed

    def report_unseen(self) -> None:
        for name, unseen in self._unseen.items():
            total = unseen.total
            notice(
                f"Column '{name}' has {total} {'value' if total == 1 else 'values'} not seen in training, "
                f"counted as missing: {unseen}."
            )

    def _find_sources(self, found: Header) -> list[int | None]:
        sources = positions_by_name(self._header.names, found.names)
        needed = [index for index in self._header.inputs if not self._header.attributes[index].carried]
        absent = [self._header.attributes[index].name for index in needed if sources[index] is None]
        if absent and self._header.allows_absent and len(absent) < len(needed):
            notice(f"The new data lacks these columns, so their values count as missing: {listing(absent)}.")
        elif absent:
            unused = [name for i, name in enumerate(found.names) if i not in sources]
            hints = dict.fromkeys(suggestion(name, unused) for name in absent[:_HINTED_COLUMNS])
            hint = "".join(hints) or f" It has {listing(found.names)}."
            noun = "column" if len(absent) == 1 else "columns"
            names = listing((f"'{name}'" for name in absent), _NAMED_COLUMNS)
            raise DataError(
                f"The model needs the {noun} {names}, which the new data lacks.{hint} Add or rename the {noun}."
            )
        return sources

    def _convert(self, found: Attribute, values: Floats, wanted: Attribute) -> Floats:
        if wanted.is_numeric and found.is_numeric:
            if wanted.kind != found.kind and not np.isnan(values).all():
                raise _wrong_kind(wanted, f"is {found.kind}")
            return values
        found, codes = as_labels(found, values, "nominal")
        counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(found.labels))
        if wanted.is_numeric:
            table = [_number_in(label) if wanted.kind == "numeric" else None for label in found.labels]
        else:
            table = list(label_positions(found.labels, wanted.labels))
        meanings = np.array(table, np.float64)  # None becomes NaN
        if strange := [i for i in np.flatnonzero(np.isnan(meanings) & (counts > 0)).tolist() if table[i] is None]:
            if wanted.is_numeric:
                raise _wrong_kind(wanted, f"holds '{excerpt(found.labels[strange[0]])}'")
            self._unseen[wanted.name].add([found.labels[i] for i in strange], int(counts[strange].sum()))
        return recode(codes, meanings)


def conform(data: Dataset, header: Header) -> Dataset:
    matcher = Matcher(header)
    conformed = matcher.conform(data)
    matcher.report_unseen()
    return conformed


def id_columns_in(found: Header, training: Header) -> list[int]:
    """Where the id columns of training stand among the new rows' columns. Absent ones are left out."""
    names = [attribute.name for attribute in training.attributes if attribute.is_id]
    return [index for index in positions_by_name(names, found.names) if index is not None] if names else []


def positions_by_name(wanted: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Where each wanted name is in `known`: exactly, or else as the only one alike (`Yes` and `yes`, 1 and 1.0)."""
    if wanted == known and len(set(known)) == len(known):
        return list(range(len(known)))
    exact = {name: position for position, name in enumerate(known)}
    positions = list(map(exact.get, wanted))
    if None not in positions:
        return positions
    likenesses = {name: _likeness(name) for name in wanted if name not in exact}
    has_numbers = any(isinstance(likeness, float) for likeness in likenesses.values())
    alike: dict[str | float, int | None] = {}
    for position, name in enumerate(known):
        likeness = _likeness(name) if has_numbers else name.strip().casefold()
        alike[likeness] = None if likeness in alike else position
    return [alike.get(likenesses[name]) if at is None else at for name, at in zip(wanted, positions, strict=True)]


def label_positions(labels: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """By name. Where the known labels are a yes and a no, any other spelling of those is matched too, such as 1."""
    positions = positions_by_name(labels, known)
    truths = [truth_of(label) for label in known[:3]]
    if None not in positions or None in truths or len(set(truths)) < len(truths):
        return positions
    by_truth = {truth: position for position, truth in enumerate(truths)}
    return [by_truth.get(truth_of(label)) if at is None else at for label, at in zip(labels, positions, strict=True)]


def _likeness(name: str) -> str | float:
    """Long ids are not compared as numbers, which would drop their last digits."""
    number = _number_in(name) if len(name) <= 15 and not _IS_WORD(name) else None
    return name.strip().casefold() if number is None or number != number else number


def _number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _wrong_kind(wanted: Attribute, finding: str) -> DataError:
    return DataError(
        f"Column '{wanted.name}' was {wanted.kind} in training, but in the new data it {finding}. "
        "Correct the column, or write ? for a missing value."
    )
