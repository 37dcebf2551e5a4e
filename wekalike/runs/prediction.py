"""A saved model applied to new rows, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.matching import Matcher, id_columns_in
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Ints, SparseRows
from wekalike.core.options.declarations import Options, choice, columns, flag, group, integer
from wekalike.core.schemes.contract import Associator, Learner
from wekalike.core.schemes.model import ClusterModel
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import choices, predict
from wekalike.formats.reading import BLOCK_BYTES, ReadOptions, Source, read_blocks
from wekalike.runs.baskets import BasketOptions
from wekalike.runs.prediction_table import Column, class_columns, cluster_columns, table_of

if TYPE_CHECKING:
    from wekalike.explanations.reasons import Reasons


class Prediction(Options):
    keep: bool = flag("", "Add the input columns after the predictions.")
    id: str | None = columns("", None, "Columns that identify a row. The same as in training unless given.")
    explain: int | None = integer(
        "",
        None,
        "For each prediction, show this many columns that affected it most, and by how much.",
        low=1,
        high=1000,
    )
    suggestions: int | None = integer(
        "", None, "The maximum number of items to suggest for a basket. 5 unless given.", low=1
    )
    rank_by: str | None = choice(
        "",
        None,
        "How to rank the suggestions. By confidence unless given. Lift favours items that are otherwise rare.",
        ["confidence", "lift"],
    )
    baskets: BasketOptions = group(BasketOptions)
    reading: ReadOptions = group(ReadOptions)

    def tables(self, trained: Trained, source: Source, block_bytes: int = BLOCK_BYTES) -> Iterator[Dataset]:
        """A table for each block: ids or row numbers, the predictions, and with `keep` the other input columns."""
        reasons = None
        if self.explain:
            from wekalike.explanations.reasons import Reasons

            reasons = Reasons(trained, self.explain)
        if isinstance(trained.scheme, Associator):
            return iter([self._suggestions(trained, source)])
        if self.suggestions or self.rank_by or self.baskets.changes():
            raise UsageError(
                f"Basket options apply to saved rules, and this model is {trained.scheme.name}. Remove them."
            )
        return self._predicted(trained, read_blocks(source, self.reading, trained.header, block_bytes), reasons)

    def _suggestions(self, trained: Trained, source: Source) -> Dataset:
        from wekalike.runs.suggestion import suggest_items

        if self.keep:
            raise UsageError("--keep adds a table's columns, and rules are applied to baskets. Remove it.")
        data, gathered_ids = self.baskets.read(source, self.reading, self.id, trained.header)
        ids = data.select(data.header.find_columns(self.id)) if self.id else gathered_ids
        return suggest_items(trained, data, ids, self.suggestions or 5, self.rank_by or "confidence")

    def _predicted(self, trained: Trained, blocks: Iterator[Dataset], reasons: Reasons | None) -> Iterator[Dataset]:
        matcher, rows_before = Matcher(trained.header), 0
        inputs, empty_count, first_empty = _used_inputs(trained), 0, list[int]()
        for block in blocks:
            ids = block.header.find_columns(self.id) if self.id else id_columns_in(block.header, trained.header)
            shown = _columns(block, ids) or [(Attribute("row", given_as="position"), block.row_numbers(rows_before))]
            data = matcher.conform(block)
            shown += _predictions(trained, data, reasons)
            if len(empty := _rows_without(data, inputs)):
                empty_count += len(empty)
                first_empty = first_empty or block.row_numbers(rows_before)[empty[:1]].tolist()
            if self.keep:
                shown += _columns(block, [i for i in range(len(block.attributes)) if i not in ids])
            yield table_of(shown)
            rows_before += len(block)
        matcher.report_unseen()
        if empty_count:
            rows = f"row {first_empty[0]}" if empty_count == 1 else f"{empty_count} rows, first in row {first_empty[0]}"
            notice(f"Every input is missing in {rows}. A prediction for such a row is only a guess.")


def _used_inputs(trained: Trained) -> list[int]:
    reads_text = any(isinstance(part, Learner) and part.reads_text for part in trained.scheme.parts())
    inputs = ((index, trained.header.attributes[index]) for index in trained.header.inputs)
    return [index for index, each in inputs if not each.carried and (reads_text or not each.is_string)]


def _rows_without(data: Dataset, inputs: list[int]) -> Ints:
    """The rows in which all those columns are missing. Usually the first column rules out nearly every row."""
    if not inputs:
        return np.zeros(0, np.int64)
    rows = np.flatnonzero(np.isnan(data.column(inputs[0])))
    if not len(rows):
        return rows
    cells = data.take(rows).select(inputs).cells
    if isinstance(cells, SparseRows):
        return rows[np.bincount(cells.entry_rows(), np.isnan(cells.values), len(rows)) == len(inputs)]
    return rows[np.isnan(cells).all(axis=1)]


def _columns(block: Dataset, positions: list[int]) -> list[Column]:
    chosen = block.select(positions)
    return list(zip(chosen.attributes, chosen.matrix().T, strict=True))


def _predictions(trained: Trained, data: Dataset, reasons: Reasons | None) -> list[Column]:
    if not isinstance(trained.model, ClusterModel):
        target, predicted = trained.header.target, predict(trained, data)
        chosen = choices(trained.classifier, predicted, target.is_nominal)
        return [
            *class_columns(target, predicted, chosen),
            *(reasons.columns(data, predicted, chosen) if reasons else ()),
        ]
    return cluster_columns(trained.model.assign(data), trained.model.memberships(data))
