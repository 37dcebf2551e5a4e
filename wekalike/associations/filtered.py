"""Filtering and binning the rows before a search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wekalike.associations.items import measured_columns
from wekalike.associations.model import FilteredRules
from wekalike.associations.scheme import RuleScheme
from wekalike.core.data import Dataset
from wekalike.core.monitor import notice
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.schemes.contract import Filter
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.discretize import Discretize


def fit_filtered(scheme: RuleScheme, data: Dataset, filters: Sequence[Filter], bins: int | None) -> FilteredRules:
    """`bins` cuts whatever numbers the filters leave, but for columns of 0 and 1."""
    is_supervised = any(step.is_supervised for each in filters for step in each.steps())
    scheme.mention_idle_options(class_is_used=is_supervised)
    # Bins of declared dates keep Weka's labels in milliseconds, which no rule should show.
    attributes = tuple(replace(a, inferred=True) if a.kind == "date" else a for a in data.attributes)
    data = replace(data, header=replace(data.header, attributes=attributes))
    if is_supervised:
        data = data.with_class(scheme.class_column(data.header))
    chain, filtered = fit_chain(filters, data)
    if bins and (measured := measured_columns(PartedRows.of(filtered))):
        binning = Discretize(
            bins=bins,
            chosen=",".join(str(column + 1) for column in measured),
            include_class=filtered.header.class_index in measured,
        )
        binned, filtered = fit_chain([binning], filtered)
        filters, chain = [*filters, binning], Chain(chain.steps + binned.steps)
    elif bins:
        notice("Ignoring --bins, because there is no column of numbers or dates left to bin.")
    scheme.require_rows(filtered, "filtered rows")
    return FilteredRules(tuple(filters), data.header.without_text_values(), chain, scheme.train(filtered))
