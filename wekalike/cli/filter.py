"""wekalike filter"""

import sys
from dataclasses import replace

import numpy as np

from wekalike.cli.command import Command
from wekalike.core import contract
from wekalike.core.arrays import SparseRows
from wekalike.core.dataset import Dataset
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.model import FittedFilter
from wekalike.core.monitor import notice
from wekalike.core.options import choice, columns, flag, group, integer, path
from wekalike.core.roles import assign_filter_roles
from wekalike.filters.names import filtered_relation
from wekalike.formats.output import STANDARD_STREAM
from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.writing import OUTPUT_FORMATS, output_format, write


class Filter(Command):
    """Transform a data file with a filter.

    Without DATA the rows come from standard input, and without -o they go to standard output as ARFF. To test a
    model fairly, give the filter to classify with --filter instead.
    """

    usage = "SCHEME [DATA] [options]"
    example = "wekalike filter Normalize datasets/iris.arff -o scaled.arff"
    positionals = ("input",)
    scheme_kind = "filter"
    refused = {"-z": "Use --filter on classify or cluster, which saves the filter with the model."}

    input: str | None = path("-i", "The data that the filter is fitted on and applied to. The same as DATA.")
    output: str | None = path("-o", "Write to this file, in the format that its ending names.", writes=True)
    target: str | None = columns("-c", None, "The class column. There is none unless given.", long="--class")
    id: str | None = columns("", None, "Columns that name a row: they pass through as text, unchanged.")
    decimal: int | None = integer(
        "-decimal", None, "Round numbers to this many decimals. Every digit is kept unless given.", low=0, high=20
    )
    to: str | None = choice("", None, "The format to write, whatever the file's ending.", OUTPUT_FORMATS)
    batch: bool = flag("-b", "Also apply the fitted filter to a second file, given by -r.")
    second_input: str | None = path("-r", "The second file. Its columns and labels are matched by name.")
    second_output: str | None = path("-s", "Where the filtered second file goes.", writes=True)
    reading: ReadOptions = group(ReadOptions)

    def check(self) -> None:
        for destination in (self.output, self.second_output):
            output_format(destination, self.to)
        if (self.batch or self.second_output) and not self.second_input:
            raise UsageError("Batch mode needs a second file. Add -r FILE.")
        if self.second_input and {self.output, self.second_output} <= {None, STANDARD_STREAM}:
            raise UsageError("Batch mode gives two tables, and both would go to standard output. Add -o and -s.")
        if self.second_input == (self.input or STANDARD_STREAM) == STANDARD_STREAM:
            raise UsageError("Batch mode reads two tables, and only one can be standard input. Name a file with -i.")

    def run(self, scheme: contract.Filter | None) -> None:
        if scheme is None:
            raise UsageError(f"filter needs the name of a filter, before its options. For example: {self.example}")
        if self.input is None and sys.stdin.isatty():
            raise UsageError(f"filter needs data: name a file, or pipe rows in. For example: {self.example}")
        reading = self.reading.with_ids(self.id)
        data = assign_filter_roles(read(self.input or STANDARD_STREAM, reading), scheme, self.target, self.id)
        second = None
        if self.second_input:
            data, second = _aligned(data, read(self.second_input, replace(self.reading, sample=None), like=data.header))
        fitted = scheme.fit(data)
        results = [(fitted.apply_to_training(data), self.output)]
        if second is not None:
            results.append((fitted.apply(second), self.second_output))
        if self.target is None and any(
            isinstance(part, contract.Filter) and part.spares_class for part in scheme.parts()
        ):
            _mention_changed_last_column(fitted, data)
        relation = filtered_relation(data.header.relation, scheme)
        for table, destination in results:
            cells = table.cells
            if isinstance(data.cells, SparseRows) and not isinstance(cells, SparseRows):
                cells = SparseRows.of(cells)
            write(
                Dataset(replace(table.header, relation=relation), cells, table.weights),
                destination,
                self.to,
                self.decimal,
            )


def _aligned(first: Dataset, second: Dataset) -> tuple[Dataset, Dataset]:
    """Both tables under one header. A file that declares no labels, such as CSV, loses none of the second's."""
    from wekalike.core.matching import conform, positions_by_name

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


def _mention_changed_last_column(fitted: FittedFilter, data: Dataset) -> None:
    """The last column is usually what will be predicted, and only -c protects it."""
    last, before = data.attributes[-1], data.take(slice(100))
    if last.is_string:
        return
    after = fitted.apply(before)
    old, new = (table.column(len(table.attributes) - 1) for table in (before, after))
    if after.attributes[-1] != last or not np.array_equal(old, new, equal_nan=True):
        notice(f"No class is set, so the last column '{last.name}' is filtered too. To leave it alone, add -c last.")
