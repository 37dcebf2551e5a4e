"""Many linear models over one table, of which each row uses one: the leaves of a model tree, or its rules."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints, as_dense
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.model import Record, require, require_indices, require_shape

_BLOCK_CELLS = 2**17


class LinearPieces(Record, tag="linear-pieces"):
    columns: Ints
    coefficients: Floats  # by piece, column and sum
    intercepts: Floats  # by piece and sum

    @staticmethod
    def of(columns: Ints, coefficients: Floats, intercepts: Floats) -> LinearPieces:
        """Without the columns that no piece uses."""
        used = coefficients.any(axis=(0, 2))
        return LinearPieces(columns[used], np.ascontiguousarray(coefficients[:, used]), intercepts.copy())

    def check(self, header: Header, count: int) -> None:
        require_shape(self.columns, (self.columns.size,), "the columns of the linear models")
        require_indices(self.columns, len(header.attributes), "a coefficient's column")
        require((np.diff(self.columns) > 0).all() and header.class_index not in self.columns, "a column is misused")
        require_shape(self.coefficients, (count, len(self.columns), header.output_count), "the coefficients")
        require_shape(self.intercepts, (count, header.output_count), "the intercepts")

    def sums(self, data: Dataset, pieces: Ints) -> Floats:
        sums = self.intercepts[pieces]
        for rows in blocks(len(data), max(16, _BLOCK_CELLS // max(1, self.coefficients[0].size))):
            cells = as_dense(data.cells[rows].take(self.columns, axis=1))
            sums[rows] += np.einsum("ij,ijk->ik", cells, self.coefficients[pieces[rows]])
        return sums

    def formulas(self, header: Header) -> Iterator[tuple[list[str], Floats, Floats]]:
        """For each piece: the names of the columns that it uses, their coefficients, and the intercepts."""
        names = [header.attributes[column].name for column in self.columns.tolist()]
        for coefficients, intercepts in zip(self.coefficients, self.intercepts, strict=True):
            used = np.flatnonzero(coefficients.any(axis=1))
            yield [names[place] for place in used.tolist()], coefficients[used], intercepts
