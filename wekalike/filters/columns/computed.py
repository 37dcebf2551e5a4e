"""Columns that an expression computes."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.statistics import column_deviations, column_sums
from wekalike.core.expressions.formula import Formula
from wekalike.core.expressions.syntax import parse
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats, SmallInts
from wekalike.core.numerics.cell_maps import map_cells
from wekalike.core.options.declarations import columns, flag, text
from wekalike.core.schemes.model import FittedFilter, require, require_shape
from wekalike.filters.columns.appending import AddedColumns, require_free_name
from wekalike.filters.columns.scaling import Scaler, without_dates
from wekalike.filters.traits import Deriving

_STATISTICS = ("MIN", "MAX", "MEAN", "SD", "COUNT", "SUM", "SUMSQUARED")


class AddExpression(Deriving):
    """Add a numeric column that is computed from the others.

    The result is missing where the expression reads a missing value.
    """

    example = 'wekalike filter AddExpression datasets/iris.arff -E "petallength * petalwidth" -N area'
    ignored = {**Deriving.ignored, "-D": 0}

    expression: str = text("-E", "a1^2", "The expression. Columns go by name, or as a1, a2 and so on.")
    column_name: str = text("-N", "expression", "The column's name. The expression unless given.", long="--name")

    def check(self) -> None:
        parse(self.expression)

    def train(self, data: Dataset) -> "ComputedColumn":
        name = self.expression if self.column_name in ("expression", "") else self.column_name
        require_free_name(data.header, name)
        formula = Formula(self.expression, data.header)
        formula.require_number()
        return ComputedColumn(name, formula.with_names())


class ComputedColumn(AddedColumns, tag="computed-column"):
    name: str
    expression: str

    def check(self, header: Header) -> None:
        Formula(self.expression, header).require_number()

    def added(self, header: Header) -> list[Attribute]:
        return [Attribute(self.name)]

    def values(self, data: Dataset) -> Floats:
        return Formula(self.expression, data.header).numbers(data)


class MathExpression(Scaler, Deriving):
    """Replace each number by an expression of it.

    A is the value. MIN, MAX, MEAN, SD, COUNT, SUM and SUMSQUARED describe its column in the training rows. A result
    that is not a finite number becomes missing.
    """

    example = 'wekalike filter MathExpression datasets/cpu.arff -E "log(A)" -V -R MMIN,MMAX'

    expression: str = text("-E", "(A-MIN)/(MAX-MIN)", "The expression, in which A is the value.")
    invert: bool = flag("-V", "Change only the columns of -R.")
    spared: str | None = columns("-R", None, "The columns to leave alone.", long="--columns")

    def check(self) -> None:
        parse(self.expression)

    def train(self, data: Dataset) -> "ComputedCells":
        chosen = self.chosen(data.header)
        chosen[data.header.find_columns(self.spared or "", invert=self.invert)] = False
        statistics = np.zeros((len(_STATISTICS), len(chosen)))
        if any(step.word in _STATISTICS for step in parse(self.expression)):
            sums = column_sums(data)
            squares = column_sums(replace(data, cells=map_cells(data.cells, lambda values, _: values**2))).total
            deviations = column_deviations(data, sums)
            statistics[:] = sums.low, sums.high, sums.mean, deviations, sums.weight, sums.total, squares
        formula = _cell_formula(self.expression, data.header)
        formula.require_number()
        return ComputedCells(formula.with_names(), chosen, statistics)


def _cell_formula(expression: str, header: Header) -> Formula:
    return Formula(expression, header, ("A", *_STATISTICS))


class ComputedCells(FittedFilter, tag="computed-cells"):
    expression: str
    chosen: Bools
    statistics: Floats  # a row for each of _STATISTICS

    def check(self, header: Header) -> None:
        require_shape(self.chosen, (len(header.attributes),), "the computed columns")
        require_shape(self.statistics, (len(_STATISTICS), len(header.attributes)), "the columns' statistics")
        require(all(header.attributes[i].is_numeric for i in np.flatnonzero(self.chosen)), "labels are computed")
        _cell_formula(self.expression, header).require_number()

    def output(self, header: Header) -> Header:
        return without_dates(header, self.chosen)

    def apply(self, data: Dataset) -> Dataset:
        formula = _cell_formula(self.expression, data.header)

        def change(values: Floats, at: SmallInts) -> Floats:
            changed = np.flatnonzero(self.chosen[at])
            old = values if len(changed) == len(at) else values.take(changed, axis=1)
            variables = dict(zip(_STATISTICS, self.statistics[:, at[changed]], strict=True), A=old)
            new = formula.numbers(data, variables)
            new = np.where(np.isfinite(new) & ~np.isnan(old), new, np.nan)
            if old is values:
                return new
            result = values.copy()
            result[:, changed] = new
            return result

        cells = map_cells(data.matrix() if formula.columns else data.cells, change)
        result = replace(data, header=self.output(data.header), cells=cells)
        if np.count_nonzero(np.isnan(result.stored_values())) > np.count_nonzero(np.isnan(data.stored_values())):
            notice(f'"{self.expression}" is infinite or undefined for some values, so those become missing.')
        return result
