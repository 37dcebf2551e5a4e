"""What Auto tries on a table. It follows from the table's size and the effort, and never from the clock."""

from dataclasses import replace
from typing import NamedTuple

from wekalike.classifiers.boosting.gradient_boosting import GradientBoosting
from wekalike.classifiers.boosting.log_scale import has_log_scale
from wekalike.classifiers.boosting.scores import Problem
from wekalike.core.numerics.arrays import SparseRows

# How much work each effort allows, relative to the usual.
EFFORTS = {"low": 1 / 4, "normal": 1.0, "high": 4.0}
_NARROW = 20  # columns, beyond which each tree gets only some
_LARGE_WORK = 1.2e7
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
    is_large = work > _LARGE_WORK
    fold_count, folds_used = (10, 1) if is_large else (8, 2) if work > _LARGE_WORK / 3 else (5, 5)
    if folds_used == fold_count:
        fold_count = folds_used = {"low": 3, "normal": 5, "high": 10}[effort]
    rate = {"low": 0.2, "normal": 0.1, "high": 0.04}[effort]
    leaves = 32 if rows < 20_000 else 64 if rows < 200_000 else 128
    smooth = GradientBoosting(
        leaves=leaves,
        learning_rate=rate,
        min_leaf=3 if rows < 20_000 else 10,
        column_share=round(min(1, max(0.3, (_NARROW / len(problem.data.attributes)) ** 0.5)), 1),
        random_thresholds=True,
        most_trees=round(100 / rate),
        inner_folds=fold_count if folds_used == fold_count else None,
        seed=seed,
    )
    sharp = replace(
        smooth,
        leaves=leaves * 3 // 4,
        min_leaf=5 if rows < 20_000 else 20,
        l2=3,
        random_thresholds=False,
        row_share=0.8,
        column_share=min(0.5, smooth.column_share),
    )
    uses_splines = rows <= _MOST_ROWS_FOR_SPLINES
    first = replace(smooth, from_splines=uses_splines)
    candidates = [Candidate("Splines and trees" if uses_splines else "Smooth trees", first, 0.4)]
    if effort != "low" and has_log_scale(problem) and problem.unit > problem.centre / 20:
        candidates.append(Candidate("The same on a log scale", replace(first, log_scale=True), 0.3))
    if effort != "low" and uses_splines and not is_large:
        candidates.append(Candidate("Smooth trees", smooth, 0.3))
    candidates.append(Candidate("Sharp trees", sharp, 0.2))
    return Plan(fold_count, folds_used, uses_splines, candidates)
