"""What a classifier and a clusterer behind a filter have in common."""

from dataclasses import replace
from typing import Any

from wekalike.core.contract import Filter, Learner
from wekalike.core.dataset import Dataset
from wekalike.core.errors import listing
from wekalike.core.header import Header
from wekalike.core.model import FittedFilter, LearnedModel
from wekalike.core.monitor import notice
from wekalike.core.roles import sees_text, visible_to
from wekalike.filters.names import filtered_relation


def fit_filter(chosen: Filter, learner: Learner, data: Dataset) -> tuple[FittedFilter, Dataset]:
    """The fitted filter, and the training rows as the learner gets them."""
    fitted = chosen.fit(data)
    filtered = fitted.apply_to_training(data)
    if not sees_text(learner) and (text := [a.name for a in filtered.attributes if a.is_string and not a.carried]):
        notice(
            f"Not learned from, being still text after filtering: {listing(text)}. "
            "Add such a column to the -R of StringToWordVector or StringToNominal, or name it with --id."
        )
    return fitted, visible_to(learner, filtered)


class BehindFilter(LearnedModel):
    """Each subclass adds `model`, which sees the rows as they leave the filter."""

    filter_scheme: Filter  # the two schemes have the seeds that were used
    scheme: Learner
    filter: FittedFilter

    def inner(self, header: Header) -> tuple[LearnedModel, Header]:
        filtered = self.filter.output(header)
        return vars(self)["model"], filtered if sees_text(self.scheme) else filtered.without_text()

    def filtered(self, data: Dataset) -> Dataset:
        return visible_to(self.scheme, self.filter.apply(data))

    def check(self, header: Header) -> None:
        self.filter.check(header)
        self.check_output(header, self.filter.output(header))
        model, seen = self.inner(header)
        model.check(seen)

    def check_output(self, header: Header, filtered: Header) -> None:
        pass

    def describe_as(self, kind: str, header: Header) -> str:
        from wekalike.formats.arff_writer import header_text

        model, seen = self.inner(header)
        scheme, applied = (str(each) + " " * (len(each.words()) == 1) for each in (self.scheme, self.filter_scheme))
        shown = replace(seen, relation=filtered_relation(header.relation, self.filter_scheme))
        return (
            f"Filtered{kind} using {scheme} on data filtered through {applied}\n\n"
            f"Filtered Header\n{header_text(shown)}\n\n{kind} Model\n{model.describe(seen)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        model, seen = self.inner(header)
        return {**model.facts(seen), "filter": str(self.filter_scheme), "filtered_attributes": seen.names}

    def graph(self, header: Header) -> str | None:
        model, seen = self.inner(header)
        return model.graph(seen)

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        model, seen = self.inner(header)
        return model.innermost(seen)
