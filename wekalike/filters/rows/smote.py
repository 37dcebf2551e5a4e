"""SMOTE: new rows of a small class, made between its rows and their neighbours (Chawla and others, 2002)."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError, excerpt
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, real, text
from wekalike.core.schemes.contract import Accepts
from wekalike.filters.ranges import find_labels
from wekalike.filters.rows.row_filter import RowFilter, rows_by_class
from wekalike.filters.rows.sampling_loops import smote_draws
from wekalike.filters.rows.smote_neighbours import first_if_missing, nearest_rows


class SMOTE(RowFilter):
    """Add rows to a small class, each at a random point between one of its rows and a near neighbour.

    Distances are not scaled, so put Normalize first if the columns differ in size. Test a model with --filter SMOTE:
    a file that was enlarged as a whole gives a score that is far too good.
    """

    is_supervised = computes = True
    example = "wekalike filter SMOTE datasets/diabetes.arff -c last -P 50"

    label: str = text("-C", "0", "The class to enlarge, by name or number from 1. 0 is the smallest.", metavar="LABEL")
    neighbours: int = integer("-K", 5, "How many nearest neighbours to choose among.", low=1)
    percentage: float = real("-P", 100.0, "New rows, as a percentage of the rows of the class.", low=0, high=1e9)
    # Not named `seed`, which an outer scheme would replace.
    draw_seed: int = integer("-S", 1, "Seed of the draws.", long="--seed")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    @property
    def reuses_rows(self) -> bool:
        return self.percentage > 0

    def resampled(self, data: Dataset) -> Dataset:
        members, random = self._members(data), JavaRandom(self.draw_seed)
        size = (
            40 * len(members) * (len(data.attributes) * (1 + self.percentage / 100) + min(self.neighbours, len(data)))
        )
        require_memory(size, f"Adding {self.percentage:g}% to {len(members)} rows", "Lower -P or -K.")
        copies, fraction = divmod(self.percentage / 100, 1)
        counts = np.full(len(members), int(copies))
        if extra := int(fraction * len(members)):
            counts[random.permutation(len(members))[:extra]] += 1
        sources = np.repeat(np.arange(len(members)), counts)
        new = self._new_cells(data, data.take(members).matrix(), sources, random)
        # Taking the source rows first gives each new row whatever else its source carries, such as its group.
        enlarged = data.take(np.append(np.arange(len(data)), members[sources]))
        old = data.cells
        cells = SparseRows.stack([old, SparseRows.of(new)]) if isinstance(old, SparseRows) else np.vstack([old, new])
        return replace(enlarged, cells=cells, weights=np.append(data.weights, np.ones(len(new))))

    def _members(self, data: Dataset) -> Ints:
        target, classes = data.header.target, data.targets()
        if self.label == "0":
            members = min(rows_by_class(classes)[0], key=len, default=np.zeros(0, np.int64))
        elif len(labels := find_labels(target, self.label)) == 1:
            members = np.flatnonzero(classes == labels[0])
        else:
            raise UsageError("SMOTE enlarges one class at a time. Name one with -C.")
        if len(members) < 2:
            found = (
                f"'{excerpt(target.labels[int(classes[members[0]])])}' has only one"
                if len(members)
                else "there are none"
            )
            raise DataError(
                f"SMOTE needs at least two training rows of the class, but {found}. Name another class with -C."
            )
        return members

    def _new_cells(self, data: Dataset, rows: Floats, sources: Ints, random: JavaRandom) -> Floats:
        """Text is copied from the source row, and ids are left missing."""
        attributes, inputs = data.attributes, data.header.inputs
        nearest = nearest_rows(data, rows, min(self.neighbours, len(rows) - 1))
        numeric = [index for index in inputs if attributes[index].is_numeric]
        picks, shares = smote_draws(len(sources), nearest.shape[1], len(numeric), random)
        new, numbers = rows[sources], rows[:, numeric]
        new[:, numeric] = numbers[sources] + shares * (numbers[nearest[sources, picks]] - numbers[sources])
        voters = np.column_stack([np.arange(len(rows)), nearest])
        for index in inputs:
            if attributes[index].is_nominal and attributes[index].labels:
                new[:, index] = _commonest(first_if_missing(rows[:, index])[voters])[sources]
            elif attributes[index].kind == "date":
                new[:, index] = np.trunc(new[:, index])
            elif attributes[index].carried:
                new[:, index] = np.nan
        return new


def _commonest(votes: Ints) -> Ints:
    """The commonest value in each row, and the lowest of those that tie."""
    votes, places = np.sort(votes, axis=1), np.arange(votes.shape[1])
    run_starts = np.maximum.accumulate(np.where(np.diff(votes, prepend=-1) > 0, places, 0), axis=1)
    return votes[np.arange(len(votes)), (places - run_starts).argmax(axis=1)]
