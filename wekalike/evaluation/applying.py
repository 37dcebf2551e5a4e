"""A saved classifier or clusterer applied to new rows, a block at a time."""

from collections.abc import Iterable, Iterator

from wekalike.core.dataset import Dataset
from wekalike.core.header import Attribute
from wekalike.core.matching import Matcher, id_columns_in
from wekalike.core.model import ClusterModel
from wekalike.core.roles import visible_to
from wekalike.core.trained import Trained
from wekalike.evaluation.prediction_table import Column, class_columns, cluster_columns, table_of
from wekalike.evaluation.scoring import predict


def prediction_tables(
    trained: Trained, blocks: Iterable[Dataset], ids: str | None = None, keep: bool = False
) -> Iterator[Dataset]:
    """A table for each block: ids or row numbers, the predictions, and with `keep` the other input columns.

    `ids` names the id columns. Without it they are those of training that the new rows have too.
    """
    matcher, rows_before = Matcher(trained.header), 0
    for block in blocks:
        id_columns = block.header.find_columns(ids) if ids else id_columns_in(block.header, trained.header)
        columns = _columns(block, id_columns) or [(Attribute("row"), block.row_numbers(rows_before))]
        columns += _predictions(trained, matcher.conform(block))
        if keep:
            columns += _columns(block, [i for i in range(len(block.attributes)) if i not in id_columns])
        yield table_of(columns)
        rows_before += len(block)
    matcher.report_unseen()


def _columns(block: Dataset, positions: list[int]) -> list[Column]:
    chosen = block.select(positions)
    return list(zip(chosen.attributes, chosen.matrix().T, strict=True))


def _predictions(trained: Trained, data: Dataset) -> list[Column]:
    if not isinstance(trained.model, ClusterModel):
        return class_columns(trained.header.target, predict(trained, data))
    visible = visible_to(trained.scheme, data)
    return cluster_columns(trained.model.assign(visible), trained.model.memberships(visible))
