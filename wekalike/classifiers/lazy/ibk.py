"""The k nearest neighbours."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.rules.zero_r import ZeroR
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.frozen import kept_with
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_indices, require_shape
from wekalike.core.schemes.scheme import Scheme, nested
from wekalike.distances.functions import Distance, DistanceFunction
from wekalike.distances.neighbour_index import TILE_ROWS, DenseIndex, SparseIndex
from wekalike.distances.neighbour_loops import Nearest
from wekalike.evaluation.folds import cross_validation_folds
from wekalike.evaluation.groups import group_count

_WEIGHTINGS = {"equal": "", "inverse": "inverse-distance-weighted ", "similarity": "similarity-weighted "}
_DENSE_SHARE = 0.1  # of the cells: fuller rows are quicker to search as a matrix
_BLOCK_CELLS = 2**20
_FEW_QUERIES = 32
_GROUP_FOLDS = 10


class LinearNNSearch(Scheme):
    """Find neighbours exactly, among all the training rows."""

    example = 'wekalike classify IBk datasets/iris.arff -A "LinearNNSearch -A ManhattanDistance"'
    ignored = {"-P": 0}

    distance: DistanceFunction = nested("-A", "EuclideanDistance", "How far apart two rows are.", "distance")
    skip_identical: bool = flag("-S", "Skip training rows at distance 0.")


class IBk(Classifier):
    """Predict from the nearest training rows (k-nearest neighbours).

    Rows that tie with the last neighbour vote too. Numbers are scaled to their range in the training rows.
    """

    example = "wekalike classify IBk datasets/iris.arff -K 3"

    neighbours: int = integer("-K", 1, "The number of neighbours that vote.", low=1)
    window: int = integer("-W", 0, "Keep only the last N training rows, or 0 for all.", low=0)
    choose_k: bool = flag("-X", "Choose the number of neighbours, up to -K, by leaving one row out at a time.")
    squared_error: bool = flag("-E", "With -X and a numeric class, compare squared errors and not absolute ones.")
    inverse_weights: bool = flag("-I", "Weigh each neighbour by 1 / its distance.")
    similarity_weights: bool = flag("-F", "Weigh each neighbour by 1 - its distance.")
    search: LinearNNSearch = nested("-A", "LinearNNSearch", "The search, with its distance.", "neighbour search")

    def check(self) -> None:
        if self.inverse_weights and self.similarity_weights:
            raise UsageError("-I and -F are two ways to weigh neighbours. Keep one.")

    def train(self, data: Dataset) -> ClassifierModel:
        if not data.header.inputs:
            return ZeroR().train(data)
        kept = np.flatnonzero(data.weights)[-self.window :]
        # In their own order, sorted rows would each come nearer to a query than the last, and all be measured.
        data = data.take(kept[np.argsort(np.arange(len(kept)) * 0.6180339887498949 % 1)])
        cells = data.cells
        if isinstance(cells, SparseRows) and len(cells.values) > _DENSE_SHARE * len(cells) * cells.width:
            cells = cells.dense()
        weighting = "inverse" if self.inverse_weights else "similarity" if self.similarity_weights else "equal"
        distance, skips = self.search.distance.fit(data), self.search.skip_identical
        model = NeighbourModel(distance, cells, data.weights, self.neighbours, weighting, skips, self.window)
        if not self.choose_k or len(data) < 2:
            return model
        return replace(model, neighbours=int(self._held_out_errors(model, data).argmin()) + 1)

    def _held_out_errors(self, model: "NeighbourModel", data: Dataset) -> Floats:
        """A row's nearest neighbours are often of its own group, so groups are left out whole, in folds."""
        if data.groups is None or group_count(data.groups) < 2:
            return model.errors_by_k(replace(data, cells=model.cells), self.squared_error, is_own=True)
        folds, errors = cross_validation_folds(data, min(_GROUP_FOLDS, len(data)), JavaRandom(1)), []
        for fold in range(len(folds)):
            training, test = folds[fold]
            others = replace(model, cells=model.cells[training], weights=model.weights[training])
            errors.append(others.errors_by_k(data.take(test), self.squared_error, is_own=False))
        most = min(map(len, errors))
        return np.sum([each[:most] for each in errors], axis=0)


class _Found(NamedTuple):
    """For each query, from near to far. Places that no row fills are infinitely far."""

    sums: Floats
    rows: Ints
    ties: Floats  # the votes of the rows that tie with the last, and then their weight


class _Ballots(NamedTuple):
    """What each training row votes: its weight for its class, or its weighted value."""

    slots: Ints
    amounts: Floats
    weights: Floats


