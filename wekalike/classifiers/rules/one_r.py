"""Holte's one-rule classifier."""

from functools import partial
from typing import Any

import numpy as np

from wekalike.classifiers.rules.one_r_loops import Intervals
from wekalike.classifiers.rules.zero_r import ZeroR
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import integer
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_indices, require_shape
from wekalike.filters.columns.sorted_columns import SortedColumns, for_sorted_columns


class OneR(Classifier):
    """Predict from the one column that gets most training rows right."""

    example = "wekalike classify OneR datasets/iris.arff"

    bucket: int = integer(
        "-B",
        6,
        "The minimum bucket size: each interval of a numeric column needs this many rows of its commonest class.",
        low=0,
    )

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False, weights=False)

    def train(self, data: Dataset) -> ClassifierModel:
        header, classes = data.header, data.targets().astype(np.int32)
        if not header.inputs:
            return ZeroR().train(data)
        totals = np.bincount(classes, minlength=header.output_count)
        rules: dict[int, Floats] = {}
        for numeric in (False, True):
            if chosen := [i for i in header.inputs if header.attributes[i].is_numeric == numeric]:
                work = partial(_rules, totals, self.bucket if numeric else None)
                rules.update(zip(chosen, for_sorted_columns(data, chosen, work, classes), strict=True))
        column = max(header.inputs, key=lambda index: rules[index][0])
        correct, if_missing = map(int, rules[column][:2])
        points, outcomes = rules[column][2:].reshape(2, -1)
        if header.attributes[column].is_numeric:
            cuts, branches = points[1:], outcomes.astype(np.int64) if len(outcomes) else np.zeros(1, np.int64)
        else:
            cuts, labels = np.zeros(0), np.arange(len(header.attributes[column].labels))
            seen = data.column(column)
            branches = np.append(0, outcomes).astype(np.int64)[np.searchsorted(points, labels, "right")]
            branches[~np.isin(labels, seen)] = 0
        return OneRule(column, cuts, branches, if_missing, correct, len(data))


def _rules(totals: Ints, bucket: int | None, block: SortedColumns) -> list[Floats]:
    """For each column: the rows right, the class for a missing value, each interval's start, and each one's class.

    Labels have no `bucket`. Their intervals start at a label, and those of numbers start between two values.
    """
    intervals, rules = Intervals(block, len(totals)), []
    for start, end in zip(block.starts.tolist(), block.ends.tolist(), strict=True):
        firsts, outcomes, correct = intervals.find(start, end, bucket or 0)
        changes = np.flatnonzero(np.diff(outcomes, prepend=-1))
        firsts, outcomes = firsts[changes], outcomes[changes]
        points = block.values[firsts]
        if bucket is not None:
            below = block.values[firsts - 1]
            middles = (below + points) / 2
            points = np.where(middles > below, middles, points)  # between adjacent doubles it may round down
        missing = totals - np.bincount(block.classes[start:end], block.rows[start:end], len(totals))
        most = missing.max()
        rules.append(np.concatenate([[correct + most, missing.argmax() if most else -1], points, outcomes]))
    return rules


class OneRule(ClassifierModel, tag="one-rule"):
    column: int
    cuts: Floats  # a value equal to a cut goes up
    branches: Ints  # the class for each label or interval
    if_missing: int  # -1 when no training row lacked the value
    correct: int
    row_count: int

    def check(self, header: Header) -> None:
        require(self.column in header.inputs and header.target.labels, "the rule has no column or no class")
        attribute = header.attributes[self.column]
        require_shape(self.cuts, (self.cuts.size,), "the cuts")
        count = len(self.cuts) + 1 if attribute.is_numeric else len(attribute.labels)
        require_shape(self.branches, (count,), "the branches")
        require_indices(self.branches, header.output_count, "a branch")
        require(-1 <= self.if_missing < header.output_count, "the branch for missing values has no class")

    def predict(self, data: Dataset) -> Floats:
        values = data.column(self.column)
        places = np.searchsorted(self.cuts, values, "right") if data.attributes[self.column].is_numeric else values
        places = np.where(np.isnan(values), len(self.branches), places).astype(np.int64)
        result = np.zeros((len(data), data.header.output_count))
        result[np.arange(len(data)), np.append(self.branches, max(self.if_missing, 0))[places]] = 1
        return result

    def describe(self, header: Header) -> str:
        facts = self.facts(header)
        lines = "".join(f"\t{branch['test']}\t-> {branch['class']}\n" for branch in facts["branches"])
        return f"{facts['column']}:\n{lines}({self.correct}/{self.row_count} instances correct)\n"

    def facts(self, header: Header) -> dict[str, Any]:
        attribute, cuts = header.attributes[self.column], [full(cut) for cut in self.cuts]
        tests = list(attribute.labels)
        if attribute.is_numeric:
            tests = [*(f"< {cut}" for cut in cuts), f">= {cuts[-1]}" if cuts else "not ?"]
        pairs = zip([*tests, "?"], [*self.branches.tolist(), self.if_missing], strict=True)
        return {
            "column": attribute.name,
            "cuts": self.cuts,
            "branches": [{"test": test, "class": header.target.labels[own]} for test, own in pairs if own >= 0],
            "correct": self.correct,
            "rows": self.row_count,
        }
