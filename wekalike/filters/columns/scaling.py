"""Numeric columns moved to a common range or spread."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.statistics import column_deviations, column_sums, numeric_inputs
from wekalike.core.numerics.arrays import Bools, Floats, SmallInts, divide_in_place
from wekalike.core.numerics.cell_maps import map_cells
from wekalike.core.options.declarations import flag, real
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_shape


class Scaler(Filter):
    spares_class = True
    include_class: bool = flag("-unset-class-temporarily", "Scale a numeric class too.")

    def chosen(self, header: Header) -> Bools:
        return numeric_inputs(replace(header, class_index=None) if self.include_class else header)


class Normalize(Scaler):
    """Scale each numeric column to the range 0 to 1.

    A constant column becomes 0. Later rows may fall outside the range.
    """

    example = "wekalike filter Normalize datasets/iris.arff -S 2 -T -1"
    sets_scale = True

    scale: float = real("-S", 1.0, "Width of the new range.")
    translation: float = real("-T", 0.0, "Lower end of the new range.")

    def train(self, data: Dataset) -> "Scaling":
        sums, chosen = column_sums(data), self.chosen(data.header)
        varies = chosen & (sums.low < sums.high)
        return Scaling(
            chosen,
            np.where(varies, sums.low, 0),
            np.where(varies, sums.high - sums.low, 1),
            np.where(chosen, varies * self.scale, 1),
            np.where(varies, self.translation, 0),
        )


class Standardize(Scaler):
    """Give each numeric column mean 0 and standard deviation 1.

    A constant column is only centred.
    """

    example = "wekalike filter Standardize datasets/iris.arff"
    sets_scale = True

    def train(self, data: Dataset) -> "Scaling":
        sums, chosen = column_sums(data), self.chosen(data.header)
        deviations = column_deviations(data, sums)
        spread = np.where(chosen & (deviations > 0), deviations, 1)
        return Scaling(chosen, np.where(chosen, sums.mean, 0), spread, np.ones(len(chosen)), np.zeros(len(chosen)))


class Center(Scaler):
    """Subtract its mean from each numeric column."""

    example = "wekalike filter Center datasets/iris.arff"
    sets_scale = True

    def train(self, data: Dataset) -> "Scaling":
        chosen, width = self.chosen(data.header), len(data.attributes)
        means = np.where(chosen, column_sums(data).mean, 0)
        return Scaling(chosen, means, np.ones(width), np.ones(width), np.zeros(width))


def without_dates(header: Header, chosen: Bools) -> Header:
    """A scaled date is just a number."""
    pairs = zip(header.attributes, chosen.tolist(), strict=True)
    return replace(header, attributes=tuple(Attribute(a.name) if c and a.kind == "date" else a for a, c in pairs))


class Scaling(FittedFilter, tag="scaling"):
    """(x - origin) / spread * factor + shift, which leaves the columns that are not chosen as they are."""

    chosen: Bools
    origin: Floats
    spread: Floats
    factor: Floats
    shift: Floats

    def check(self, header: Header) -> None:
        for array in (self.chosen, self.origin, self.spread, self.factor, self.shift):
            require_shape(array, (len(header.attributes),), "a column's scaling")
        moved = (self.origin != 0) | (self.spread != 1) | (self.factor != 1) | (self.shift != 0) | self.chosen
        require(all(header.attributes[i].is_numeric for i in np.flatnonzero(moved)), "labels are scaled")
        require(self.spread.all(), "a column's spread is 0")

    def output(self, header: Header) -> Header:
        return without_dates(header, self.chosen)

    def apply(self, data: Dataset) -> Dataset:
        return replace(data, header=self.output(data.header), cells=map_cells(data.cells, self._scale))

    def _scale(self, values: Floats, columns: SmallInts) -> Floats:
        scaled = values - self.origin[columns]
        divide_in_place(scaled, self.spread[columns])
        if (self.factor != 1).any() or self.shift.any():
            scaled *= self.factor[columns]
            scaled += self.shift[columns]
        return scaled