class NeighbourModel(ClassifierModel, tag="neighbour-model"):
    distance: Distance
    cells: Rows  # the training rows
    weights: Floats
    neighbours: int
    weighting: str
    skips_identical: bool
    window: int

    def check(self, header: Header) -> None:
        self.distance.check(header)
        require(self.neighbours > 0 and self.weighting in _WEIGHTINGS, "the neighbours' settings are unknown")
        shape = self.cells.shape
        require(len(shape) == 2 and shape[0] and shape[1] == len(header.attributes), "the training rows do not fit")
        require_shape(self.weights, shape[:1], "the row weights")
        require((self.weights > 0).all(), "a row has no weight")
        rows = Dataset(header, self.cells, self.weights)
        require(not np.isinf(rows.stored_values()).any() and not np.isnan(rows.targets()).any(), "a value is lost")
        if header.target.is_nominal:
            require_indices(rows.targets(), header.output_count, "a training row's class")

    def predict(self, data: Dataset) -> Floats:
        def decide(found: _Found, ballots: _Ballots, _: slice) -> Floats:
            return self._decide(data.header, found, ballots, found.sums.shape[1])

        return np.concatenate([np.zeros((0, data.header.output_count)), *self._search(data, decide, False)])

    def errors_by_k(self, rows: Dataset, squared: bool, is_own: bool) -> Floats:
        """The total error with 1, 2 and more neighbours. Each of the model's own rows is predicted from the others."""
        header, targets = rows.header, rows.targets()

        def errors(found: _Found, ballots: _Ballots, part: slice) -> Floats:
            guesses = (self._decide(header, found, ballots, k + 1) for k in range(found.sums.shape[1]))
            if header.target.is_nominal:
                return np.array([np.count_nonzero(each.argmax(axis=1) != targets[part]) for each in guesses], float)
            return np.array([np.nansum(np.abs(each[:, 0] - targets[part]) ** (1 + squared)) for each in guesses])

        return np.sum(self._search(rows, errors, is_own), axis=0)

    def _index_for(self, queries: Dataset) -> tuple[DenseIndex | SparseIndex, _Ballots]:
        rows = Dataset(queries.header, self.cells, self.weights)

        def build(tile_rows: int) -> tuple[DenseIndex | SparseIndex, _Ballots]:
            distance, targets = self.distance, rows.targets()
            index = SparseIndex(distance, rows) if rows.is_sparse else DenseIndex(distance, rows, queries, tile_rows)
            if rows.header.target.is_nominal:
                return index, _Ballots(targets.astype(np.int64), self.weights, self.weights)
            return index, _Ballots(np.zeros(len(rows), np.int64), self.weights * targets, self.weights)

        if len(queries) > _FEW_QUERIES:
            return build(TILE_ROWS)
        # The index costs far more than a few searches. Its layout depends on the columns in which queries have gaps.
        gaps = None if rows.is_sparse else np.isnan(queries.matrix()).any(axis=0).tobytes()
        return kept_with(self, "index", lambda: build(16 * TILE_ROWS), gaps)

    def _search(self, data: Dataset, use: Callable[[_Found, _Ballots, slice], Floats], is_own: bool) -> list[Floats]:
        header, (index, ballots) = data.header, self._index_for(data)
        count = min(self.neighbours, len(self.weights) - is_own)

        def search(part: slice) -> Floats:
            size = part.stop - part.start
            sums, nearest = np.full((size, count), np.inf), np.zeros((size, count), np.int64)
            found = _Found(sums, nearest, np.zeros((size, header.output_count + 1)))
            queries, tiles = index.bounded(data.take(part))
            own_start = part.start if is_own else -1
            heaps = Nearest(
                self.distance.pairwise, queries, index.stored, ballots, found, own_start, self.skips_identical
            )
            for first, bounds in tiles:
                heaps.scan(bounds.view(np.int32), first, index.factor)
                step.advance(bounds.size / len(self.weights))
            order = np.argsort(sums, axis=1)
            ordered = _Found(np.take_along_axis(sums, order, 1), np.take_along_axis(nearest, order, 1), found.ties)
            return use(ordered, ballots, part)

        with progress("Finding neighbours", len(data)) as step:
            return parallel_map(search, blocks(len(data), min(index.block_rows, _BLOCK_CELLS // count + 1)))

    def _decide(self, header: Header, found: _Found, ballots: _Ballots, count: int) -> Floats:
        """The prediction from the first `count` neighbours and all that tie with the last of them."""
        size, outputs = len(found.sums), header.output_count
        says = self._says(found.sums, len(header.inputs)) * (found.sums <= found.sums[:, count - 1 : count])
        slots = np.arange(size)[:, None] * outputs + ballots.slots[found.rows]
        cast = np.bincount(slots.ravel(), (says * ballots.amounts[found.rows]).ravel(), size * outputs)
        votes: Floats = cast.reshape(size, outputs) + says[:, -1:] * found.ties[:, :-1]
        if header.target.is_numeric:
            totals = (says * ballots.weights[found.rows]).sum(axis=1, keepdims=True) + says[:, -1:] * found.ties[:, -1:]
            return np.divide(votes, totals, out=np.full_like(totals, np.nan), where=totals > 0)
        totals, stored = votes.sum(axis=1, keepdims=True), len(self.weights)
        if totals.max() > stored or (votes != np.rint(votes)).any():
            return (votes + 1 / stored) / (totals + outputs / stored)
        # Whole votes are added one at a time, so that rows tie in the ROC curve just where Weka's do.
        own, every = (np.cumsum(np.append(start / stored, np.ones(int(totals.max())))) for start in (1, outputs))
        return own[votes.astype(np.int64)] / every[totals.astype(np.int64)]

    def _says(self, sums: Floats, input_count: int) -> Floats:
        """How much each neighbour counts. One beyond the training range still counts for a little."""
        if self.weighting == "equal":
            return np.isfinite(sums).astype(np.float64)
        lengths = self.distance.lengths(sums) / np.sqrt(input_count)
        return np.isfinite(sums) * (1 / (lengths + 0.001) if self.weighting == "inverse" else (1 - lengths).clip(1e-12))

    def describe(self, header: Header) -> str:
        return (
            "IB1 instance-based classifier\n"
            f"using {self.neighbours} {_WEIGHTINGS[self.weighting]}nearest neighbour(s) for classification\n"
        ) + f"using a maximum of {self.window} (windowed) training instances\n" * (self.window > 0)

    def facts(self, header: Header) -> dict[str, Any]:
        return {"neighbours": self.neighbours, "weighting": self.weighting, "rows": len(self.weights)}
