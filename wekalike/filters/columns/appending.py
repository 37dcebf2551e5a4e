"""What the filters that add columns share, and the two that add an empty or a counting one."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from wekalike.core.data import ISO_DATE, Attribute, Dataset, Header, Kind
from wekalike.core.errors import UsageError, excerpt
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.numerics.cell_maps import side_by_side
from wekalike.core.options.declarations import choice, real, text
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require
from wekalike.filters.names import distinct_names
from wekalike.filters.traits import BatchFilter
from wekalike.formats.text.dates import format_dates

_PLACE = "Where the column goes: first, last, a number, or the name of the column that it goes before."


class AddedColumns(FittedFilter):
    """New columns beside the old ones, which keep their values."""

    @abstractmethod
    def added(self, header: Header) -> list[Attribute]: ...

    @abstractmethod
    def values(self, data: Dataset) -> Floats:
        """A matrix with a column for each added one."""

    def position(self, header: Header) -> int:
        return len(header.attributes)

    def output(self, header: Header) -> Header:
        old = header.select(range(len(header.attributes)))
        attributes = distinct_names([*old.attributes, *self.added(header)], range(len(old.attributes)))
        return replace(old, attributes=attributes).select(self._order(header, len(attributes)))

    def apply(self, data: Dataset) -> Dataset:
        return self.extended(data, self.values(data))

    def extended(self, data: Dataset, values: Floats) -> Dataset:
        header, old, at = self.output(data.header), data.cells, self.position(data.header)
        if not isinstance(old, SparseRows):
            return replace(data, header=header, cells=np.hstack([old[:, :at], values, old[:, at:]]))
        cells = side_by_side(old, SparseRows.of(values))
        if at < old.width:
            cells = cells.select(np.array(self._order(data.header, cells.width), np.int64))
        return replace(data, header=header, cells=cells)

    def _order(self, header: Header, width: int) -> list[int]:
        at, old = self.position(header), len(header.attributes)
        return [*range(at), *range(old, width), *range(at, old)]


def require_free_name(header: Header, name: str) -> None:
    if name in header.names:
        raise UsageError(f"There is already a column '{excerpt(name)}'. Give the new one another name with -N.")


def _find_place(header: Header, place: str) -> int:
    count = len(header.attributes)
    return count if place in ("last", str(count + 1)) else 0 if place == "first" else header.find_column(place)


class Add(Filter):
    """Add a column in which every value is missing.

    This gives a file of new rows the class column that it lacks.
    """

    computes = False
    example = "wekalike filter Add datasets/iris.arff -T NOM -N grade -L low,high"

    kind: Kind | None = choice(
        "-T",
        None,
        "The kind of column. Numeric unless given, or unless -L or -F implies another.",
        {"numeric": "NUM", "nominal": "NOM", "string": "STR", "date": "DAT"},
    )
    column_name: str = text("-N", "unnamed", "The column's name.", accept=bool, allowed="a name", long="--name")
    label_list: str | None = text("-L", None, "The labels of a nominal column, with commas between them.")
    pattern: str | None = text("-F", None, "How a date column is written, such as yyyy-MM-dd.", metavar="PATTERN")
    place: str = text("-C", "last", _PLACE, metavar="PLACE")
    column_weight: float = real("-W", 1.0, "Must be 1, because wekalike has no column weights.", low=1, high=1)

    def check(self) -> None:
        if (self.label_list and self._kind != "nominal") or (self.pattern and self._kind != "date"):
            raise UsageError("-L needs -T NOM, and -F needs -T DAT. Change -T, or remove the option that does not fit.")

    @property
    def _kind(self) -> Kind:
        return self.kind or ("nominal" if self.label_list else "date" if self.pattern else "numeric")

    def train(self, data: Dataset) -> "EmptyColumn":
        require_free_name(data.header, self.column_name)
        format_dates(np.zeros(1), self.pattern or ISO_DATE)  # refuses a bad pattern before anything is written
        labels = dict.fromkeys(filter(None, map(str.strip, (self.label_list or "").split(","))))
        attribute = Attribute(self.column_name, self._kind, tuple(labels), self.pattern or ISO_DATE)
        return EmptyColumn(attribute, _find_place(data.header, self.place))


class EmptyColumn(AddedColumns, tag="empty-column"):
    attribute: Attribute
    place: int

    def check(self, header: Header) -> None:
        require(0 <= self.place <= len(header.attributes), "a new column has no place")

    def added(self, header: Header) -> list[Attribute]:
        return [self.attribute]

    def position(self, header: Header) -> int:
        return self.place

    def values(self, data: Dataset) -> Floats:
        return np.full((len(data), 1), np.nan)


class AddID(Filter):
    """Add a column that numbers the rows from 1.

    In batch mode, the second file continues the count. Rows that a model scores get no number.
    """

    computes = False
    example = "wekalike filter AddID datasets/iris.arff -N flower"

    place: str = text("-C", "first", _PLACE, metavar="PLACE")
    column_name: str = text("-N", "ID", "The column's name.", accept=bool, allowed="a name", long="--name")

    def train(self, data: Dataset) -> "RowNumbers":
        require_free_name(data.header, self.column_name)
        return RowNumbers(Attribute(self.column_name), _find_place(data.header, self.place), len(data))


class RowNumbers(EmptyColumn, BatchFilter, tag="row-numbers"):
    count: int  # of the rows that it was fitted on

    def apply_to_training(self, data: Dataset) -> Dataset:
        return self.extended(data, 1 + np.arange(len(data), dtype=np.float64)[:, None])

    def apply_to_batch(self, data: Dataset) -> Dataset:
        return self.extended(data, 1 + self.count + np.arange(len(data), dtype=np.float64)[:, None])
