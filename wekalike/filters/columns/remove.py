"""Columns left out, put in another order, or made the class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_sums
from wekalike.core.errors import UsageError
from wekalike.core.expressions.operations import Unfit, pattern_of
from wekalike.core.numerics.arrays import Ints
from wekalike.core.numerics.cell_maps import repeat_columns
from wekalike.core.options.declarations import choice, columns, flag, real, text
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices
from wekalike.filters.columns.relabel import rows_by_label
from wekalike.filters.ranges import columns_in_order
from wekalike.filters.traits import Deriving


class ColumnPicker(Filter):
    computes = False

    def keeping(self, kept: list[int]) -> "KeptColumns":
        if not kept:
            raise UsageError(f"{self.name} would leave no column. Check its options.")
        return KeptColumns(np.array(kept, np.int64))

    def keeping_class_and(self, header: Header, stays: Iterable[bool]) -> "KeptColumns":
        return self.keeping([i for i, each in enumerate(stays) if each or i == header.class_index])


class Remove(ColumnPicker):
    """Remove columns, or keep only some."""

    example = "wekalike filter Remove datasets/iris.arff -R sepallength,2"

    invert: bool = flag("-V", "Keep the columns in -R, in the order listed, and remove the rest.")
    chosen: str | None = columns("-R", None, "The columns to remove.", long="--columns")

    def train(self, data: Dataset) -> "KeptColumns":
        return self.keeping(data.header.find_columns(self.chosen or "", invert=not self.invert))


class RemoveType(ColumnPicker):
    """Remove the columns of one kind, or keep only them.

    The class and ids always stay.
    """

    example = "wekalike filter RemoveType datasets/labor.arff -T nominal -c last"

    invert: bool = flag("-V", "Keep the columns of that kind, and remove the rest.")
    kind: str = choice("-T", "string", "The kind to remove.", ["nominal", "numeric", "string", "date", "relational"])

    def train(self, data: Dataset) -> "KeptColumns":
        stays = (a.carried or (a.kind == self.kind) == self.invert for a in data.attributes)
        return self.keeping_class_and(data.header, stays)


class RemoveByName(ColumnPicker):
    """Remove the columns whose names match a regular expression, or keep only them.

    The class always stays.
    """

    example = 'wekalike filter RemoveByName datasets/labor.arff -E "wage.*"'

    pattern: str = text("-E", "^.*id$", "The regular expression. It must match the whole name, in the same case.")
    invert: bool = flag("-V", "Keep the columns that match, and remove the rest.")

    def check(self) -> None:
        try:
            pattern_of(self.pattern)
        except Unfit as problem:
            raise UsageError(f"-E: {problem}") from None

    def train(self, data: Dataset) -> "KeptColumns":
        matches = map(pattern_of(self.pattern).fullmatch, data.header.names)
        return self.keeping_class_and(data.header, (bool(match) == self.invert for match in matches))


class RemoveUseless(ColumnPicker):
    """Remove constant columns, and nominal ones in which nearly every row has its own label.

    The class and ids stay. So does a column that marks an item in a basket: one label, which some rows lack.
    """

    example = "wekalike filter RemoveUseless datasets/weather.numeric.arff -M 20 -c last"

    most_distinct: float = real("-M", 99.0, "Remove a column with more distinct labels than this per 100 rows.", low=0)

    def train(self, data: Dataset) -> "KeptColumns":
        sums = column_sums(data)
        stays = (sums.low < sums.high) | np.array([attribute.carried for attribute in data.attributes], bool)
        nominal = [index for index, attribute in enumerate(data.attributes) if attribute.is_nominal]
        for index, counts in zip(nominal, rows_by_label(data, nominal), strict=True):
            if len(counts) == 1:
                stays[index] = 0 < counts[0] < len(data)
            elif stays[index]:
                stays[index] = np.count_nonzero(counts) / counts.sum() * 100 <= int(self.most_distinct)
        return self.keeping_class_and(data.header, stays.tolist())


class Reorder(ColumnPicker):
    """Put the columns in another order.

    Columns that are not listed are removed. If one is listed twice, every name gains a number.
    """

    example = "wekalike filter Reorder datasets/iris.arff -R class,4-1"

    chosen: str = columns("-R", "first-last", "The new order. A range may run backwards.", long="--columns")

    def train(self, data: Dataset) -> FittedFilter:
        order, class_index = columns_in_order(data.header, self.chosen), data.header.class_index
        if class_index is not None and order.count(class_index) > 1:
            raise UsageError(f"The class '{data.header.target.name}' is listed twice. List it once.")
        return self.keeping(order) if len(set(order)) == len(order) else CopiedColumns(np.array(order, np.int64))


class KeptColumns(FittedFilter, tag="kept-columns"):
    kept: Ints

    def check(self, header: Header) -> None:
        require(self.kept.ndim == 1 and len(np.unique(self.kept)) == self.kept.size, "a column is kept twice")
        require_indices(self.kept, len(header.attributes), "a kept column")

    def output(self, header: Header) -> Header:
        return header.select(self.kept.tolist())

    def apply(self, data: Dataset) -> Dataset:
        return data.select(self.kept.tolist())


class CopiedColumns(FittedFilter, tag="copied-columns"):
    sources: Ints

    def check(self, header: Header) -> None:
        require(self.sources.ndim == 1 and (self.sources == header.class_index).sum() < 2, "the class is copied")
        require_indices(self.sources, len(header.attributes), "a copied column")

    def output(self, header: Header) -> Header:
        copied, attributes = header.select(self.sources.tolist()), []
        seen: Counter[str] = Counter()
        for attribute in copied.attributes:
            seen[attribute.name] += 1
            attributes.append(replace(attribute, name=f"{attribute.name}_{seen[attribute.name]}"))
        return replace(copied, attributes=tuple(attributes))

    def apply(self, data: Dataset) -> Dataset:
        rising = repeat_columns(data.cells, np.bincount(self.sources, minlength=len(data.attributes)))
        cells = rising.take(np.argsort(np.argsort(self.sources, kind="stable")), axis=1)
        return replace(data, header=self.output(data.header), cells=cells)


class ClassAssigner(Deriving):
    """Make a column the class, for the filters that follow in a MultiFilter.

    A file does not record its class, so alone this changes nothing.
    """

    computes = False
    example = 'wekalike filter MultiFilter datasets/cpu.arff -F "ClassAssigner -C last" -F Normalize'

    column: str = columns("-C", "last", "The class column, or 0 for none.")

    def train(self, data: Dataset) -> "ChosenClass":
        return ChosenClass(None if self.column == "0" else data.header.find_column(self.column))


class ChosenClass(FittedFilter, tag="chosen-class"):
    column: int | None

    def check(self, header: Header) -> None:
        require(self.column is None or 0 <= self.column < len(header.attributes), "the class is not a column")

    def output(self, header: Header) -> Header:
        return replace(header, class_index=self.column)

    def apply(self, data: Dataset) -> Dataset:
        return data.with_class(self.column)
