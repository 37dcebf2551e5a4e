"""Many classes from machines for two: training every pair, and counting votes."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from wekalike.classifiers.svm.machines import class_pairs
from wekalike.core.limits import require_memory
from wekalike.core.monitor import Step, progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.model import require, require_indices

Result = TypeVar("Result")

_BYTES_PER_MACHINE = 2000
_LEAST_ROWS_FOR_THREADS = 200


class _Share(Step):
    """One unit of a larger step."""

    def __init__(self, whole: Step) -> None:
        super().__init__(whole.label, 1)
        self._whole = whole

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        self._whole.advance(amount)


def rows_of_pairs(groups: Ints) -> list[Ints]:
    """For each pair of groups, the rows of the first and then those of the second."""
    sizes = np.bincount(groups)
    machine_count = len(sizes) * (len(sizes) - 1) // 2
    require_memory(
        _BYTES_PER_MACHINE * machine_count + 64 * len(groups) * len(sizes),
        f"A machine for each of {machine_count} pairs of classes",
        "Check -c, or use a scheme that suits many classes, such as NaiveBayes or IBk.",
    )
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    return [np.concatenate([members[first], members[second]]) for first, second in class_pairs(len(sizes)).tolist()]


def train_pairs(pair_rows: list[Ints], train: Callable[[int, Step], Result]) -> list[Result]:
    with progress("Training machines", len(pair_rows)) as step:

        def train_one(pair: int) -> Result:
            share = _Share(step)
            result = train(pair, share)
            share.advance(1 - share.done)
            return result

        # Threads would only queue for the interpreter on tiny problems.
        if max(map(len, pair_rows), default=0) < _LEAST_ROWS_FOR_THREADS:
            return [train_one(pair) for pair in range(len(pair_rows))]
        return parallel_map(train_one, range(len(pair_rows)))


def count_votes(first_wins: Bools, pairs: Ints, count: int) -> Floats:
    """The votes for each of `count` groups in each row."""
    slots = np.where(first_wins, pairs[:, 0], pairs[:, 1]) + count * np.arange(len(first_wins))[:, None]
    return np.bincount(slots.ravel(), minlength=count * len(slots)).reshape(-1, count).astype(np.float64)


def by_label(values: Floats, classes: Ints, label_count: int) -> Floats:
    """A column for each declared label, from a column for each class that had training rows."""
    spread = np.zeros((len(values), label_count))
    spread[:, classes] = values
    return spread


def check_classes(classes: Ints, label_count: int) -> int:
    """The number of machines that a loaded model's classes call for."""
    require(classes.ndim == 1 and 0 < len(classes) == len(set(classes.tolist())), "the classes are not distinct")
    require_indices(classes, label_count, "a class")
    return len(classes) * (len(classes) - 1) // 2
