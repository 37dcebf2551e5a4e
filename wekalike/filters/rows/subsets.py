"""Filters that pick rows by their values or their places."""

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError, UsageError
from wekalike.core.expressions.formula import Formula
from wekalike.core.expressions.syntax import parse
from wekalike.core.numerics.arrays import Bools, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.row_keys import row_keys
from wekalike.core.options.declarations import columns, flag, integer, real, text
from wekalike.core.schemes.model import FittedFilter
from wekalike.evaluation.folds import cut_fold, stratify
from wekalike.filters.chain import Chain
from wekalike.filters.columns.relabel import Recoded
from wekalike.filters.ranges import find_labels, find_rows, is_row_range
from wekalike.filters.rows.row_filter import RowPicker, TrainingRows

_ALL = "first-last"


class RemoveWithValues(RowPicker):
    """Remove the rows in which a column is below a number, or has one of some labels.

    Rows that lack the value stay, unless -M is given.
    """

    example = "wekalike filter RemoveWithValues datasets/iris.arff -C class -L Iris-setosa -H"
    ignores_weights = False

    below: float = real("-S", 0.0, "In a numeric column, remove values below this.")
    column: str = columns("-C", "last", "The numeric or nominal column to test.")
    values: str = text("-L", _ALL, "In a nominal column, the labels to remove, by name or number.", metavar="LABELS")
    invert: bool = flag("-V", "Keep those rows, and remove the others that have a value.")
    remove_missing: bool = flag("-M", "Also remove the rows that lack the value.")
    trim_labels: bool = flag("-H", "Drop the removed labels from the column's list.")
    first_file_only: bool = flag("-F", "In batch mode, leave the rows of the second file alone.")

    @property
    def filters_second_file(self) -> bool:
        return not self.first_file_only

    def train(self, data: Dataset) -> FittedFilter:
        index = data.header.find_column(self.column)
        old = data.attributes[index]
        if old.is_string:
            raise UsageError(f"'{old.name}' is free text. Name another column with -C, or use SubsetByExpression.")
        if self.below != 0 and old.is_nominal:
            raise UsageError(f"-S is for numbers, and '{old.name}' holds labels. Name those with -L, or change -C.")
        if self.values != _ALL and old.is_numeric:
            raise UsageError(f"-L is for labels, and '{old.name}' holds numbers. Use -S, or read it with --nominal.")
        if not (self.trim_labels and old.is_nominal):
            return TrainingRows(self)
        kept, table = self._kept_labels(old), np.full(len(old.labels), np.nan)
        table[kept] = np.arange(len(kept))
        new = Attribute(old.name, "nominal", tuple(old.labels[label] for label in kept))
        return Chain((TrainingRows(self), Recoded.of({index: (new, table)})))

    def rows(self, data: Dataset) -> Bools:
        index = data.header.find_column(self.column)
        values, attribute = data.column(index), data.attributes[index]
        if attribute.is_nominal:
            stays = np.isin(values, self._kept_labels(attribute))
        else:
            stays = (values < self.below) == self.invert
        return np.where(np.isnan(values), not self.remove_missing, stays)

    def _kept_labels(self, attribute: Attribute) -> list[int]:
        listed = find_labels(attribute, self.values)
        return listed if self.invert else sorted(set(range(len(attribute.labels))).difference(listed))


class SubsetByExpression(RowPicker):
    """Keep the rows for which a condition holds.

    A comparison with a missing number is false.
    """

    example = "wekalike filter SubsetByExpression datasets/iris.arff -E \"a1 > 6 and class is 'Iris-versicolor'\""
    ignores_weights = False

    expression: str = text("-E", "true", "The condition. Columns go by name, or as ATT1, ATT2 and so on.")
    both_files: bool = flag("-F", "In batch mode, also filter the rows of the second file.")

    @property
    def filters_second_file(self) -> bool:
        return self.both_files

    def check(self) -> None:
        parse(self.expression)

    def rows(self, data: Dataset) -> Bools:
        formula = Formula(self.expression, data.header)
        formula.require_condition()
        return formula.holds(data)


class RemoveRange(RowPicker):
    """Remove rows by their numbers, or keep only them."""

    example = "wekalike filter RemoveRange datasets/iris.arff -R 1-10,last"
    ignores_weights = False

    invert: bool = flag("-V", "Keep those rows, and remove the rest.")
    chosen: str = text(
        "-R",
        _ALL,
        "The rows to remove, counted from 1.",
        metavar="ROWS",
        allowed="row numbers from 1, as in 3,10-20,last",
        accept=is_row_range,
        long="--rows",
    )

    def rows(self, data: Dataset) -> Bools:
        return find_rows(self.chosen, len(data)) == self.invert


class RemoveDuplicates(RowPicker):
    """Keep only the first of rows that are equal in every column.

    Two missing values count as equal. Weights are neither compared nor added up.
    """

    example = "wekalike filter RemoveDuplicates datasets/vote.arff"
    ignores_weights = False

    def rows(self, data: Dataset) -> Ints:
        keys = row_keys(data.cells)
        firsts = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
        return np.sort(np.fromiter(firsts.values(), np.int64, len(firsts)))


class RemoveFolds(RowPicker):
    """Keep one fold of a cross-validation, or with -V all the other rows."""

    example = "wekalike filter RemoveFolds datasets/iris.arff -N 5 -F 2 -S 1"

    # Not named `seed`, which an outer scheme would replace.
    shuffle_seed: int = integer("-S", 0, "Shuffle the rows first, with this seed. 0 keeps their order.", long="--seed")
    invert: bool = flag("-V", "Keep the rows outside the fold, which are its training rows.")
    folds: int = integer("-N", 10, "The number of folds.", low=2)
    fold: int = integer("-F", 1, "The fold to keep, from 1.", low=1)

    def check(self) -> None:
        if self.fold > self.folds:
            raise UsageError(f"There is no fold {self.fold} among {self.folds}. Lower -F, or raise -N.")

    def rows(self, data: Dataset) -> Ints:
        if self.folds > len(data):
            raise DataError(f"{self.folds} folds need at least as many rows, and there are {len(data)}. Lower -N.")
        others, inside = cut_fold(self.order(data), self.folds, self.fold - 1)
        return others if self.invert else inside

    def order(self, data: Dataset) -> Ints:
        return JavaRandom(self.shuffle_seed).permutation(len(data)) if self.shuffle_seed > 0 else np.arange(len(data))


class StratifiedRemoveFolds(RemoveFolds):
    """Keep one fold of a cross-validation in which each fold has the same shares of the classes.

    With -V, keep all the other rows. A numeric class is not stratified.
    """

    is_supervised = True
    example = "wekalike filter StratifiedRemoveFolds datasets/iris.arff -c last -N 5 -S 1"

    def order(self, data: Dataset) -> Ints:
        rows = super().order(data)
        return stratify(rows, data.targets(), self.folds) if data.header.target.is_nominal else rows
