"""What the models that are fitted on the same inner folds can share."""

from __future__ import annotations

from copy import copy

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveModel, AdditiveSplines
from wekalike.classifiers.boosting.binning import MOST_BINS, Binner
from wekalike.classifiers.boosting.scores import Fold, Problem
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats

_ROWS_PER_BIN = 8
_FEWEST_BINS = 48


class Workbench:
    def __init__(self, problem: Problem, folds: list[Fold], bins: int | None, seed: int) -> None:
        require_memory(32 * len(folds) * len(problem) * problem.score_count, f"Boosting on {len(problem)} rows")
        binner = Binner(problem, bins or min(max(len(problem) // _ROWS_PER_BIN, _FEWEST_BINS), MOST_BINS), seed)
        self.problem, self.folds = problem, folds
        self.tables = [binner.table(fold.training) for fold in folds]
        self.held_out = np.concatenate([fold.held_out for fold in folds])
        self._splines: tuple[AdditiveModel, list[Floats]] | None = None

    def splines(self) -> tuple[AdditiveModel, list[Floats]]:
        """The additive model, and each fold's scores for all rows."""
        self._splines = self._splines or AdditiveSplines().on_folds(self.problem, self.folds)
        return self._splines

    def with_problem(self, problem: Problem) -> Workbench:
        """For the same rows with other targets."""
        other = copy(self)
        other.problem, other._splines = problem, None
        return other
