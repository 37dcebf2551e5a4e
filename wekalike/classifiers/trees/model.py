"""The model that every tree scheme gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from wekalike.classifiers.meta.members import Pack, average_votes
from wekalike.classifiers.trees.predicting_loops import Predictor, shortcuts
from wekalike.classifiers.trees.structure import TreeNodes
from wekalike.core.data import Dataset, Header
from wekalike.core.frozen import kept_with
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Rows, SmallInts, SparseRows
from wekalike.core.parallel.threads import blocks, even_size, parallel_map
from wekalike.core.schemes.blockwise import Blockwise, is_plain
from wekalike.core.schemes.model import require

MOST_DECIMALS = 30
_BLOCK_ROWS = 8192  # each block must fetch every tree from memory again
_FEWEST_WALKS = 16_384  # of one row down one tree, to be worth a thread
_BLOCK_CELLS = 1_000_000


class TreeModel(Pack, Blockwise):
    """One tree, or all the trees of an ensemble, which predict their average. Each scheme has a subclass."""

    is_strict: ClassVar[bool] = False  # a value equal to a threshold goes right
    has_missing_branch: ClassVar[bool] = False  # or else a row that lacks the value goes down every branch in parts
    scales_leaves: ClassVar[bool] = False  # those parts are multiplied on the way down, which rounds differently

    nodes: TreeNodes
    offset: float = 0.0  # tallies of a numeric class are of its value less this
    smoothing: float = 0.0  # added to the weight of each class
    declines: bool = False  # a branch without training rows gives no answer, and not its parent's
    decimals: int | None = 2  # of printed thresholds; None shows every digit

    @property
    def count(self) -> int:
        return len(self.nodes.roots)

    @classmethod
    def join(cls, models: Sequence[Self]) -> Self:
        """Trees of one scheme and offset as one model."""
        return replace(models[0], nodes=TreeNodes.join([each.nodes for each in models])) if models[1:] else models[0]

    def one(self, member: int) -> Self:
        return replace(self, nodes=self.nodes.one(member))

    def check(self, header: Header) -> None:
        self.nodes.check(header, extra_branches=self.has_missing_branch)
        require(0 <= self.smoothing < np.inf and np.isfinite(self.offset), "a tree's smoothing or offset is wrong")
        require(0 <= (self.decimals or 0) <= MOST_DECIMALS, "a tree has too many decimals")

    def predict(self, data: Dataset) -> Floats:
        return self._averaged(self.add_up(data), data.header)

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        sums = self.add_up_block(inputs, header)
        return None if sums is None else self._averaged(sums, header)

    def _averaged(self, sums: Floats, header: Header) -> Floats:
        return sums if header.target.is_nominal and self.count == 1 else average_votes(sums, header)

    def add_up(self, data: Dataset) -> Floats:
        """The sum of the trees' class probabilities, or the sum and the count of their numbers."""
        return self._add_up_cells(data.cells, data.header, is_complete=False)

    def add_up_block(self, inputs: Floats, header: Header) -> Floats | None:
        """The same for what `predict_block` gets. No tree tests the class, so its column is not needed."""
        return self._add_up_cells(inputs, header, is_complete=True) if is_plain(inputs) else None

    def _add_up_cells(self, cells: Rows, header: Header, *, is_complete: bool) -> Floats:
        sums = np.zeros((len(cells), 2 if header.target.is_numeric else header.output_count))

        def add(predictor: Predictor, rows: slice) -> None:
            for trees in blocks(self.count, 100):
                if isinstance(cells, SparseRows):
                    spines = kept_with(self, "spines", predictor.find_spines)
                    predictor.add_up_sparse(self.nodes.roots[trees], sums[rows], spines)
                else:
                    predictor.add_up(self.nodes.roots[trees], sums[rows], is_complete)
                step.advance((rows.stop - rows.start) * (trees.stop - trees.start))

        with progress("Predicting", len(cells) * self.count) as step:
            self._for_each_block(cells, header, add)
        return sums

    def leaves(self, data: Dataset) -> SmallInts:
        """The leaf of the first tree for each row, or the node at which a missing value or a new label stops it."""
        ends = np.empty(len(data), np.int32)
        self._for_each_block(data.cells, data.header, lambda predictor, rows: predictor.find_leaves(ends[rows]))
        return ends

    def _for_each_block(self, cells: Rows, header: Header, work: Callable[[Predictor, slice], None]) -> None:
        tests = kept_with(self, "tests", lambda: self._tests(header))
        size = max(even_size(len(cells), _BLOCK_ROWS), _FEWEST_WALKS // self.count, 256)
        if not isinstance(cells, SparseRows):
            size = min(size, max(16, _BLOCK_CELLS // cells.shape[1]))
        parallel_map(
            lambda rows: work(Predictor(self, tests, header.target.is_numeric, cells[rows]), rows),
            blocks(len(cells), size),
        )

    def _tests(self, header: Header) -> tuple[Any, ...]:
        """The arrays by which a Predictor goes through the nodes."""
        is_numeric = np.array([attribute.is_numeric for attribute in header.attributes])
        thresholds, columns = self.nodes.thresholds, self.nodes.attributes
        if self.is_strict:
            is_cut = is_numeric[columns] & (columns >= 0)
            thresholds = np.nextafter(thresholds, -np.inf, out=thresholds.copy(), where=is_cut)
        tests = is_numeric.view(np.uint8), thresholds
        return *tests, *shortcuts(self, *tests)
