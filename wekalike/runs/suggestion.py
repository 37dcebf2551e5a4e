"""Saved rules applied to new baskets."""

from dataclasses import replace

import numpy as np

from wekalike.associations.model import FilteredRules
from wekalike.associations.scheme import RuleScheme
from wekalike.associations.suggestions import suggestions
from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.matching import conform, id_columns_in, positions_by_name
from wekalike.core.errors import UsageError
from wekalike.core.schemes.trained import Trained
from wekalike.runs.association import rules_of


def suggest_items(
    trained: Trained, baskets: Dataset, ids: Dataset | None, most: int, rank_by: str = "confidence"
) -> Dataset:
    """The likely next items of each basket. Without `ids`, it is known by training's id columns or its number."""
    if isinstance(trained.scheme, RuleScheme) and trained.scheme.absent:
        raise UsageError(
            "These rules also refer to absent items, so they cannot suggest items. Train without --absent."
        )
    if ids is None:
        ids = baskets.select(id_columns_in(baskets.header, trained.header))
    if not ids.attributes:
        ids = Dataset.from_columns("baskets", [(Attribute("basket"), np.arange(1, len(baskets) + 1))])
    if isinstance(trained.model, FilteredRules):
        source = trained.model.source
        lacking = positions_by_name(source.names, baskets.header.names)
        # Marked so, a column may be absent from the new rows: it may be just what is to be suggested.
        optional = (
            replace(a, carried=a.carried or at is None) for a, at in zip(source.attributes, lacking, strict=True)
        )
        baskets = trained.model.chain.apply(conform(baskets, replace(source, attributes=tuple(optional))))
    return suggestions(rules_of(trained).findings, baskets, ids, most, rank_by)
