"""Which values of a table are items, what they are called, and how users name them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.associations.slots import count_slots, first_slots, list_codes, non_binary_columns, slot_labels
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import truth_of
from wekalike.core.errors import UsageError, excerpt, listing, suggestion
from wekalike.core.numerics.arrays import Bools, Ints, SmallInts
from wekalike.core.parallel.parts import PartedRows
from wekalike.formats.baskets import is_basket_column


def is_yes_no(attribute: Attribute) -> bool:
    """True for undeclared labels such as True/False or yes/no, and for numbers, given that they are all 0 or 1."""
    labels = slot_labels(attribute)
    return (attribute.inferred or attribute.is_numeric) and bool(labels) and None not in map(truth_of, labels)


def measured_columns(rows: PartedRows) -> list[int]:
    """The columns that give no items until they are binned: dates, and numbers other than 0 and 1."""
    attributes = rows.header.attributes
    numeric = [i for i, attribute in enumerate(attributes) if attribute.is_numeric]
    unsure = [i for i in numeric if is_yes_no(attributes[i])]
    binary = set(unsure).difference(*rows.parts.map(non_binary_columns, unsure)) if unsure else set()
    return [i for i in numeric if i not in binary]


class Survey(NamedTuple):
    """A table, and how many of its rows fall in each slot."""

    rows: PartedRows
    firsts: Ints
    counts: Ints

    @staticmethod
    def of(rows: PartedRows) -> Survey:
        firsts = first_slots(rows.header)
        return Survey(rows, firsts, np.sum(rows.parts.map(count_slots, firsts), axis=0))

    def filled_columns(self) -> list[int]:
        """The columns that hold a label in some row."""
        return np.flatnonzero(self.counts[self.firsts[1:] - 1] < sum(self.rows.sizes)).tolist()


class Items(NamedTuple):
    """The items, in the order of columns and then labels."""

    survey: Survey
    of_slot: SmallInts  # negative where a slot is no item
    columns: Ints
    labels: list[str]
    names: list[str]

    @staticmethod
    def choose(survey: Survey, positions: Callable[[int, Attribute], Sequence[int]]) -> Items:
        """`positions` gives the labels of a column that are items. Spellings of one truth share an item."""
        of_slot = [-1] * len(survey.counts)
        columns: list[int] = []
        labels: list[str] = []
        names: list[str] = []
        for column, (attribute, first) in enumerate(
            zip(survey.rows.header.attributes, survey.firsts.tolist(), strict=False)
        ):
            chosen, all_labels = positions(column, attribute), slot_labels(attribute)
            merges = len(chosen) > 1 and is_yes_no(attribute)
            is_bare = len(chosen) == 1 and is_basket_column(attribute)
            numbers: dict[str | bool | None, int] = {}
            for position in chosen:
                label = all_labels[position]
                of_slot[first + position] = item = numbers.setdefault(truth_of(label) if merges else label, len(names))
                if item == len(names):
                    columns.append(column)
                    labels.append(label)
                    names.append(attribute.name if is_bare else f"{attribute.name}={label}")
        return Items(survey, np.array(of_slot, np.int32), np.array(columns, np.int64), labels, names)

    @property
    def header(self) -> Header:
        return self.survey.rows.header

    @property
    def row_count(self) -> int:
        return sum(self.survey.rows.sizes)

    def counts(self) -> Ints:
        """The rows that hold each item."""
        return np.bincount(self.of_slot + 1, self.survey.counts, len(self.names) + 1)[1:].astype(np.int64)

    def slot_codes(self, item_codes: Ints) -> SmallInts:
        """For each slot, the code of its item, or -1."""
        return np.append(item_codes, -1).astype(np.int32)[self.of_slot]

    def named(self, text: str, option: str) -> list[Bools]:
        """For each name in a list with commas, its item, or all the items of its column."""
        column_names = self.header.names
        spellings = [self.names, [column_names[column] for column in self.columns.tolist()]]
        spellings.append([f"{name}={label}" for name, label in zip(spellings[1], self.labels, strict=True)])

        def find(word: str) -> Bools | None:
            for fold in (str, str.casefold):
                for known in spellings:
                    if (found := np.array([fold(name) == fold(word) for name in known], bool)).any():
                        return found
            return None

        if (whole := find(text)) is not None:
            return [whole]
        matches = []
        for word in map(str.strip, text.split(",")):
            if (found := find(word)) is None:
                hint = suggestion(word, self.names[:20_000]) or f" The items are {listing(self.names)}."
                raise UsageError(f"{option} names '{excerpt(word)}', which is not one of the items.{hint}")
            matches.append(found)
        return matches

    def any_named(self, text: str | None, option: str) -> Bools:
        """The items in a list of names, or all when there is no list."""
        return np.any(self.named(text, option), axis=0) if text else np.ones(len(self.names), bool)

    def in_rows_holding(self, groups: list[Bools]) -> Items:
        """The same items, counted only in rows that hold one of every group."""
        codes = [self.slot_codes(np.where(group, 0, -1)) for group in groups]
        parts = self.survey.rows.parts.derive(_rows_holding, self.survey.firsts, codes)
        return self._replace(survey=Survey.of(PartedRows(self.header, parts.map(len), parts)))


def _rows_holding(data: Dataset, firsts: Ints, groups: list[SmallInts]) -> Dataset:
    return data.take(np.all([np.diff(list_codes(data, firsts, codes)[0]) > 0 for codes in groups], axis=0))
