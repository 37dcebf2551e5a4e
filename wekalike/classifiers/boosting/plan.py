"""What Auto tries on a table. It follows from the table's size and the effort, and never from the clock."""

from dataclasses import replace
from typing import NamedTuple

from wekalike.classifiers.boosting.gradient_boosting import GradientBoosting
from wekalike.classifiers.boosting.log_scale import has_log_scale
from wekalike.classifiers.boosting.scores import Problem
from wekalike.core.numerics.arrays import SparseRows


class Effort(NamedTuple):
    folds: int
    learning_rate: float
    large_work: float  # cells in a round of boosting, from which only one fold is held out


EFFORTS = {"low": Effort(3, 0.2, 3e6), "normal": Effort(5, 0.1, 1.2e7), "high": Effort(10, 0.05, 5e7)}
_NARROW = 20  # columns, beyond which each tree gets only some
_MANY_CLASSES = 8
_MOST_ROWS_FOR_SPLINES = 150_000
_MOST_CELLS_FOR_SPLINES = 15_000_000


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
    (rows, width), cells, (folds, rate, large_work) = problem.data.cells.shape, problem.data.cells, EFFORTS[effort]
    filled = len(cells.values) / rows + width / 50 if isinstance(cells, SparseRows) else width
    work = rows * (filled + 10) * problem.score_count
    if problem.score_count > _MANY_CLASSES:  # a round has a tree for each class
        folds, rate = max(3, folds // 2), 2 * rate
    fold_count, folds_used = (10, 1) if work > large_work else (8, 2) if work > large_work / 3 else (folds, folds)
    leaves = 32 if rows < 20_000 else 64 if rows < 200_000 else 128
    smooth = GradientBoosting(
        leaves=leaves,
        learning_rate=rate,
        min_leaf=3 if rows < 20_000 else 10,
        column_share=round(min(1, max(0.3 if filled < width else 0.05, (_NARROW / width) ** 0.5)), 2),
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
    uses_splines = rows <= _MOST_ROWS_FOR_SPLINES and rows * filled <= _MOST_CELLS_FOR_SPLINES
    first = replace(smooth, from_splines=uses_splines)
    candidates = [Candidate("Splines and trees" if uses_splines else "Smooth trees", first, 0.4)]
    if effort != "low" and has_log_scale(problem) and problem.unit > problem.centre / 20:
        candidates.append(Candidate("The same on a log scale", replace(first, log_scale=True), 0.3))
    if effort != "low" and uses_splines and work <= large_work:
        candidates.append(Candidate("Smooth trees", smooth, 0.3))
    return Plan(fold_count, folds_used, uses_splines, [*candidates, Candidate("Sharp trees", sharp, 0.2)])
