"""Permutation importance: how much the error on held-out rows rises when one column is shuffled among them."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import FoldRows, ScoredFold, Scores, Tested, fit_fold, pool_folds, winners

_BLOCK_CELLS = 1_000_000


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

    def score_folds(self, tested: Tested, scheme: Classifier, data: Dataset, folds: FoldRows) -> Scores:
        """Values are shuffled among the test rows of all folds, so that even a fold of one row gets others' values."""
        pool = np.arange(len(data)) if len(folds) > 1 else folds[0][1]
        shared = scheme, data, folds, self._donors(data, pool)
        scored, rises = zip(*spread("Testing folds", _score_fold, shared, range(len(folds))), strict=True)
        return pool_folds(tested, data, list(scored))._replace(loss_rises=np.sum(rises, axis=0))

    def add_to(self, scores: Scores, trained: Trained) -> Scores:
        """For the scores of one model on a test file."""
        donors = self._donors(scores.data, scores.rows)
        rises = _loss_rises(trained.classifier, scores.data, scores.rows, scores.predicted, donors)
        return scores._replace(loss_rises=rises)

    def _donors(self, data: Dataset, pool: Ints) -> Ints:
        """For each shuffle, the row from which each row of the pool takes its value."""
        if np.count_nonzero(data.weights[pool] * ~np.isnan(data.targets()[pool])) < 2:
            raise DataError("--importance needs at least two test rows with a known class. Test on more rows.")
        random, donors = JavaRandom(self.seed), np.zeros((self.repeats, len(data)), np.int64)
        for shuffle in donors:
            shuffle[pool] = pool[random.permutation(len(pool))]
        return donors


def importance(scores: Scores) -> Importance:
    """From scores that were made with shuffling."""
    assert scores.loss_rises is not None
    header = scores.data.header
    weights = scores.weights * ~np.isnan(scores.actual)
    loss = _losses(scores.predicted, np.nan_to_num(scores.actual), header) @ weights / weights.sum()
    error, shuffled = loss, loss + scores.loss_rises / weights.sum()
    if not header.target.is_nominal:
        error, shuffled = np.sqrt(loss), np.sqrt(shuffled.clip(0))
    rises = shuffled - error
    order = np.argsort(-rises.mean(axis=1), kind="stable")
    measure = "error rate" if header.target.is_nominal else "root mean squared error"
    rises, columns = rises[order], _inputs(header)[order]
    return Importance(measure, float(error), rises.shape[1], columns, rises.mean(axis=1), rises.std(axis=1, ddof=1))


def _inputs(header: Header) -> Ints:
    return np.array([index for index in header.inputs if not header.attributes[index].carried], np.int64)


def _losses(predicted: Floats, actual: Floats, header: Header) -> Floats:
    """An unclassified row counts as a wrong label. For a numeric class it adds nothing."""
    guesses = winners(predicted, header.target.is_nominal)
    return (guesses != actual).astype(np.float64) if header.target.is_nominal else np.nan_to_num(guesses - actual) ** 2


def _score_fold(shared: tuple[Classifier, Dataset, FoldRows, Ints], fold: int) -> tuple[ScoredFold, Floats]:
    scheme, data, folds, donors = shared
    model, scored = fit_fold(scheme, data, *folds[fold])
    return scored, _loss_rises(model, data, scored[0], scored[1], donors)


def _loss_rises(model: ClassifierModel, data: Dataset, rows: Ints, predicted: Floats, donors: Ints) -> Floats:
    """For each input column and shuffle, the rise in the weighted loss of `rows`.

    Only rows whose value changes are predicted again, and those of many columns go to the model together.
    """
    known = ~np.isnan(data.targets()[rows])
    rows, columns = rows[known], _inputs(data.header)
    own, actual = data.take(rows), data.targets()[rows]
    before = _losses(predicted[known], actual, data.header)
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
            after = _losses(model.predict(changed), actual[place], data.header)
            rises += np.bincount(column * len(donors) + shuffle, (after - before[place]) * changed.weights, len(rises))
            step.advance(len(chosen) * len(place) / len(places))
        return rises

    with progress("Shuffling columns", len(columns)) as step:
        parts = parallel_map(measure, blocks(len(columns), _BLOCK_CELLS // (len(rows) * len(donors) + 1) + 1))
    return np.concatenate([np.zeros(0), *parts]).reshape(len(columns), len(donors))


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
