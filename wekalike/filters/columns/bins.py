"""Numeric columns replaced by the bins that their values fall in. Both Discretize filters give this."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wekalike.core.data import ISO_DATE, Attribute, Dataset, Header
from wekalike.core.numbers import plain, short
from wekalike.core.numerics.arrays import Bools, Floats, Ints, Rows, SmallInts, starts_of
from wekalike.core.numerics.cell_maps import map_cells, repeat_columns
from wekalike.core.options.declarations import columns, flag, integer
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_shape
from wekalike.filters.columns.binning_loops import place
from wekalike.filters.names import distinct_names
from wekalike.formats.text.dates import format_dates

USUAL_DECIMALS = 6
MOST_DECIMALS = 20


class Binner(Filter):
    refused = {"-spread-attribute-weight": "wekalike has no column weights. Remove the option."}

    binary: bool = flag("-D", "Give each cut a column of its own, with two labels.")
    numbered: bool = flag("-Y", "Label the bins B1of3, B2of3 and so on, not by their ranges.")
    invert: bool = flag("-V", "Bin all columns except those in -R.")
    chosen: str = columns("-R", "first-last", "The columns to bin. Only numeric ones change.", long="--columns")
    precision: int = integer(
        "-precision",
        USUAL_DECIMALS,
        "Decimals in the labels. More are used where cuts would look alike.",
        low=0,
        high=MOST_DECIMALS,
    )

    def numeric_columns(self, header: Header) -> list[int]:
        found = header.find_columns(self.chosen, invert=self.invert)
        return sorted(i for i in found if header.attributes[i].is_numeric and i != header.class_index)

    def bins_from(self, header: Header, positions: list[int], cuts: list[Floats]) -> "Bins":
        return Bins(*packed(len(header.attributes), positions, cuts), self.binary, self.numbered, self.precision)


class ColumnPoints(FittedFilter):
    """Rising numbers for each chosen column: those of column j are `points[starts[j] : starts[j + 1]]`."""

    chosen: Bools
    starts: Ints
    points: Floats

    def check(self, header: Header) -> None:
        require_shape(self.chosen, (len(header.attributes),), "the chosen columns")
        require_shape(self.starts, (len(header.attributes) + 1,), "the starts of the columns' points")
        require_shape(self.points, (int(self.starts[-1]),), "the columns' points")
        require(self.starts[0] == 0 and (self.starts[1:] >= self.starts[:-1]).all(), "the points are out of order")
        require(np.isfinite(self.points).all() and not np.diff(self.starts)[~self.chosen].any(), "a point is misplaced")
        require(all(header.attributes[i].is_numeric for i in np.flatnonzero(self.chosen)), "labels are binned")

    def points_of(self, column: int) -> Floats:
        return self.points[self.starts[column] : self.starts[column + 1]]

    def placed(self, cells: Rows, *, exact: bool = False) -> Rows:
        """Each value of a chosen column as the number of points below it."""

        def change(values: Floats, positions: SmallInts) -> Floats:
            return place(values, positions, self.chosen.view(np.uint8), self.starts, self.points, exact)

        return map_cells(cells, change) if self.chosen.any() else cells


class Bins(ColumnPoints, tag="bins"):
    """The points are cuts, and a value equal to a cut goes into the lower bin."""

    binary: bool
    numbered: bool
    precision: int

    def check(self, header: Header) -> None:
        super().check(header)
        require(0 <= self.precision <= MOST_DECIMALS, "the labels' precision is out of range")

    def output(self, header: Header) -> Header:
        attributes = []
        for attribute, label_lists in zip(header.attributes, self._labels_under(header), strict=True):
            if not label_lists:
                attributes.append(attribute)
            for number, labels in enumerate(label_lists, 1):
                name = f"{attribute.name}_{number}" if self.binary and len(labels) > 1 else attribute.name
                attributes.append(Attribute(name, "nominal", labels))
        if not self.binary:
            return replace(header, attributes=tuple(attributes))
        firsts = starts_of(self._copies())
        class_index = None if header.class_index is None else int(firsts[header.class_index])
        return Header(header.relation, distinct_names(attributes, firsts[:-1][~self.chosen].tolist()), class_index)

    def apply(self, data: Dataset) -> Dataset:
        if not self.binary:
            return replace(data, header=self.output(data.header), cells=self.placed(data.cells))
        copies = self._copies()
        starts = starts_of(np.repeat(np.diff(self.starts).clip(max=1), copies))
        single = Bins(np.repeat(self.chosen, copies), starts, self.points, False, False, 0)
        return replace(data, header=self.output(data.header), cells=single.placed(repeat_columns(data.cells, copies)))

    def _copies(self) -> Ints:
        return np.diff(self.starts).clip(1)

    def _labels_under(self, header: Header) -> list[list[tuple[str, ...]]]:
        """Cuts of dates are shown as dates, but for those that ARFF declares, which keep Weka's milliseconds."""
        found = list(self._labels)
        for column, attribute in enumerate(header.attributes):
            is_dated = attribute.kind == "date" and attribute.inferred
            if is_dated and (cuts := _date_texts(self.points_of(column), attribute.date_format)):
                found[column] = self._label_lists(cuts)
        return found

    @cached_property
    def _labels(self) -> list[list[tuple[str, ...]]]:
        """For each column, the labels of each column that it gives. None is given for one that stays."""
        return [
            self._label_lists(distinct_texts(self.points_of(column).tolist(), self.precision)) if chosen else []
            for column, chosen in enumerate(self.chosen.tolist())
        ]

    def _label_lists(self, cuts: list[str]) -> list[tuple[str, ...]]:
        return [self._bin_labels(group) for group in ([[cut] for cut in cuts] if self.binary and cuts else [cuts])]

    def _bin_labels(self, cuts: list[str]) -> tuple[str, ...]:
        if not cuts:
            return ("'All'",)
        if self.numbered:
            return tuple(f"'B{number}of{len(cuts) + 1}'" for number in range(1, len(cuts) + 2))
        return (*(f"'({low}-{high}]'" for low, high in pairwise(["-inf", *cuts])), f"'({cuts[-1]}-inf)'")


