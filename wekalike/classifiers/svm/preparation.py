"""From a table to the rows of numbers that a kernel sees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekalike.classifiers.linear.model import sparse_if_many_labels
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, squared_norms
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import require
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.scaling import Normalize, Scaling, Standardize

# Sparse rows with a greater share of stored cells are faster, and hardly larger, when dense.
_DENSE_SHARE = 0.2
_MOST_DENSE_LABELS = 400  # up to here the interior point method serves dense rows
# Distances between sparse rows come from their squared lengths, which beyond this cancel too many digits.
_LONGEST_MADE_SPARSE = 1e8


class Prepared(NamedTuple):
    filters: Chain
    data: Dataset  # after the filters
    rows: Rows  # its inputs
    row_numbers: Ints  # where each row stood in the training data


def prepare(data: Dataset, filters: Sequence[Filter]) -> Prepared:
    """Rows without a class or without weight are dropped."""
    row_numbers = np.flatnonzero(~np.isnan(data.targets()) & (data.weights > 0))
    if not len(row_numbers):
        raise DataError("No row has both a known class and a weight above 0. Check the data and -c.")
    was_dense = not data.is_sparse
    data = data if len(row_numbers) == len(data) else data.take(row_numbers)
    if not any(isinstance(each, Standardize) for each in filters):  # centring fills the rows
        data = sparse_if_many_labels(data, _MOST_DENSE_LABELS)
    chain, data = fit_chain(filters, data)
    rows = data.inputs().cells
    if isinstance(rows, SparseRows) and (
        len(rows.values) > _DENSE_SHARE * len(rows) * rows.width
        or (was_dense and squared_norms(rows).max() > _LONGEST_MADE_SPARSE)
    ):
        rows = rows.dense()
    return Prepared(chain, data, rows, row_numbers)


def inputs_of(filters: Chain, data: Dataset) -> Rows:
    centred_columns = sum(np.count_nonzero(step.origin) for step in filters.steps if isinstance(step, Scaling))
    if centred_columns <= len(data.attributes):  # more would be indicators, which then fill the rows
        data = sparse_if_many_labels(data, _MOST_DENSE_LABELS)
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
