"""Labels merged, or turned into an indicator or text. Numbers turned into zero or not."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SparseRows
from wekalike.core.numerics.cell_maps import map_cells
from wekalike.core.options.declarations import columns, flag, integer, text
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.evaluation.draws_loops import java_hash
from wekalike.filters.names import renamed
from wekalike.filters.ranges import find_labels
from wekalike.filters.traits import Densifying


def rows_by_label(data: Dataset, nominal: list[int]) -> Iterator[Ints]:
    """For each of those columns, how many rows have each label."""
    by_column = data.cells.T if isinstance(data.cells, SparseRows) else None
    for index in nominal:
        codes = data.column(index) if by_column is None else by_column[index : index + 1].values
        counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(data.attributes[index].labels))
        counts[:1] += len(data) - len(codes)
        yield counts


class Recoded(FittedFilter, tag="recoded"):
    """Some nominal columns, each with what it becomes and the new value of each label."""

    columns: Ints
    attributes: tuple[Attribute, ...]
    tables: tuple[Floats, ...]

    @staticmethod
    def of(changes: dict[int, tuple[Attribute, Floats]]) -> "Recoded":
        attributes, tables = tuple(new for new, _ in changes.values()), tuple(table for _, table in changes.values())
        return Recoded(np.array(list(changes), np.int64), attributes, tables)

    def check(self, header: Header) -> None:
        require(self.columns.shape == (len(self.attributes),) == (len(self.tables),), "the recoded columns differ")
        require_indices(self.columns, len(header.attributes), "a recoded column")
        for index, attribute, table in zip(self.columns.tolist(), self.attributes, self.tables, strict=True):
            require(header.attributes[index].is_nominal and not np.isinf(table).any(), "numbers are recoded")
            require_shape(table, (len(header.attributes[index].labels),), "the new labels")
            if not attribute.is_numeric:
                require_indices(table[~np.isnan(table)], len(attribute.labels), "a new label")

    def output(self, header: Header) -> Header:
        return renamed(header, dict(zip(self.columns.tolist(), self.attributes, strict=True)))

    def apply(self, data: Dataset) -> Dataset:
        header, pairs = self.output(data.header), zip(self.columns.tolist(), self.tables, strict=True)
        return data.with_columns({i: (header.attributes[i], recode(data.column(i), table)) for i, table in pairs})


class MakeIndicator(Filter):
    """Replace a nominal column by 1 for some labels and 0 for the others."""

    computes = False
    example = "wekalike filter MakeIndicator datasets/iris.arff -V Iris-setosa"

    column: str = columns("-C", "last", "The nominal column.")
    values: str = text("-V", "last", "The labels that become 1, by name or by number from 1.", metavar="LABELS")
    as_labels: bool = flag("-N", "Make the new column nominal, with labels that start with neg_ and pos_.")

    def train(self, data: Dataset) -> Recoded:
        index = data.header.find_column(self.column)
        old = data.attributes[index]
        if not old.is_nominal or len(old.labels) < 2:
            raise UsageError(
                f"MakeIndicator needs a column with two or more labels, and '{old.name}' is not one. Change -C."
            )
        chosen, table = find_labels(old, self.values), np.zeros(len(old.labels))
        table[chosen] = 1
        stem = old.labels[chosen[0]] if len(chosen) == 1 else self.values.replace(",", "_")
        new = Attribute(old.name, "nominal", (f"neg_{stem}", f"pos_{stem}")) if self.as_labels else Attribute(old.name)
        return Recoded.of({index: (new, table)})


class NominalToString(Filter):
    """Turn nominal columns into free text."""

    computes = False
    example = "wekalike filter NominalToString datasets/weather.nominal.arff -C outlook"

    chosen: str = columns("-C", "last", "The columns to convert. Only nominal ones change.", long="--columns")

    def train(self, data: Dataset) -> Recoded:
        found = {i: data.attributes[i] for i in data.header.find_columns(self.chosen) if data.attributes[i].is_nominal}
        return Recoded.of({i: (replace(a, kind="string"), np.arange(float(len(a.labels)))) for i, a in found.items()})


class MergeInfrequentNominalValues(Densifying):
    """Merge the rare labels of each nominal column into one.

    The merged label comes first, and the class is left alone.
    """

    computes = False
    example = "wekalike filter MergeInfrequentNominalValues datasets/labor.arff -N 8 -R first-last"

    least_rows: int = integer("-N", 2, "A label with fewer rows than this is rare.", low=0)
    chosen: str | None = columns("-R", None, "The columns to look at. None unless given.", long="--columns")
    invert: bool = flag("-V", "Look at all columns except those in -R.")
    short_names: bool = flag("-S", "Name the merged label by a number, not by all of its parts.")

    def train(self, data: Dataset) -> Recoded:
        header, changes = data.header, {}
        found = header.find_columns(self.chosen or "", invert=self.invert)
        nominal = [i for i in found if header.attributes[i].is_nominal and i != header.class_index]
        if not nominal:
            notice(f"{self.name} has no nominal column to look at. Name some with -R, such as -R first-last.")
        for index, counts in zip(nominal, rows_by_label(data, nominal), strict=True):
            if np.count_nonzero(rare := counts < self.least_rows) > 1:
                changes[index] = self._merged(header.attributes[index], rare), np.where(rare, 0.0, np.cumsum(~rare))
        return Recoded.of(changes)

    def _merged(self, old: Attribute, rare: Bools) -> Attribute:
        merged = "_or_".join(old.labels[i] for i in np.flatnonzero(rare).tolist())
        if self.short_names:
            merged = str(java_hash(merged))
        common = [old.labels[i] for i in np.flatnonzero(~rare).tolist()]
        while merged in common:
            merged += "_"
        return Attribute(f"{old.name}_merged_infrequent_values", "nominal", (merged, *common))


class NumericToBinary(Filter):
    """Replace each number by the label 0 if it is zero, and by 1 otherwise."""

    computes = False
    spares_class = True
    example = "wekalike filter NumericToBinary datasets/glass.arff -R Ba,Fe"

    include_class: bool = flag("-unset-class-temporarily", "Convert a numeric class too.")
    chosen: str = columns("-R", "first-last", "The columns to convert. Only numeric ones change.", long="--columns")
    invert: bool = flag("-V", "Convert all columns except those in -R.")

    def train(self, data: Dataset) -> "NonZero":
        header, chosen = data.header, np.zeros(len(data.attributes), bool)
        for index in header.find_columns(self.chosen, invert=self.invert):
            chosen[index] = header.attributes[index].is_numeric and (self.include_class or index != header.class_index)
        return NonZero(chosen)


class NonZero(FittedFilter, tag="non-zero"):
    chosen: Bools

    def check(self, header: Header) -> None:
        require_shape(self.chosen, (len(header.attributes),), "the converted columns")

    def output(self, header: Header) -> Header:
        names, chosen = header.names, np.flatnonzero(self.chosen).tolist()
        return renamed(header, {i: Attribute(f"{names[i]}_binarized", "nominal", ("0", "1")) for i in chosen})

    def apply(self, data: Dataset) -> Dataset:
        cells = map_cells(data.cells, lambda values, at: np.where(self.chosen[at], np.abs(np.sign(values)), values))
        return replace(data, header=self.output(data.header), cells=cells)
