"""The members of an ensemble: training them on samples, storing them compactly, and adding up their votes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.classifiers.trees.growing import Sample, TreeLearner
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.arrays import Floats
from wekalike.core.contract import Classifier
from wekalike.core.dataset import Dataset
from wekalike.core.header import Header
from wekalike.core.model import ClassifierModel, require
from wekalike.core.monitor import stop_if_abandoned

MOST_MEMBERS = 100_000
_ROWS_IN_A_BATCH = 100_000
_TREES_IN_A_BATCH = 50


class Trainer:
    """Fits a base scheme to samples of one table. For trees the table is ranked once."""

    def __init__(self, base: Classifier, data: Dataset) -> None:
        self._base, self._data = base, data
        self._table = RankedTable(data) if isinstance(base, TreeLearner) else None
        self._is_labelled = ~np.isnan(data.targets())
        self._has_unlabelled = not self._is_labelled.all()

    @property
    def takes_seed(self) -> bool:
        return hasattr(self._base, "seed")

    @property
    def batch_size(self) -> int:
        """How many samples are worth giving to `fit` at once."""
        return max(1, min(_TREES_IN_A_BATCH, _ROWS_IN_A_BATCH // len(self._data))) if self._table else 1

    def fit(self, samples: Sequence[Sample]) -> ClassifierModel:
        """One model, which holds a tree for each sample if there are several."""
        samples = [self._learnable(sample) for sample in samples]
        if self._table and isinstance(self._base, TreeLearner):
            return self._base.grow(self._table, samples, lambda _: stop_if_abandoned())
        (sample,) = samples
        seeded: dict[str, Any] = {"seed": sample.seed}
        return (replace(self._base, **seeded) if self.takes_seed else self._base).fit(sample.dataset(self._data))

    def _learnable(self, sample: Sample) -> Sample:
        """A sample that drew no row with a class has nothing to teach, so all the rows stand in for it."""
        if not self._has_unlabelled:
            return sample
        labelled = sample.take(self._is_labelled[sample.rows])
        if not len(labelled.rows):
            rows = np.flatnonzero(self._is_labelled & (self._data.weights > 0))
            return Sample(rows, np.ones(len(rows)), sample.seed)
        return labelled if self._table else sample

    def packed(self, members: Sequence[ClassifierModel]) -> tuple[ClassifierModel, ...]:
        """Trees become one model, so that a forest is a few big arrays."""
        trees = [member for member in members if isinstance(member, TreeModel)]
        return (TreeModel.join(trees),) if self._table else tuple(members)


def unpacked(members: Sequence[ClassifierModel]) -> Iterator[ClassifierModel]:
    for member in members:
        if isinstance(member, TreeModel) and member.tree_count > 1:
            yield from map(member.one, range(member.tree_count))
        else:
            yield member


def member_count(members: Sequence[ClassifierModel]) -> int:
    return sum(member.tree_count if isinstance(member, TreeModel) else 1 for member in members)


def check_members(members: Sequence[ClassifierModel], header: Header) -> None:
    require(members, "an ensemble has no members")
    for member in members:
        member.check(header)


def votes_of(member: ClassifierModel, data: Dataset) -> Floats:
    """Class probabilities, or for a numeric class the prediction and a count of 1 where there is one."""
    if isinstance(member, TreeModel):
        return member.add_up(data)
    predicted = member.predict(data)
    if data.header.target.is_nominal:
        return predicted
    return np.hstack([np.nan_to_num(predicted), ~np.isnan(predicted)])
