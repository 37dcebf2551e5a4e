"""What a classifier and a clusterer behind a filter have in common."""

from dataclasses import replace
from typing import Any

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import listing
from wekalike.core.monitor import notice
from wekalike.core.schemes.contract import Filter, Learner
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.wrappers import Wrapper
from wekalike.filters.names import filtered_relation
from wekalike.formats.arff.writer import header_text


def fit_filter(chosen: Filter, learner: Learner, data: Dataset) -> tuple[FittedFilter, Dataset]:
    """The fitted filter, and the training rows as the learner gets them."""
    fitted = chosen.fit(data)
    filtered = fitted.apply_to_training(data)
    if not learner.sees_text and (text := [a.name for a in filtered.attributes if a.is_string and not a.carried]):
        notice(
            f"Not learned from, being still text after filtering: {listing(text)}. "
            "Add such a column to the -R of StringToWordVector or StringToNominal, or name it with --id."
        )
    return fitted, filtered


class BehindFilter(Wrapper):
    filter_scheme: Filter  # the two schemes have the seeds that were used
    scheme: Learner
    filter: FittedFilter

    def passed(self, data: Dataset) -> Dataset:
        return self.filter.apply(data)

    def inner(self, header: Header) -> Header:
        return self.filter.output(header)

    def check(self, header: Header) -> None:
        self.filter.check(header)
        self.check_output(header, self.inner(header))
        super().check(header)

    def check_output(self, header: Header, filtered: Header) -> None:
        pass

    def describe_as(self, kind: str, header: Header) -> str:
        shown = replace(self._learned_from(header), relation=filtered_relation(header.relation, self.filter_scheme))
        return (
            f"Filtered{kind} using {self.scheme.spec()} on data filtered through {self.filter_scheme.spec()}\n\n"
            f"Filtered Header\n{header_text(shown)}\n\n{kind} Model\n{super().describe(header)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        names = self._learned_from(header).names
        return {**super().facts(header), "filter": str(self.filter_scheme), "filtered_attributes": names}

    def _learned_from(self, header: Header) -> Header:
        return self.inner(header) if self.scheme.sees_text else self.inner(header).without_text()
