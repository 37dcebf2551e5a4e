"""Members that learn another class than the table's own: an indicator, a bin or a residual."""

import copy
from dataclasses import replace

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.columns_loops import RankedColumns
from wekalike.classifiers.trees.growing import TreeLearner
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel


def require_regression(outer: Classifier, member: Classifier) -> None:
    if not member.accepts().numeric_class:
        raise UsageError(f"The members of {outer.name} must predict numbers, and {member.name} cannot. Try -W REPTree.")


def header_with_class(header: Header, target: Attribute) -> Header:
    return header.with_attribute(header.target_index, target)


def with_class_values(data: Dataset, target: Attribute, values: Floats) -> Dataset:
    return data.with_columns({data.header.target_index: (target, values)})


def without_class_values(data: Dataset) -> Dataset:
    """Rows to predict, whose class column can then be given any kind by `predict_as`."""
    return with_class_values(data, data.header.target, np.full(len(data), np.nan))


def predict_as(member: ClassifierModel, blanked: Dataset, target: Attribute) -> Floats:
    return member.predict(replace(blanked, header=header_with_class(blanked.header, target)))


class Regressions:
    """Fits one scheme to many numeric classes of one table, and gives its values. For trees, ranking is done once."""

    def __init__(self, scheme: Classifier, data: Dataset, target: Attribute) -> None:
        self._data, self._target = with_class_values(data, target, np.zeros(len(data))), target
        has_ranks = isinstance(scheme, TreeLearner) and not data.header.text_columns
        self._table = RankedTable(self._data) if has_ranks else None

    def fit(self, scheme: Classifier, values: Floats, sample: Sample) -> tuple[ClassifierModel, Floats]:
        """The model of the sample, and its prediction for every row. `scheme` differs only by its seed."""
        seed, model = scheme.own_seed, None
        if self._table and isinstance(scheme, TreeLearner):
            table = copy.copy(self._table)
            if seed is not None:  # the text of a row, with its class, may seed the tree
                table.data = with_class_values(self._data, self._target, values)
            table.targets = values
            table.columns = RankedColumns(table)
            model = scheme.grow(table, [sample._replace(seed=seed or 0)], lambda _: stop_if_abandoned())
        fitted = model or scheme.fit(sample.dataset(with_class_values(self._data, self._target, values)))
        return fitted, np.nan_to_num(fitted.predict(self._data)[:, 0])
