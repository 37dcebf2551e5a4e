"""A search for rules as a result object, and saved rules applied to new baskets."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.associations.model import FilteredRules, RuleModel
from wekalike.associations.scheme import RuleScheme
from wekalike.core.contract import Filter, Learner
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.header import Attribute
from wekalike.core.model import LearnedModel, require
from wekalike.core.option_words import join_words
from wekalike.core.parts import PartedRows
from wekalike.core.roles import assign_roles
from wekalike.core.trained import Trained
from wekalike.evaluation.run_info import RunInfo

USUAL_SUGGESTIONS = 5


class AssociationRun(NamedTuple):
    info: RunInfo
    trained: Trained
    seconds: float | None  # None for a saved model

    @staticmethod
    def of(trained: Trained, seconds: float | None = None) -> AssociationRun:
        info = RunInfo.of_saved(trained, "")
        filters = [word for each in getattr(trained.model, "filters", ()) for word in ("--filter", str(each))]
        return AssociationRun(info._replace(scheme=join_words(trained.scheme.words() + filters)), trained, seconds)

    @property
    def model(self) -> RuleModel:
        return rules_of(self.trained)


def rules_of(trained: Trained) -> RuleModel:
    model = trained.model.innermost(trained.header)[0]
    require(isinstance(model, RuleModel), "The model holds no rules. Train it again with: wekalike associate")
    assert isinstance(model, RuleModel)
    return model


def find_rules(
    scheme: RuleScheme, data: Dataset, filters: Sequence[Filter] = (), bins: int | None = None, ids: str | None = None
) -> AssociationRun:
    started = time.perf_counter()
    if ids or filters or bins or any(attribute.is_string for attribute in data.attributes):
        learners: list[Learner] = [scheme, *filters]
        data = assign_roles(data, learners, None, ids)
    model: LearnedModel
    if filters or bins:
        from wekalike.associations.filtered import fit_filtered

        model = fit_filtered(scheme, data, filters, bins)
    else:
        scheme.mention_idle_options()
        model = scheme.fit(data)
    trained = Trained(scheme, data.header.without_text_values(), model, len(data))
    return AssociationRun.of(trained, time.perf_counter() - started)


def find_rules_in_parts(scheme: RuleScheme, rows: PartedRows, ids: str | None = None) -> AssociationRun:
    started = time.perf_counter()
    scheme.mention_idle_options()
    empty = Dataset(rows.header, np.empty((0, len(rows.header.attributes))), np.empty(0))
    header = assign_roles(empty, scheme, None, ids).header.without_text_values()
    # A column of text has no slots, so its cells can stay as they are.
    model = scheme.fit_parts(rows._replace(header=header))
    return AssociationRun.of(Trained(scheme, header, model, sum(rows.sizes)), time.perf_counter() - started)


def suggest_items(
    trained: Trained, baskets: Dataset, ids: Dataset | None = None, most: int = USUAL_SUGGESTIONS
) -> Dataset:
    """The likely next items of each basket. Without `ids`, it is known by training's id columns or its number."""
    from wekalike.associations.suggestions import suggestions
    from wekalike.core.matching import conform, id_columns_in, positions_by_name

    if getattr(trained.scheme, "absent", False):
        raise UsageError("These rules are about absence too, so they cannot suggest items. Train without --absent.")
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
        conformed = conform(baskets, replace(source, attributes=tuple(optional)))
        baskets = trained.model.chain.apply(conformed)
    return suggestions(rules_of(trained).findings, baskets, ids, most)
