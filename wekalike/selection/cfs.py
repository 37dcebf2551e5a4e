"""Hall's correlation-based merit of a subset of columns."""

from collections.abc import Callable

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.selection.contract import Evaluator, FittedEvaluator, candidates
from wekalike.selection.label_columns import LabelColumns
from wekalike.selection.pearson import PearsonColumns

_NEGLIGIBLE = 1e-6


class CfsSubsetEval(Evaluator):
    """Prefer subsets whose columns correlate with the class but not with each other.

    With a class of labels the measure is symmetrical uncertainty, and with a numeric one Pearson's correlation.
    """

    example = "wekalike select CfsSubsetEval datasets/glass.arff"
    title = "CFS Subset Evaluator"
    judges_subsets = True
    ignored = {**HOUSEKEEPING, "-P": 1, "-E": 1, "-Z": 0, "-D": 0}

    missing_apart: bool = flag(
        "-M", "Treat missing as a value of its own. Otherwise such rows are divided among the other values."
    )
    no_local: bool = flag(
        "-L",
        "After the search, do not add locally predictive columns: "
        "those that correlate more with the class than with any chosen column.",
    )

    def words(self) -> list[str]:
        return [*super().words(), "-P", "1", "-E", "1"]  # Weka prints its thread counts

    def fit(self, data: Dataset) -> FittedEvaluator:
        if data.header.target.is_numeric:
            return Correlations(PearsonColumns(data.labelled()).correlations_with, data, not self.no_local)
        columns = LabelColumns(data.labelled())

        def uncertainty_with(other: int) -> Floats:
            return columns.shared_with(other, missing_apart=self.missing_apart, shares_from_complete=False).uncertainty

        return Correlations(uncertainty_with, data, not self.no_local)

    def describe(self) -> list[str]:
        lines = ["Treating missing values as a separate value"] * self.missing_apart
        return lines + ["Including locally predictive attributes"] * (not self.no_local)


class Correlations(FittedEvaluator):
    """Merit = sum of r(column, class) / sqrt(size + 2 sum of r(column, column)).

    Each r is rounded to single precision, as in Weka, so the running sums are exact and ties stay ties.
    """

    def __init__(self, correlate: Callable[[int], Floats], data: Dataset, adds_local: bool) -> None:
        self._correlate, self._adds_local, self._candidates = correlate, adds_local, candidates(data.header)
        with_class = correlate(data.header.target_index)
        self.scores = np.where(with_class < _NEGLIGIBLE, 0, with_class).astype(np.float32).astype(np.float64)
        self._rows: dict[int, Floats] = {}
        self._members = np.zeros(len(with_class), bool)
        self._with_members = np.zeros(len(with_class))

    def neighbour_merits(self, members: Bools, wanted: Bools) -> tuple[float, Floats]:
        changed = np.flatnonzero(members != self._members).tolist()
        require_memory(4 * len(changed) * len(members), "Correlating every pair of columns", "Search forwards: -D 1.")
        with progress("Correlating columns", len(changed)) as step:
            for column in changed:
                self._with_members += self._row(column) if members[column] else -self._row(column)
                step.advance()
        self._members = members
        relevance, overlap = self.scores[members].sum(), members.sum() + self._with_members[members].sum()
        signs = np.where(members, -1, 1)
        merits = (relevance + signs * self.scores) / np.sqrt((overlap + signs * (1 + 2 * self._with_members)).clip(1))
        return float(relevance / np.sqrt(max(overlap, 1))), merits

    def completed(self, members: Bools) -> Bools:
        if not self._adds_local:
            return members
        members, strongest = members.copy(), np.zeros(len(members))
        for column in np.flatnonzero(members).tolist():
            np.maximum(strongest, self._row(column), out=strongest)
        others = np.flatnonzero(self._candidates & ~members)
        with progress("Adding locally predictive columns", len(others)) as step:
            for column in others[np.argsort(-self.scores[others], kind="stable")].tolist():
                if strongest[column] <= self.scores[column]:
                    members[column] = True
                    np.maximum(strongest, self._row(column), out=strongest)
                step.advance()
        return members

    def _row(self, column: int) -> Floats:
        """A column that goes with nothing, such as a constant, counts as redundant with everything."""
        if column not in self._rows:
            row = self._correlate(column)
            row[row < _NEGLIGIBLE] = 1
            row[column] = 0
            self._rows[column] = row.astype(np.float32)
        return self._rows[column]
