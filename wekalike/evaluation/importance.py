"""Permutation importance: how much the error on held-out rows rises when one column is shuffled among them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import (
    FoldRows,
    ScoredFold,
    Scores,
    Tested,
    choices,
    fit_fold,
    pool_folds,
    score_folds,
    with_classes_of,
)

_BLOCK_CELLS = 1_000_000
ROUGH_ROWS = 2000
MOST_COLUMNS = 200  # of a dense table, that are all shuffled one by one
SHORTLIST = 50  # the columns of a wider one that are
_FEWEST_SCREENED_ROWS = 10
_MOST_SCREENED_ROWS = 200


class Importance(NamedTuple):
    """The input columns, most important first."""

    measure: str
    error: float  # with nothing shuffled
    shuffles: int
    columns: Ints
    mean: Floats  # of the rise in error, over the shuffles
    deviation: Floats


class Shuffling(NamedTuple):
    repeats: int = 5
    seed: int = 1
    is_rough: bool = False  # nobody asked for it, so it measures a sample of the rows, and never fails

    def score_folds(self, tested: Tested, scheme: Classifier, data: Dataset, folds: FoldRows) -> Scores:
        """Values are shuffled among the test rows of all folds, so that even a fold of one row gets others' values."""
        pool = np.arange(len(data)) if len(folds) > 1 else folds[0][1]
        if (plan := self._plan(data, pool)) is None:
            return score_folds(tested, scheme, data, folds)
        shared = scheme, data, folds, plan
        scored, rises = zip(*spread("Testing folds", _score_fold, shared, range(len(folds))), strict=True)
        return self._with_rises(pool_folds(tested, data, list(scored)), np.sum(rises, axis=0))

    def add_to(self, scores: Scores, trained: Trained) -> Scores:
        """For the scores of one model on a test file. A row of an unseen class is wrong whatever is shuffled."""
        if (plan := self._plan(scores.data, scores.rows)) is None:
            return scores
        data, predicted = (
            with_classes_of(trained.header, scores.data),
            scores.predicted[:, : trained.header.output_count],
        )
        return self._with_rises(scores, _loss_rises(trained.classifier, data, scores.rows, predicted, plan))

    def _with_rises(self, scores: Scores, rises: Floats) -> Scores:
        return scores._replace(rough_rises=rises) if self.is_rough else scores._replace(loss_rises=rises)

    def _plan(self, data: Dataset, pool: Ints) -> _Plan | None:
        weights = np.zeros(len(data))
        weights[pool] = data.weights[pool] * ~np.isnan(data.targets()[pool])
        if len(counted := np.flatnonzero(weights)) < 2:
            if self.is_rough:
                return None
            raise DataError("--importance needs at least two test rows with a known class. Test on more rows.")
        random, donors = JavaRandom(self.seed), np.zeros((self.repeats, len(data)), np.int64)
        for shuffle in donors:
            shuffle[pool] = pool[random.permutation(len(pool))]
        if self.is_rough and len(counted) > ROUGH_ROWS:
            total = weights.sum()
            weights[counted[random.permutation(len(counted))[ROUGH_ROWS:]]] = 0
            weights *= total / weights.sum()
        return _Plan(donors, weights, self.is_rough)


class _Plan(NamedTuple):
    donors: Ints  # for each shuffle, the row from which each tested row takes its value
    weights: Floats  # with which each row counts
    by_probabilities: bool  # these are steadier on few rows than wrong labels, above all for a rare class


def importance(scores: Scores) -> Importance:
    """From scores that were made with shuffling."""
    loss_rises = scores.rises
    assert loss_rises is not None
    header = scores.data.header
    weights = scores.weights * ~np.isnan(scores.actual)
    is_rough = scores.loss_rises is None
    loss = (
        _losses(scores.predicted, scores.chosen, np.nan_to_num(scores.actual), header, is_rough)
        @ weights
        / weights.sum()
    )
    error, shuffled = loss, loss + loss_rises / weights.sum()
    if not header.target.is_nominal:
        error, shuffled = np.sqrt(loss), np.sqrt(shuffled.clip(0))
    rises = shuffled - error
    order = np.argsort(-rises.mean(axis=1), kind="stable")
    measure = ("Brier score" if is_rough else "error rate") if header.target.is_nominal else "root mean squared error"
    rises, columns = rises[order], _inputs(header)[order]
    return Importance(measure, float(error), rises.shape[1], columns, rises.mean(axis=1), rises.std(axis=1, ddof=1))


def _inputs(header: Header) -> Ints:
    return np.array([index for index in header.inputs if not header.attributes[index].carried], np.int64)


def _losses(predicted: Floats, guesses: Floats, actual: Floats, header: Header, by_probabilities: bool) -> Floats:
    """An unclassified row counts as a wrong label. For a numeric class it adds nothing."""
    if by_probabilities and header.target.is_nominal:
        return np.square(predicted).sum(axis=1) - 2 * predicted[np.arange(len(actual)), actual.astype(np.int64)] + 1
    return (guesses != actual).astype(np.float64) if header.target.is_nominal else np.nan_to_num(guesses - actual) ** 2


