"""Rules found in filtered rows, kept with the fitted filters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wekalike.associations.items import measured_columns
from wekalike.associations.model import RuleModel
from wekalike.associations.scheme import RuleScheme
from wekalike.core import registry
from wekalike.core.contract import Filter
from wekalike.core.dataset import Dataset
from wekalike.core.header import Header
from wekalike.core.model import LearnedModel
from wekalike.core.parts import PartedRows
from wekalike.filters.chain import Chain, fit_chain


class FilteredRules(LearnedModel):
    filters: tuple[Filter, ...]
    source: Header  # with the text columns, which filters may read and a learner's header lacks
    chain: Chain
    rules: RuleModel

    def check(self, header: Header) -> None:
        self.chain.check(self.source)
        self.rules.check(self.chain.output(self.source))

    def describe(self, header: Header) -> str:
        return self.rules.describe(header)

    def facts(self, header: Header) -> dict[str, Any]:
        return self.rules.facts(header)

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        return self.rules, self.chain.output(self.source)


def fit_filtered(scheme: RuleScheme, data: Dataset, filters: Sequence[Filter], bins: int | None) -> FilteredRules:
    """`bins` cuts whatever numbers the filters leave, but for columns of 0 and 1."""
    names = [registry.entry_of(type(part)).full_name for each in filters for part in each.parts()]
    if any(".supervised." in name for name in names):
        data = data.with_class(scheme.class_column(data.header))
    chain, filtered = fit_chain(filters, data)
    if bins and (measured := measured_columns(PartedRows.of(filtered))):
        from wekalike.filters.discretize import Discretize

        binning = Discretize(
            bins=bins,
            chosen=",".join(str(column + 1) for column in measured),
            include_class=filtered.header.class_index in measured,
        )
        binned, filtered = fit_chain([binning], filtered)
        filters, chain = [*filters, binning], Chain(chain.steps + binned.steps)
    scheme.require_rows(filtered, "filtered rows")
    return FilteredRules(tuple(filters), data.header.without_text_values(), chain, scheme.train(filtered))
