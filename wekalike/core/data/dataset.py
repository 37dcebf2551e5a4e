"""A table of rows."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekalike.core.data.header import Attribute, Header
from wekalike.core.numerics.arrays import Bools, Floats, Ints, Rows, SparseRows, as_dense
from wekalike.core.numerics.cell_maps import with_more_columns


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of numbers, with NaN for a missing value. Arrays may be shared, so nothing writes to them."""

    header: Header
    cells: Rows  # dense cells are one C-ordered matrix
    weights: Floats
    sampled_rows: Ints | None = None  # where each row stands in its file, when they are only a sample of it
    groups: Ints | None = None  # a number from 0 for each row; every split keeps the rows that share one together

    @staticmethod
    def from_columns(relation: str, columns: Sequence[tuple[Attribute, Floats | Ints]]) -> Dataset:
        cells = np.stack([values for _, values in columns], axis=1, dtype=np.float64)
        return Dataset(Header(relation, tuple(a for a, _ in columns)), cells, np.ones(len(cells)))

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Dataset {self.header.relation!r}: {len(self)} rows, {len(self.attributes)} columns>"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's stream interface, by which Polars, DuckDB and pyarrow take a table as it is."""
        from wekalike.core.data.arrow_tables import arrow_table

        return arrow_table(self).__arrow_c_stream__(requested_schema)

    def to_pandas(self) -> Any:
        """A DataFrame. Row weights are left out."""
        from wekalike.core.data.arrow_tables import data_frame

        return data_frame(self)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.header.attributes

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.cells, SparseRows)

    def as_sparse(self) -> Dataset:
        return replace(self, cells=SparseRows.of(self.cells))

    def matrix(self) -> Floats:
        """Every cell. This fills in sparse rows."""
        return as_dense(self.cells)

    def stored_values(self) -> Floats:
        """The cells in no particular layout, without the zeros that sparse rows leave out."""
        return self.cells.values if isinstance(self.cells, SparseRows) else self.cells.reshape(-1)

    def column(self, index: int) -> Floats:
        """A contiguous copy of one column."""
        return self.cells.column(index) if isinstance(self.cells, SparseRows) else self.cells[:, index].copy()

    def targets(self) -> Floats:
        return self.column(self.header.target_index)

    def inputs(self) -> Dataset:
        """Every column but the class."""
        return self.select(self.header.inputs)

    def take(self, rows: Ints | Bools | slice) -> Dataset:
        """The given rows, in the given order. A slice of dense rows copies nothing."""
        sampled = None if self.sampled_rows is None else self.sampled_rows[rows]
        groups = None if self.groups is None else self.groups[rows]
        if isinstance(rows, slice) and not isinstance(self.cells, SparseRows):
            return Dataset(self.header, np.ascontiguousarray(self.cells[rows]), self.weights[rows], sampled, groups)
        positions = np.arange(len(self))[rows] if isinstance(rows, slice) or rows.dtype == bool else rows
        positions = positions.astype(np.int64, copy=False)
        return Dataset(self.header, self.cells.take(positions, axis=0), self.weights[positions], sampled, groups)

    def select(self, columns: Iterable[int]) -> Dataset:
        """The given distinct columns, in the given order."""
        kept = list(columns)
        if kept == list(range(len(self.attributes))):
            return self
        return replace(self, header=self.header.select(kept), cells=self.cells.take(np.array(kept, np.int64), axis=1))

    def with_class(self, index: int | None) -> Dataset:
        return self.with_header(class_index=index)

    def with_header(self, **changes: Any) -> Dataset:
        return replace(self, header=replace(self.header, **changes))

    def with_weights(self, weights: Floats) -> Dataset:
        return replace(self, weights=weights)

    def with_columns(self, changes: dict[int, tuple[Attribute, Floats]]) -> Dataset:
        """The table with the columns at the given positions replaced."""
        if not changes:
            return self
        attributes = tuple(changes[i][0] if i in changes else a for i, a in enumerate(self.attributes))
        header = replace(self.header, attributes=attributes)
        if all(np.array_equal(self.column(index), values) for index, (_, values) in changes.items()):
            return replace(self, header=header)  # as when the classes 0 and 1 become labels
        if not isinstance(self.cells, SparseRows):
            matrix = self.cells.copy()
            for index, (_, values) in changes.items():
                matrix[:, index] = values
            return replace(self, header=header, cells=matrix)
        old = self.cells
        rows, columns = [old.entry_rows()], [old.columns]
        cells = [np.where(np.isin(old.columns, list(changes)), 0, old.values)]
        for index, (_, values) in changes.items():
            rows.append(np.flatnonzero(values))
            columns.append(np.full(len(rows[-1]), index, np.int32))
            cells.append(values[rows[-1]])
        entries = np.concatenate(rows), np.concatenate(columns), np.concatenate(cells)
        return replace(self, header=header, cells=SparseRows.from_entries(*entries, (len(self), old.width)))

    def appended(self, columns: Sequence[tuple[Attribute, Floats]]) -> Dataset:
        """With more columns at the end."""
        if not columns:
            return self
        header = replace(self.header, attributes=(*self.attributes, *(attribute for attribute, _ in columns)))
        extra = np.stack([values for _, values in columns], axis=1, dtype=np.float64)
        return replace(self, header=header, cells=with_more_columns(self.cells, extra))

    def widened(self, extra: int) -> Dataset:
        """With more columns at the end, nameless and zero, for `with_columns` to fill."""
        return self.appended([(Attribute(""), np.zeros(len(self)))] * extra)

    def labelled(self) -> Dataset:
        """The rows whose class is known."""
        known = ~np.isnan(self.targets())
        return self if known.all() else self.take(known)

    def without(self, columns: Collection[int]) -> Dataset:
        """The other columns, which keep their numbers."""
        if not columns:
            return self
        kept = self.select(i for i in range(len(self.attributes)) if i not in columns)
        return replace(kept, header=self.header.without(columns))

    def without_text(self) -> Dataset:
        """The columns that a learner sees."""
        return self.without(self.header.text_columns)

    def row_numbers(self, before: int = 0) -> Ints:
        """Each row's number in its file, from 1. `before` counts the rows of earlier blocks."""
        return 1 + (before + np.arange(len(self)) if self.sampled_rows is None else self.sampled_rows)

    def class_weights(self) -> Floats:
        """The weight of each class label. Rows without a class count for none."""
        slots = np.fmin(self.targets(), count := self.header.output_count).astype(np.int64)  # NaN becomes `count`
        counts = np.bincount(slots, self.weights, count + 1)[:count]
        return counts.astype(np.float64)

    def class_prior(self) -> Floats:
        """The guess that ignores the inputs: class shares with one row added to each, or the mean."""
        if self.header.target.is_nominal:
            return laplace_shares(self.class_weights())
        values = self.targets()
        known = ~np.isnan(values)
        total = running_sum(self.weights[known])
        return np.array([running_sum(values[known] * self.weights[known]) / total if total else 0.0])


def laplace_shares(counts: Floats) -> Floats:
    """The shares after one is added to each count."""
    return (counts + 1) / (counts + 1).sum()


def running_sum(values: Floats) -> float:
    """The sum taken in order, which has Weka's last digits. numpy's own sum goes pairwise."""
    return float(np.cumsum(values)[-1]) if len(values) else 0.0