def _score_fold(shared: tuple[Classifier, Dataset, FoldRows, _Plan], fold: int) -> tuple[ScoredFold, Floats]:
    scheme, data, folds, plan = shared
    model, scored = fit_fold(scheme, data, *folds[fold])
    return scored, _loss_rises(model, data, scored.rows, scored.predicted, plan)


def _loss_rises(model: ClassifierModel, data: Dataset, rows: Ints, predicted: Floats, plan: _Plan) -> Floats:
    """For each input column and shuffle, the rise in the weighted loss of `rows`.

    Only rows whose value changes are predicted again, and those of many columns go to the model together.
    """
    known = (plan.weights[rows] > 0) & ~np.isnan(data.targets()[rows])
    rows, predicted, donors, is_nominal = rows[known], predicted[known], plan.donors, data.header.target.is_nominal
    columns = inputs = _inputs(data.header)
    if len(rows) and is_shortlisted(data):
        columns = _shortlist(model, data, rows, predicted, donors)
    own, actual = data.take(rows).with_weights(plan.weights[rows]), data.targets()[rows]

    def losses(given: Floats, classes: Floats) -> Floats:
        return _losses(given, choices(model, given, is_nominal), classes, data.header, plan.by_probabilities)

    before = losses(predicted, actual)
    givers = data.take(donors[:, rows].ravel()) if data.is_sparse else None
    batch = _BLOCK_CELLS // (len(data.stored_values()) // len(data) + data.header.output_count) + 1

    def measure(part: slice) -> Floats:
        chosen = columns[part]
        if givers is None:
            values = data.matrix()[donors[:, rows, None], chosen]
        else:
            values = givers.select(chosen.tolist()).matrix().reshape(len(donors), len(rows), len(chosen))
        old = own.select(chosen.tolist()).matrix()
        shuffles, places, which = np.nonzero((values != old) & ~(np.isnan(values) & np.isnan(old)))
        rises = np.zeros(len(chosen) * len(donors))
        for each in blocks(len(places), batch):
            shuffle, place, column = shuffles[each], places[each], which[each]
            changed = _with_cells(own.take(place), chosen[column], values[shuffle, place, column])
            after = losses(model.predict(changed), actual[place])
            rises += np.bincount(column * len(donors) + shuffle, (after - before[place]) * changed.weights, len(rises))
            step.advance(len(chosen) * len(place) / len(places))
        return rises

    with progress("Shuffling columns", len(columns)) as step:
        parts = parallel_map(measure, blocks(len(columns), _BLOCK_CELLS // (len(rows) * len(donors) + 1) + 1))
    found = np.zeros((len(inputs), len(donors)))
    found[np.searchsorted(inputs, columns)] = np.concatenate([np.zeros(0), *parts]).reshape(len(columns), len(donors))
    return found


def is_shortlisted(data: Dataset) -> bool:
    """Each shuffle of a dense column predicts whole rows again, so shuffling all would take the square of the width."""
    return not data.is_sparse and len(_inputs(data.header)) > MOST_COLUMNS


def _shortlist(model: ClassifierModel, data: Dataset, rows: Ints, predicted: Floats, donors: Ints) -> Ints:
    """The columns that move the predictions most. Whole runs of columns are shuffled, and the strongest are halved.

    The class plays no part, so the choice does not inflate the rises that are then measured.
    """
    step = -(-len(rows) // _MOST_SCREENED_ROWS)
    givers = donors[: -(-_FEWEST_SCREENED_ROWS // len(rows)), rows[::step]]
    places = np.tile(np.arange(0, len(rows), step), len(givers))
    own, given, before = rows[places], data.take(givers.ravel()).matrix(), predicted[places]

    def movements(runs: list[Ints]) -> Floats:
        changed = data.take(np.tile(own, len(runs)))
        for copy, run in zip(changed.matrix().reshape(len(runs), len(own), -1), runs, strict=True):
            copy[:, run] = given[:, run]
        stop_if_abandoned()
        return np.nansum(np.abs(model.predict(changed).reshape(len(runs), *before.shape) - before), axis=(1, 2))

    runs = np.array_split(_inputs(data.header), SHORTLIST)
    while max(map(len, runs)) > 1:
        runs = [half for run in runs for half in np.array_split(run, min(2, len(run)))]
        batches = [runs[part] for part in blocks(len(runs), _BLOCK_CELLS // given.size + 1)]
        strongest = np.argsort(-np.concatenate(parallel_map(movements, batches)), kind="stable")[:SHORTLIST]
        runs = [runs[place] for place in strongest]
    return np.sort(np.concatenate(runs))


def _with_cells(copy: Dataset, columns: Ints, values: Floats) -> Dataset:
    """One cell set in each row. Dense rows are written to, so they must be a copy."""
    cells, rows = copy.cells, np.arange(len(copy))
    if not isinstance(cells, SparseRows):
        cells[rows, columns] = values
        return copy
    old_rows = cells.entry_rows()
    kept = np.where(cells.columns == columns[old_rows], 0, cells.values)
    places = np.append(cells.columns, columns).astype(np.int64)
    entries = np.append(old_rows, rows), places, np.append(kept, values)
    return Dataset(copy.header, SparseRows.from_entries(*entries, (len(copy), cells.width)), copy.weights)
