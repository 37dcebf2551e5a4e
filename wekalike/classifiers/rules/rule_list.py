"""The model that every rule learner gives: rules in order, each a list of conditions."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.trees.thresholds import threshold_texts
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, as_dense, starts_of
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.model import ClassifierModel, Record, require, require_indices, require_shape

RELATIONS = {"=": np.equal, "!=": np.not_equal, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_SIGNS = list(RELATIONS)
_EPSILON = 1e-6
_BLOCK_CELLS = 2**21


class Condition(NamedTuple):
    column: int
    sign: str  # a key of RELATIONS
    value: float  # a threshold, or the number of a label
    share: float = 0.0  # of a row that lacks the value


class Rules(Record, tag="rules"):
    """The conditions of rule r are those from `starts[r]` up to `starts[r + 1]`."""

    starts: Ints
    columns: Ints
    relations: Ints  # places in RELATIONS
    values: Floats
    shares: Floats

    @staticmethod
    def of(rules: Sequence[Sequence[Condition]]) -> Rules:
        conditions = [condition for rule in rules for condition in rule]
        return Rules(
            starts_of(np.array([len(rule) for rule in rules], np.int64)),
            np.array([each.column for each in conditions], np.int64),
            np.array([_SIGNS.index(each.sign) for each in conditions], np.int64),
            np.array([each.value for each in conditions], np.float64),
            np.array([each.share for each in conditions], np.float64),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[Condition]]:
        signs, starts = [_SIGNS[relation] for relation in self.relations.tolist()], self.starts.tolist()
        conditions = list(map(Condition, self.columns.tolist(), signs, self.values.tolist(), self.shares.tolist()))
        return (conditions[start:end] for start, end in zip(starts, starts[1:], strict=False))

    def check(self, header: Header) -> None:
        count, starts = self.columns.size, self.starts
        for array in (self.columns, self.relations, self.values, self.shares):
            require_shape(array, (count,), "an array of the conditions")
        require(starts.ndim == 1 and starts.size > 1, "there is no rule")
        require_indices(starts, count + 1, "the first condition of a rule")
        require(starts[0] == 0 and starts[-1] == count and (np.diff(starts) >= 0).all(), "the rules overlap")
        require_indices(self.columns, len(header.attributes), "the column of a condition")
        require_indices(self.relations, len(RELATIONS), "the relation of a condition")
        require(((self.shares >= 0) & (self.shares <= 1 + _EPSILON)).all(), "a share is not from 0 to 1")
        require((self.columns != header.target_index).all() and np.isfinite(self.values).all(), "a condition is wrong")
        for column, value in zip(self.columns.tolist(), self.values.tolist(), strict=True):
            attribute = header.attributes[column]
            is_label = value.is_integer() and 0 <= value < len(attribute.labels)
            require(attribute.is_numeric or is_label, "a condition names an unknown label")

    def matches(self, data: Dataset) -> Iterator[tuple[int, Ints, Floats]]:
        """Each rule's number, the rows that it takes, and how much of each. Later rules get only what is left."""
        used, rules = np.flatnonzero(np.bincount(self.columns)), list(self)
        with progress("Predicting", len(data)) as step:
            for block in blocks(len(data), max(256, _BLOCK_CELLS // max(8, len(used)))):
                cells = np.ascontiguousarray(as_dense(data.cells[block].take(used, axis=1)).T)
                columns = dict(zip(used.tolist(), cells, strict=True))
                live, mass = np.arange(cells.shape[1]), np.ones(cells.shape[1])
                for number, rule in enumerate(rules):
                    rows, shares = _covered(rule, columns, live)
                    if len(rows):
                        yield number, block.start + rows, mass[rows] * shares
                        mass[rows] *= 1 - shares
                        live = live[mass[live] > _EPSILON]
                    if not len(live):
                        break
                step.advance(cells.shape[1])


def _covered(rule: list[Condition], columns: dict[int, Floats], rows: Ints) -> tuple[Ints, Floats]:
    shares = np.ones(len(rows))
    for column, sign, value, share in rule:
        values = columns[column][rows]
        holds = RELATIONS[sign](values, value)
        if (missing := np.isnan(values)).any():
            shares[missing] *= share
            holds[missing] = shares[missing] > _EPSILON
        kept = holds.nonzero()[0]
        rows, shares = rows[kept], shares[kept]
    return rows, shares


class RuleList(ClassifierModel):
    """A subclass holds what each rule predicts, and writes `describe`."""

    rules: Rules

    @property
    def threshold_decimals(self) -> int | None:
        """None shows every digit."""
        return 6

    @abstractmethod
    def outcomes(self, header: Header) -> list[dict[str, Any]]:
        """What each rule predicts, for JSON."""

    def check(self, header: Header) -> None:
        self.rules.check(header)

    def condition_texts(self, header: Header) -> list[list[str]]:
        conditions, starts = list(chain.from_iterable(self.rules)), self.rules.starts.tolist()
        rules = [range(start, end) for start, end in pairwise(starts)]
        cuts = {i: (each.column, each.value) for i, each in enumerate(conditions)}
        cuts = {i: cut for i, cut in cuts.items() if header.attributes[cut[0]].is_numeric}
        texts = threshold_texts(cuts, self.threshold_decimals, partial(_confused, conditions, rules))

        def text(place: int) -> str:
            column, sign, value, _ = conditions[place]
            attribute = header.attributes[column]
            return f"{attribute.name} {sign} {texts[place] if place in texts else attribute.labels[int(value)]}"

        return [list(map(text, rule)) for rule in rules]

    def facts(self, header: Header) -> dict[str, Any]:
        rules = [
            {"conditions": [condition_facts(header, condition) for condition in rule], **outcome}
            for rule, outcome in zip(self.rules, self.outcomes(header), strict=True)
        ]
        return {"rule_count": len(rules), "rules": rules}


def _confused(conditions: list[Condition], rules: list[range], texts: dict[int, str]) -> set[int]:
    """The columns of different thresholds that read alike, in one rule or in two rules that read the same."""
    values = defaultdict(set)
    for rule in rules:
        wording = tuple((*conditions[place][:2], texts.get(place, conditions[place].value)) for place in rule)
        for place in filter(texts.__contains__, rule):
            values[conditions[place].column, texts[place], wording].add(conditions[place].value)
    return {column for (column, _, _), alike in values.items() if len(alike) > 1}


def condition_facts(header: Header, condition: Condition) -> dict[str, Any]:
    attribute, value = header.attributes[condition.column], condition.value
    shown = None if np.isnan(value) else attribute.labels[int(value)] if attribute.is_nominal else value
    return {"column": attribute.name, "relation": condition.sign, "value": shown}


class ClassRules(RuleList):
    """Each rule predicts the class shares among the training rows that it took."""

    classes: Ints  # the class that each rule names, which is its whole answer if it took no row
    tallies: SparseRows  # the weight of each class

    def check(self, header: Header) -> None:
        super().check(header)
        require(header.target.is_nominal, "rules for labels have a numeric class")
        require_shape(self.classes, (len(self.rules),), "the classes of the rules")
        require_indices(self.classes, header.output_count, "the class of a rule")
        require(self.tallies.shape == (len(self.rules), header.output_count), "the tallies do not fit the rules")
        require(((self.tallies.values >= 0) & (self.tallies.values < 1e300)).all(), "a class weight is out of range")

    def predict(self, data: Dataset) -> Floats:
        tallies = self.tallies.dense()
        tallies[np.arange(len(tallies)), self.classes] += ~tallies.any(axis=1)
        tallies /= np.cumsum(tallies, axis=1)[:, -1:]
        result = np.zeros((len(data), self.tallies.width))
        for rule, rows, shares in self.rules.matches(data):
            result[rows] += shares[:, None] * tallies[rule]
        return result

    def outcomes(self, header: Header) -> list[dict[str, Any]]:
        labels = header.target.labels
        return [
            {
                "prediction": labels[own],
                "weight": sum(tally),
                "errors": sum(tally[:own] + tally[own + 1 :], 0.0),
                "class_weights": {labels[label]: weight for label, weight in enumerate(tally) if weight},
            }
            for own, tally in zip(self.classes.tolist(), self.tallies.dense().tolist(), strict=True)
        ]
