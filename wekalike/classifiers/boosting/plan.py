"""What Auto tries on a table. It follows from the table's size and the effort, and never from the clock."""

from dataclasses import replace
from typing import NamedTuple

from wekalike.classifiers.boosting.gradient_boosting import GradientBoosting
from wekalike.classifiers.boosting.scores import Problem
from wekalike.core.numerics.arrays import SparseRows

# How much work each effort allows, relative to the usual.
EFFORTS = {"low": 1 / 16, "normal": 1.0, "high": 16.0}
_MOST_ROWS_FOR_SPLINES = 150_000


class Candidate(NamedTuple):
    name: str
    scheme: GradientBoosting
    share: float  # its usual weight


class Plan(NamedTuple):
    fold_count: int
    folds_used: int
    uses_splines: bool
    candidates: list[Candidate]


def plan_for(problem: Problem, effort: str, seed: int) -> Plan:
    rows, cells = len(problem), problem.data.cells
    columns = len(cells.values) / rows + cells.width / 50 if isinstance(cells, SparseRows) else cells.shape[1]
    work = rows * (columns + 10) * problem.score_count / EFFORTS[effort]  # of one round of boosting on one fold
    fold_count, folds_used = (8, 8) if work < 1e5 else (5, 5) if work < 4e6 else (8, 3) if work < 1.2e7 else (10, 1)
    if effort == "low" and rows > 1000:
        fold_count, folds_used = max(fold_count, 5), min(folds_used, 3)
    rate = {"low": 0.2, "normal": 0.1, "high": 0.04}[effort]
    leaves = 32 if rows < 20_000 else 64 if rows < 200_000 else 128
    smooth = GradientBoosting(
        leaves=leaves,
        learning_rate=rate,
        min_leaf=3 if rows < 20_000 else 10,
        random_thresholds=True,
        most_trees=round(100 / rate),
        inner_folds=fold_count if folds_used == fold_count else None,
        seed=seed,
    )
    sharp = replace(
        smooth,
        leaves=leaves // 4 if rows < 20_000 else leaves // 2,
        min_leaf=None,
        random_thresholds=False,
        row_share=0.7,
        column_share=0.5,
    )
    uses_splines = rows <= _MOST_ROWS_FOR_SPLINES
    candidates = [Candidate("Smooth trees", smooth, 0.3), Candidate("Sharp trees", sharp, 0.25)]
    if uses_splines:
        candidates.insert(0, Candidate("Splines and trees", replace(smooth, from_splines=True), 0.45))
        if effort == "low" or work >= 1.2e7:
            del candidates[1]
    return Plan(fold_count, folds_used, uses_splines, candidates)
