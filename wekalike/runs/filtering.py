"""A run of a filter whose output is the result."""

import shlex
from dataclasses import dataclass, replace

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.matching import conform, positions_by_name
from wekalike.core.errors import DataError, listing
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, columns, group
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.roles import assign_filter_roles
from wekalike.filters.chain import leaves_sparse
from wekalike.filters.names import filtered_relation
from wekalike.filters.rows.row_filter import RowFilter
from wekalike.filters.traits import filter_batch
from wekalike.formats.reading import ReadOptions, Source, read


@dataclass(frozen=True, eq=False, repr=False)
class TrainedFilter:
    """A fitted filter, and the columns that it takes."""

    scheme: Filter
    header: Header
    fitted: FittedFilter

    def __repr__(self) -> str:
        return f"<TrainedFilter {self.scheme.brief()} on {self.header.relation}>"


class Filtering(Options):
    target: str | None = columns("-c", None, "The class column. There is none unless given.", long="--class")
    id: str | None = columns("", None, "Columns that identify a row. They pass through unchanged, as text.")
    reading: ReadOptions = group(ReadOptions)

    def prepare(self, scheme: Filter, source: Source) -> Dataset:
        return assign_filter_roles(read(source, self.reading.with_ids(self.id)), scheme, self.target, self.id)

    def fit(self, scheme: Filter, source: Source) -> TrainedFilter:
        data = self.prepare(scheme, source)
        return TrainedFilter(scheme, data.header.without_text_values(), scheme.fit(data))

    def apply_trained(self, trained: TrainedFilter, source: Source) -> Dataset:
        """New rows, as a model behind the filter would get them. Their number and order stay."""
        filtered = trained.fitted.apply(conform(read(source, self.reading, trained.header), trained.header))
        return filtered.with_header(relation=filtered_relation(filtered.header.relation, trained.scheme))

    def apply(self, scheme: Filter, source: Source, second_source: Source = None) -> list[Dataset]:
        """The table that the filter is fitted on, and any second one, as they leave the filter."""
        data = self.prepare(scheme, source)
        second = None
        if second_source is not None:
            data, second = _aligned(data, read(second_source, replace(self.reading, sample=None), like=data.header))
        fitted = scheme.fit(data)
        tables = [fitted.apply_to_training(data), *([] if second is None else [filter_batch(fitted, second)])]
        if self.target is None and any(step.spares_class for step in scheme.steps()):
            _mention_changed_last_column(fitted, data)
        if second is None:  # otherwise the rows to test on are already set apart
            _mention_reused_rows(scheme)
        relation = filtered_relation(data.header.relation, scheme)
        stays_sparse = leaves_sparse(scheme, data)
        return [(table.as_sparse() if stays_sparse else table).with_header(relation=relation) for table in tables]


def _aligned(first: Dataset, second: Dataset) -> tuple[Dataset, Dataset]:
    """Both tables under one header. A file that declares no labels, such as CSV, loses none of the second's."""
    header = first.header
    sources = positions_by_name(header.names, second.header.names)
    for index, (attribute, source) in enumerate(zip(first.attributes, sources, strict=True)):
        if source is None and index != header.class_index:
            raise DataError(
                f"The second file lacks the column '{attribute.name}'. Add it, or name it with -c if it is the class."
            )
        if attribute.is_nominal and attribute.inferred and source is not None:
            labels = second.attributes[source].labels
            places = positions_by_name(labels, attribute.labels)
            new = [label for label, place in zip(labels, places, strict=True) if place is None]
            header = header.with_attribute(index, replace(attribute, labels=(*attribute.labels, *new)))
    conformed = conform(second, header)
    if extra := [name for index, name in enumerate(second.header.names) if index not in sources]:
        notice(f"The second file's columns {listing(extra)} are not in the first, and are left out.")
    return replace(first, header=header), conformed


def _mention_reused_rows(scheme: Filter) -> None:
    if reusing := [step for step in scheme.steps() if isinstance(step, RowFilter) and step.reuses_rows]:
        notice(
            f"{reusing[0].name} makes several rows from one, so a test on this output gives figures that are too good. "
            f"To test a model, give classify the original rows and --filter {shlex.quote(scheme.brief())}"
        )


def _mention_changed_last_column(fitted: FittedFilter, data: Dataset) -> None:
    """The last column is usually what will be predicted, and only -c protects it."""
    last, before = data.attributes[-1], data.take(slice(100))
    if last.is_string:
        return
    after = fitted.apply(before)
    old, new = (table.column(len(table.attributes) - 1) for table in (before, after))
    if after.attributes[-1] != last or not np.array_equal(old, new, equal_nan=True):
        notice(f"No class is set, so the last column '{last.name}' is filtered too. To leave it alone, add -c last.")
