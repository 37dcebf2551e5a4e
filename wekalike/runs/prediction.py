"""A saved model applied to new rows, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.matching import Matcher, id_columns_in
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import Options, choice, columns, flag, group, integer
from wekalike.core.schemes.contract import Associator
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
        for block in blocks:
            ids = block.header.find_columns(self.id) if self.id else id_columns_in(block.header, trained.header)
            shown = _columns(block, ids) or [(Attribute("row", given_as="position"), block.row_numbers(rows_before))]
            shown += _predictions(trained, matcher.conform(block), reasons)
            if self.keep:
                shown += _columns(block, [i for i in range(len(block.attributes)) if i not in ids])
            yield table_of(shown)
            rows_before += len(block)
        matcher.report_unseen()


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