def _date_texts(cuts: Floats, pattern: str) -> list[str]:
    """In the column's own form, or a finer one where cuts would look alike. Empty when none tells them apart."""
    for form in (pattern, ISO_DATE, ISO_DATE + ".SSS") if (np.abs(cuts) < 1e15).all() else ():
        if len(set(texts := format_dates(cuts, form))) == len(cuts):
            return texts
    return []


def packed(width: int, positions: list[int], points: list[Floats]) -> tuple[Bools, Ints, Floats]:
    """The fields of a ColumnPoints, from the points of some columns in rising position."""
    chosen, counts = np.zeros(width, bool), np.zeros(width, np.int64)
    chosen[positions], counts[positions] = True, [len(each) for each in points]
    return chosen, starts_of(counts), np.concatenate([np.zeros(0), *points])


def midpoints(values: Floats, below: Ints) -> Floats:
    """Halfway from each of those values to the next. Between adjacent doubles that could round up to the next."""
    low, high = values[below], values[below + 1]
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


def distinct_texts(values: list[float], decimals: int) -> list[str]:
    """Rounded to `decimals`. If that hides a difference, or that a lone value is not 0, significant digits decide."""
    texts = [short(value, decimals) for value in values]
    distinct = {"0" if text == "-0" else text for text in texts}
    if len(distinct) == len(values) and not (decimals >= USUAL_DECIMALS and distinct == {"0"} and values[0]):
        return texts
    for digits in range(6, 17, 3):
        rounded = [float(f"{value:.{digits}g}") for value in values]
        if len(set(rounded)) == len(values):
            return [plain(value) for value in rounded]
    return [plain(value) for value in values]
