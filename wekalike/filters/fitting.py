"""What a classifier and a clusterer behind a filter have in common."""

from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError, listing
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.monitor import notice
from wekalike.core.numerics.cell_maps import map_cells
from wekalike.core.schemes.contract import Filter, Learner
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.wrappers import Wrapper
from wekalike.filters.names import filtered_relation
from wekalike.filters.traits import Deriving
from wekalike.formats.arff.writer import header_text

_ROWS_TRIED = 200


def fit_filter(chosen: Filter, learner: Learner, data: Dataset) -> tuple[FittedFilter, Dataset]:
    """The fitted filter, and the training rows as the learner gets them."""
    fitted = chosen.fit(data)
    filtered = fitted.apply_to_training(data)
    if _derives(chosen):
        _refuse_inputs_from_class(fitted, data)
        filtered = _within_range(filtered)
    if not learner.sees_text and (text := [a.name for a in filtered.attributes if a.is_string and not a.carried]):
        notice(
            f"These columns are still text after filtering, so they are not learned from: {listing(text)}. "
            "Add such a column to the -R of StringToWordVector or StringToNominal, or name it with --id."
        )
    return fitted, filtered


def _derives(chosen: Filter) -> bool:
    return any(isinstance(step, Deriving) for step in chosen.steps())


def _class_unknown(data: Dataset) -> Dataset:
    index = data.header.class_index
    return data if index is None else data.with_columns({index: (data.header.target, np.full(len(data), np.nan))})


def _refuse_inputs_from_class(fitted: FittedFilter, data: Dataset) -> None:
    """Some rows are enough to tell the user. No filter sees the class of a tested row in any case."""
    sample = data.take(slice(None, None, len(data) // _ROWS_TRIED + 1))
    known, unknown = fitted.apply(sample), fitted.apply(_class_unknown(sample))
    first, second = known.matrix(), unknown.matrix()
    differs = ((first != second) & ~(np.isnan(first) & np.isnan(second))).any(axis=0)
    names = [known.attributes[index].name for index in known.header.inputs if differs[index]]
    if names and known.header.class_index is not None:
        raise UsageError(
            f"The filter computes {listing(names)} from the class '{data.header.target.name}', which is not known "
            "for new rows. Use only the other columns to compute inputs."
        )


def _within_range(data: Dataset) -> Dataset:
    """Learners cannot take the infinity of log(0) or 1/0."""
    if not (np.abs(data.stored_values()) > LARGEST_NUMBER).any():
        return data
    notice("The filter gives infinite or huge values for some rows, as log(0) and 1/0 do. Those count as missing.")
    return replace(data, cells=map_cells(data.cells, lambda x, _: np.where(np.abs(x) > LARGEST_NUMBER, np.nan, x)))


class BehindFilter(Wrapper):
    filter_scheme: Filter  # the two schemes have the seeds that were used
    scheme: Learner
    filter: FittedFilter

    def passed(self, data: Dataset) -> Dataset:
        if _derives(self.filter_scheme):
            return _within_range(self.filter.apply(_class_unknown(data)))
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
