"""From a table to the rows of numbers that a kernel sees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekalike.classifiers.svm.rows import Rows
from wekalike.core.arrays import Floats, Ints, SparseRows
from wekalike.core.contract import Filter
from wekalike.core.dataset import Dataset
from wekalike.core.errors import DataError
from wekalike.core.header import Header
from wekalike.core.model import require
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.scaling import Normalize, Standardize

# Sparse rows with a greater share of stored cells are faster, and hardly larger, when dense.
_DENSE_SHARE = 0.2


class Prepared(NamedTuple):
    filters: Chain
    data: Dataset  # after the filters
    rows: Rows  # its inputs
    row_numbers: Ints  # where each row stood in the training data


def prepare(data: Dataset, filters: Sequence[Filter]) -> Prepared:
    """Rows without a class or without weight are dropped."""
    row_numbers = np.flatnonzero(~np.isnan(data.targets()) & (data.weights > 0))
    if not len(row_numbers):
        raise DataError("There are no rows with a class and a weight to learn from. Check the file, and -c.")
    chain, data = fit_chain(filters, data if len(row_numbers) == len(data) else data.take(row_numbers))
    rows = data.inputs().cells
    if isinstance(rows, SparseRows) and len(rows.values) > _DENSE_SHARE * len(rows) * rows.width:
        rows = rows.dense()
    return Prepared(chain, data, rows, row_numbers)


def inputs_of(filters: Chain, data: Dataset) -> Rows:
    return filters.apply(data).inputs().cells


def input_names(filters: Chain, header: Header) -> list[str]:
    output = filters.output(header)
    return [output.attributes[index].name for index in output.inputs]


def checked_width(filters: Chain, header: Header) -> int:
    """The number of inputs that leave the filters of a loaded model."""
    filters.check(header)
    output = filters.output(header)
    require(output.class_index is not None, "the filters lose the class")
    return len(output.inputs)


def scaled_targets(data: Dataset, scaler: Normalize | Standardize | None) -> tuple[Floats, float, float]:
    """A numeric class scaled as the inputs are, and the origin and unit that undo it."""
    targets = data.targets()
    if scaler is None:
        return targets, 0.0, 1.0
    scaling = scaler.train(data.select([data.header.target_index]).with_class(None))
    origin, unit = float(scaling.origin[0]), float(scaling.spread[0])
    return (targets - origin) / unit, origin, unit
