"""What the models that are fitted on the same inner folds can share."""

from __future__ import annotations

from copy import copy

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveModel, AdditiveSplines
from wekalike.classifiers.boosting.binning import Binner
from wekalike.classifiers.boosting.scores import Fold, Problem
from wekalike.core.numerics.arrays import Floats


class Workbench:
    def __init__(self, problem: Problem, folds: list[Fold], bins: int, seed: int) -> None:
        self.problem, self.folds, binner = problem, folds, Binner(problem, bins, seed)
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
