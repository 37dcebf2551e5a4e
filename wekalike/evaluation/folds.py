"""Weka's ways of cutting rows into training and test sets. All work on row numbers."""

import math

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.folds_loops import gather_classes


def stratify(rows: Ints, classes: Floats, fold_count: int) -> Ints:
    """Reorder `rows` so that consecutive folds share out each class. `classes` is indexed by row number."""
    gathered = rows.copy()
    gather_classes(np.nan_to_num(classes[rows], nan=-1).astype(np.int64), gathered)
    return np.concatenate([gathered[start::fold_count] for start in range(fold_count)])


def cut_fold(rows: Ints, fold_count: int, fold: int) -> tuple[Ints, Ints]:
    """The rows outside one consecutive slice, and the slice. The first slices take the odd rows."""
    size, odd = divmod(len(rows), fold_count)
    start = fold * size + min(fold, odd)
    end = start + size + (fold < odd)
    return np.concatenate([rows[:start], rows[end:]]), rows[start:end]


class Folds:
    """The training and test rows of each fold. They are made on demand, so memory stays linear."""

    def __init__(self, rows: Ints, count: int, random: JavaRandom) -> None:
        self.rows = rows  # the test rows of all folds, in order
        self._states = []
        for fold in range(count):  # one generator runs on through the shuffle of every training set
            self._states.append(random.state)
            random.permutation(len(rows) - len(rows) // count - (fold < len(rows) % count))

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, fold: int) -> tuple[Ints, Ints]:
        random = JavaRandom(0)
        random.state = self._states[fold]
        training, test = cut_fold(self.rows, len(self), fold)
        return training[random.permutation(len(training))], test


def cross_validation_folds(data: Dataset, count: int, random: JavaRandom) -> Folds:
    """Shuffled folds, stratified when the data has a nominal class."""
    if count > len(data):
        advice = f"Use -x {len(data)} or fewer." if len(data) > 1 else "Give more rows."
        raise DataError(f"{count} folds need at least {count} rows, and there are {len(data)}. {advice}")
    rows = random.permutation(len(data))
    if data.header.class_index is not None and data.header.target.is_nominal:
        rows = stratify(rows, data.targets(), count)
    return Folds(rows, count, random)


def percentage_split(row_count: int, percentage: float, random: JavaRandom | None) -> tuple[Ints, Ints]:
    """Training and test rows. Without a generator they keep their order."""
    rows = random.permutation(row_count) if random else np.arange(row_count)
    cut = math.floor(row_count * percentage / 100 + 0.5)
    if not 0 < cut < row_count:
        raise DataError(
            f"A {percentage:g}% split of {row_count} rows leaves none for {'testing' if cut else 'training'}. "
            "Change -split-percentage."
        )
    return rows[:cut], rows[cut:]
