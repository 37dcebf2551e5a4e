"""What SimpleLogistic and LMT share: boosting lines on some rows, choosing the number of rounds, and the text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from wekalike.classifiers.linear.additive_loops import LineBooster
from wekalike.classifiers.linear.model import decimals_for
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.folds import cross_validation_folds, cut_fold, stratify

FOLD_COUNT = 5
_WORK_IN_A_CALL = 1e8

Criterion = Literal["error rate", "absolute error", "training error", "aic"]


class RoundSearch(NamedTuple):
    criterion: Criterion  # the first two are cross-validated
    limit: int
    patience: int


class Boosting:
    """`inputs` are the rows of `data` as numbers, with none missing. Scores have a row for each class."""

    def __init__(self, data: Dataset, inputs: Dataset, trim: float) -> None:
        self._data, self._table, self._trim = data, RankedTable(inputs), trim

    def zero_scores(self, count: int) -> Floats:
        return np.zeros((self._table.class_count, count))

    def start(self, rows: Ints, fitted: int, scores: Floats) -> LineBooster:
        """A booster that learns from the first `fitted` of the rows, and only scores the others."""
        return LineBooster(self._table.columns, rows, fitted, self._data.weights[rows], scores, self._trim)

    def folds(self, rows: Ints) -> list[tuple[Ints, Ints]]:
        """Places among `rows`, to learn from and to hold out. As in Weka, rows without groups are not shuffled."""
        if self._data.groups is not None:
            folds = cross_validation_folds(self._data.take(rows), FOLD_COUNT, JavaRandom(1))
            return [folds[fold] for fold in range(len(folds))]
        places = stratify(np.arange(len(rows)), self._table.targets[rows], FOLD_COUNT)
        return [cut_fold(places, FOLD_COUNT, fold) for fold in range(FOLD_COUNT)]

    def choose_rounds(
        self, rows: Ints, scores: Floats, search: RoundSearch, report: Callable[[], None] = stop_if_abandoned
    ) -> int:
        """The number of rounds to add to `scores`. `report` is called after each round that is tried."""
        is_aic = search.criterion == "aic"
        if is_aic or search.criterion == "training error" or len(rows) < FOLD_COUNT:
            booster = self.start(rows, len(rows), scores)
            figures = [np.inf if is_aic else booster.errors(False)]
            for done in _patient_rounds(booster, search, figures, report):
                figures.append(booster.deviance() + 2 * done if is_aic else booster.errors(False))
            best = int(np.argmin(figures))
            if is_aic and _has_stalled(figures[:-1], search.patience):
                best = int(np.argmin(figures[:-1]))  # as in Weka, the round after the patience ran out cannot win
            return best
        totals: list[float] = []
        for fitted, held in self.folds(rows):
            places = np.concatenate([fitted, held])
            booster = self.start(rows[places], len(fitted), scores.take(places, axis=1))
            weight, is_absolute = running_sum(self._data.weights[rows[held]]) or 1, search.criterion == "absolute error"
            earlier, totals = totals, []
            totals.append(sum(earlier[:1]) + booster.errors(True, is_absolute) / weight)
            for done in _patient_rounds(booster, search, totals, report):
                totals.append(sum(earlier[done : done + 1]) + booster.errors(True, is_absolute) / weight)
            search = search._replace(limit=len(totals) - 1)
        return int(np.argmin(totals))


def _patient_rounds(
    booster: LineBooster, search: RoundSearch, figures: list[float], report: Callable[[], None]
) -> Iterator[int]:
    """Run a round and give its number, for the caller to add its figure, until the figures stop falling."""
    least, stale = np.inf, 0
    while len(figures) <= search.limit and booster.boost(1):
        yield len(figures)
        report()
        if stale > search.patience:
            return
        least, stale = min(least, figures[-1]), 0 if figures[-1] < least else stale + 1


def _has_stalled(figures: list[float], patience: int) -> bool:
    return len(figures) > patience + 2 and int(np.argmin(figures)) < len(figures) - patience - 1


def run_rounds(booster: LineBooster, rounds: int, report: Callable[[int], None]) -> int:
    """Return how many could be run. `report` is told of each batch."""
    done, batch = 0, 1 + int(_WORK_IN_A_CALL / booster.work)
    while done < rounds:
        asked = min(batch, rounds - done)
        done += (ran := booster.boost(asked))
        report(ran)
        if ran < asked:
            break
    return done


def prior_scores(class_weights: Floats) -> Floats:
    """For a model without rounds, which would otherwise call all classes equally likely."""
    return np.log(class_weights + 1) - np.log(class_weights + 1).mean()


def formula_facts(header: Header, names: list[str], coefficients: Floats, intercepts: Floats) -> dict[str, Any]:
    return {"classes": header.target.labels, "columns": names, "coefficients": coefficients, "intercepts": intercepts}


def formula_text(header: Header, facts: dict[str, Any], decimals: int) -> str:
    """A block for each class. As in Weka, a coefficient below 0.000001 is not shown, but for a date's."""
    blocks, places = [], decimals_for(header, decimals)
    for label, slopes, intercept in zip(facts["classes"], facts["coefficients"].T, facts["intercepts"], strict=True):
        terms = [
            f"[{name}] * {field(slope, decimals + 2, places(name, slope))}"
            for name, slope in zip(facts["columns"], slopes.tolist(), strict=True)
            if abs(slope) > 1e-6 or places(name, slope) > decimals
        ]
        blocks.append(f"\nClass {label} :\n{field(intercept, decimals + 2, decimals)} + \n" + " +\n".join(terms) + "\n")
    return "".join(blocks)
