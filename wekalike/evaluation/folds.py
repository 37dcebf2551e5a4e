"""Weka's ways of cutting rows into training and test sets, unless the rows have groups. All work on row numbers."""

import math

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints, starts_of
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.folds_loops import gather_classes
from wekalike.evaluation.groups import deal_groups, group_count, leading_groups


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

    def __init__(self, rows: Ints, count: int, random: JavaRandom, sizes: Ints | None = None) -> None:
        """Without `sizes` the folds are as equal as can be."""
        self.rows = rows  # the test rows of all folds, in order
        sizes = len(rows) // count + (np.arange(count) < len(rows) % count) if sizes is None else sizes
        self._starts, self._states = starts_of(sizes), []
        for size in sizes.tolist():  # one generator runs on through the shuffle of every training set
            self._states.append(random.state)
            random.permutation(len(rows) - size)

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, fold: int) -> tuple[Ints, Ints]:
        random = JavaRandom(0)
        random.state = self._states[fold]
        start, end = self._starts[fold : fold + 2]
        training = np.concatenate([self.rows[:start], self.rows[end:]])
        return training[random.permutation(len(training))], self.rows[start:end]


def cross_validation_folds(data: Dataset, count: int, random: JavaRandom) -> Folds:
    """Shuffled folds, stratified when the data has a nominal class.

    Groups stay whole, so there are fewer folds than `count` when there are fewer groups. A lone group is cut by rows.
    """
    if count > len(data):
        advice = f"Use -x {len(data)} or fewer." if len(data) > 1 else "Give more rows."
        raise DataError(f"{count} folds need at least {count} rows, and there are {len(data)}. {advice}")
    rows = random.permutation(len(data))
    classes = data.targets() if data.header.class_index is not None and data.header.target.is_nominal else None
    if data.groups is None or (groups := group_count(data.groups)) < 2:
        return Folds(rows if classes is None else stratify(rows, classes, count), count, random)
    count = min(count, groups)
    folds = deal_groups(data.groups, classes, count, random)
    return Folds(rows[np.argsort(folds[rows], kind="stable")], count, random, np.bincount(folds))


def require_groups(data: Dataset, fold_count: int) -> None:
    """For a number of folds that the user has asked for. A fold for each row is taken to mean one for each group."""
    if data.groups is not None and (groups := group_count(data.groups)) < fold_count != len(data):
        raise DataError(f"{fold_count} folds need as many groups, and there are {groups}. Use -x {groups} or fewer.")


def percentage_split(
    row_count: int, percentage: float, random: JavaRandom | None, groups: Ints | None = None
) -> tuple[Ints, Ints]:
    """Training and test rows. Without a generator they keep their order. A Dataset's `groups` stay whole."""
    rows = random.permutation(row_count) if random else np.arange(row_count)
    if groups is not None and group_count(groups) > 1:
        trains = leading_groups(groups, percentage / 100, random)[rows]
        return rows[trains], rows[~trains]
    cut = math.floor(row_count * percentage / 100 + 0.5)
    if not 0 < cut < row_count:
        raise DataError(
            f"A {percentage:g}% split of {row_count} rows leaves none for {'testing' if cut else 'training'}. "
            "Change -split-percentage."
        )
    return rows[:cut], rows[cut:]
