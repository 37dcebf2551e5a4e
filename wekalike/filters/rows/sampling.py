"""Filters that shuffle, cut or sample the rows."""

import math

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.limits import require_memory
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import Options, flag, integer, real
from wekalike.core.schemes.contract import Accepts
from wekalike.filters.rows.row_filter import RowPicker, rows_by_class
from wekalike.filters.rows.sampling_loops import reservoir, retire_draws


class Randomize(RowPicker):
    """Shuffle the rows."""

    example = "wekalike filter Randomize datasets/iris.arff -S 9"
    ignores_weights = False

    seed: int = integer("-S", 42, "Seed of the shuffle.")

    def rows(self, data: Dataset) -> Ints:
        return JavaRandom(self.seed).permutation(len(data))


class RemovePercentage(RowPicker):
    """Remove the first rows, or keep only them.

    To split a file at random, shuffle it first with Randomize.
    """

    example = "wekalike filter RemovePercentage datasets/iris.arff -P 30"

    percentage: float = real("-P", 50.0, "The percentage of the rows to remove.", low=0, high=100)
    invert: bool = flag("-V", "Keep those rows and remove the rest.")

    def rows(self, data: Dataset) -> Ints:
        cut = math.floor(len(data) * self.percentage / 100 + 0.5)
        return np.arange(cut) if self.invert else np.arange(cut, len(data))


class Resample(RowPicker):
    """Draw a random sample of the rows.

    Rows keep their weights, which do not affect the draws.
    """

    example = "wekalike filter Resample datasets/iris.arff -Z 20 -no-replacement"

    seed: int = integer("-S", 1, "Seed of the draws.")
    percentage: float = real("-Z", 100.0, "The size of the sample, as a percentage of the rows.", low=0, high=1e9)
    no_replacement: bool = flag("-no-replacement", "Draw no row twice.")
    invert: bool = flag("-V", "With -no-replacement, give the rows that were not drawn.")

    def check(self) -> None:
        if self.invert and not self.no_replacement:
            raise UsageError("-V works only when rows are drawn without replacement. Add -no-replacement.")

    @property
    def reuses_rows(self) -> bool:
        return not self.no_replacement

    def rows(self, data: Dataset) -> Ints:
        if self.no_replacement and self.percentage > 100:
            raise UsageError("With -Z above 100, some rows must be drawn twice. Lower it, or remove -no-replacement.")
        self.require_room(data)
        return self.draw(len(data), int(len(data) * self.percentage / 100), JavaRandom(self.seed))

    def require_room(self, data: Dataset) -> None:
        size = (data.stored_values().nbytes + 24 * len(data)) * self.percentage / 100
        require_memory(size, f"A sample of {self.percentage:g}% of the rows", "Lower -Z.")

    def draw(self, available: int, count: int, random: JavaRandom) -> Ints:
        if not self.no_replacement:
            return random.many_below(available, count)
        order = retire_draws(available, count, random)
        return order[: available - count] if self.invert else order[available - count :]


class ReservoirSample(RowPicker):
    """Draw a random sample of a fixed number of rows, with no row twice."""

    example = "wekalike filter ReservoirSample datasets/iris.arff -Z 20"

    seed: int = integer("-S", 1, "Seed of the draws.")
    size: int = integer("-Z", 100, "The number of rows to draw.", low=0)

    def rows(self, data: Dataset) -> Ints:
        return reservoir(len(data), self.size, JavaRandom(self.seed))


class _ClassBias(Options):
    """A base of its own puts this before the other options, where Weka prints it."""

    bias: float = real("-B", 0.0, "0 keeps the shares of the classes, and 1 makes them equal.", low=0, high=1)


class SupervisedResample(Resample, _ClassBias):
    """Draw a random sample that keeps the shares of the classes, or evens them out.

    The sample is grouped by class. Rows without a class are never drawn.
    """

    is_supervised = True
    example = "wekalike filter supervised.Resample datasets/glass.arff -c last -B 1"

    percentage: float = real("-Z", 100.0, "The size, as a percentage of the rows with a class.", low=0, high=1e9)

    @property
    def name(self) -> str:
        return "supervised.Resample"

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def rows(self, data: Dataset) -> Ints:
        self.require_room(data)
        groups, unlabelled = rows_by_class(data.targets())
        random, drawn = JavaRandom(self.seed), [np.zeros(0, np.int64)]
        for group in groups:
            share = (1 - self.bias) * len(group) + self.bias * (len(data) - len(unlabelled)) / len(groups)
            count = int(self.percentage / 100 * share)
            if self.no_replacement and count > len(group):
                count = len(group)
                notice("A class has fewer rows than its share of the sample, so all of its rows are taken.")
            drawn.append(group[self.draw(len(group), count, random)])
        if len(unlabelled) and not self.invert:
            notice("Rows without a class are left out of the sample.")
        return np.concatenate([*drawn, unlabelled] if self.invert else drawn)
