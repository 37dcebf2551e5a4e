"""The positive class: the one that is looked for, and whose recall and precision count."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import truth_of
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import UsageError, excerpt, listing
from wekalike.core.numerics.arrays import Floats


def with_positive_class(data: Dataset, label: str | None) -> Dataset:
    """The class column names its positive class from here on, so that every fold and the saved model agree on it."""
    target = data.header.target
    if label is None:
        index = positive_class(data)
    elif not target.is_nominal:
        raise UsageError(f"--positive names a label, and '{target.name}' is numeric. Add --nominal {target.name}.")
    elif (index := positions_by_name([label], target.labels)[0]) is None:
        raise UsageError(f"--positive must be one of {listing(target.labels)}, not '{excerpt(label)}'.")
    if index is None:
        return data
    marked = replace(target, positive=target.labels[index])
    return replace(data, header=data.header.with_attribute(data.header.target_index, marked))


def positive_class(data: Dataset) -> int | None:
    """The one that the class column names, or else the rarer of two. None for other classes."""
    target = data.header.target
    if target.positive in target.labels:
        return target.labels.index(target.positive)
    if len(target.labels) != 2:
        return None
    first, second = data.class_weights()
    return int(second < first) if first != second else _affirming(target)


def rarest_class(totals: Floats) -> int:
    """The class with the least weight among those that occur. It stands in where no class is the positive one."""
    return int(np.where(totals > 0, totals, np.inf).argmin())


def _affirming(target: Attribute) -> int:
    """Of two equally common labels, the one that says yes, or else the second."""
    return 0 if truth_of(target.labels[0]) else 1
