"""The naive Bayes classifier."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekalike.classifiers.bayes.naive_bayes_loops import (
    Entries,
    Scorer,
    multiply,
    tally,
    tally_numbers,
)
from wekalike.classifiers.bayes.naive_bayes_printing import by_class, side_by_side
from wekalike.classifiers.bayes.posterior import check_class_weights, posterior
from wekalike.classifiers.bayes.precision import precisions_of
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.frozen import kept_with
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SmallInts, SparseRows, starts_of
from wekalike.core.options.declarations import flag
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.blockwise import Blockwise, is_plain
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.filters.chain import Chain, fit_chain

_FINEST_KERNEL_PRECISION = 1e-6
_NARROWEST = 1 / 6  # the least deviation, in steps of the precision
_BLOCK_CELLS = 250_000


class NaiveBayes(Classifier):
    """Bayes' rule, taking the columns as independent within each class.

    Labels are counted, and numbers follow a normal curve for each class unless -K or -D is given.
    """

    example = "wekalike classify NaiveBayes datasets/weather.numeric.arff"

    kernel_density: bool = flag("-K", "Model numbers by a kernel at each value, not by one normal curve.")
    discretize: bool = flag("-D", "Cut numbers into bins that follow the class.")
    old_layout: bool = flag("-O", "Print the model class by class, which suits many classes.")

    def check(self) -> None:
        if self.kernel_density and self.discretize:
            raise UsageError("-K and -D are two ways to model numbers. Keep one.")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> "NaiveBayesModel":
        preparation = Chain(())
        if self.discretize:
            from wekalike.filters.columns.supervised_discretize import SupervisedDiscretize

            preparation, data = fit_chain([SupervisedDiscretize()], data)
        firsts, numeric = _layout(data.header)
        require_memory(64 * int(firsts[-1]) * data.header.output_count, "The table of NaiveBayes")
        precisions, anchors = precisions_of(data, numeric)
        if self.kernel_density:
            precisions[numeric] = precisions[numeric].clip(_FINEST_KERNEL_PRECISION)
        classes = data.targets().astype(np.int32)
        table = _estimates(data, classes, firsts, precisions, anchors)
        kernels = np.zeros(0, np.int64), np.zeros(0), np.zeros(0)
        if self.kernel_density:
            kernels = _place_kernels(data, classes, precisions, table)
        class_weights = np.bincount(classes, data.weights, data.header.output_count).astype(np.float64)
        return NaiveBayesModel(preparation, class_weights, precisions, table, *kernels, self.old_layout)


class NaiveBayesUpdateable(NaiveBayes):
    """NaiveBayes, under the name of Weka's form that learns row by row.

    It reads all the rows at once, so the model that is printed is trained like those of the folds.
    """

    example = "wekalike classify NaiveBayesUpdateable datasets/vote.arff"


def _layout(header: Header) -> tuple[Ints, Ints]:
    """Where each column's rows start in the model's table, and which columns are numeric."""
    sizes = np.array([-1 if attribute.is_numeric else len(attribute.labels) for attribute in header.attributes])
    numeric = np.flatnonzero(sizes < 0)
    sizes[numeric], sizes[header.target_index] = 3, 0
    return starts_of(sizes), numeric


def _estimates(data: Dataset, classes: SmallInts, firsts: Ints, precisions: Floats, anchors: Floats) -> Floats:
    numeric = np.flatnonzero(precisions)
    origins = np.zeros(len(precisions))  # moments about a nearby value lose no digits on large numbers
    origins[numeric] = np.rint(anchors[numeric] / precisions[numeric])
    sums, stored = (np.zeros((data.header.output_count, size)) for size in (firsts[-1], len(precisions)))
    weights = np.ascontiguousarray(data.weights)
    if data.is_sparse or len(numeric) < len(data.header.inputs):
        tally(Entries(data.cells), classes, weights, firsts, precisions, origins, sums, stored)
    else:
        divisors = np.where(precisions, precisions, 1)

        def moments_of(rows: slice) -> Floats:
            moments = np.zeros((len(stored), 3, len(precisions)))
            tally_numbers(data.cells[rows], classes[rows], weights[rows], divisors, origins, moments)
            return moments

        # With many classes, the parts' moments stay smaller than their rows.
        size = max(len(data) // 8 + 1, _BLOCK_CELLS // len(precisions), 16 * len(stored))
        moments = np.sum(parallel_map(moments_of, blocks(len(data), size)), axis=0)
        sums = moments[:, :, numeric].transpose(0, 2, 1).reshape(len(sums), -1)
    if isinstance(data.cells, SparseRows):
        used = np.diff(firsts) > 0
        sums[:, firsts[:-1][used]] += (data.class_weights()[:, None] - stored[:, used]).clip(0)
    table, at = np.ascontiguousarray(sums.T) + 1, firsts[numeric]
    weight, total, squares = (sums.T[at + moment] for moment in range(3))
    divisor = np.where(weight > 0, weight, 1)
    mean = total / divisor
    table[at] = weight
    table[at + 1] = (mean + origins[numeric, None]) * (weight > 0)
    table[at + 2] = np.sqrt((squares / divisor - mean**2).clip(_NARROWEST**2))
    return table


def _place_kernels(data: Dataset, classes: SmallInts, precisions: Floats, table: Floats) -> tuple[Ints, Floats, Floats]:
    """A kernel for each class at each of its rounded values. Their width replaces the deviation in `table`."""
    from wekalike.filters.columns.sorted_columns import SortedColumns, for_sorted_columns

    def entries(block: SortedColumns) -> list[Floats]:
        stacked = np.stack([block.classes, block.values, block.weights])
        return [stacked[:, start:end] for start, end in zip(block.starts, block.ends, strict=True)]

    firsts, numeric = _layout(data.header)
    counts = np.zeros((len(precisions), table.shape[1]), np.int64)
    centres, weights = [np.zeros(0)], [np.zeros(0)]
    for column, found in zip(numeric, for_sorted_columns(data, numeric.tolist(), entries, classes), strict=True):
        found = found[:, found[2] > 0]
        if not found.size:
            continue
        own, values, weight = found[:, np.argsort(found[0], kind="stable")]
        steps = np.rint(values / precisions[column])
        heads = np.flatnonzero(np.append(True, (np.diff(own) != 0) | (np.diff(steps) != 0)))
        centres.append(steps[heads])
        weights.append(np.add.reduceat(weight, heads))
        counts[column] = np.bincount(own[heads].astype(np.int64), minlength=table.shape[1])
        seen, bounds = np.flatnonzero(counts[column]), starts_of(counts[column])
        ranges = centres[-1][bounds[seen + 1] - 1] - centres[-1][bounds[seen]]
        table[firsts[column] + 2, seen] = (ranges / np.sqrt(table[firsts[column], seen])).clip(_NARROWEST)
    return starts_of(counts.ravel()), np.concatenate(centres), np.concatenate(weights)


class NaiveBayesModel(ClassifierModel, Blockwise, tag="naive-bayes-model"):
    """Means, deviations and kernel centres are in steps of their column's precision."""

    preparation: Chain
    class_weights: Floats
    precisions: Floats  # 0 for a nominal column
    table: Floats  # a column for each class; a row for each label's count, or for weight, mean and deviation
    kernel_starts: Ints  # by column and then by class, or empty
    kernel_centres: Floats
    kernel_weights: Floats
    old_layout: bool

    def check(self, header: Header) -> None:
        self.preparation.check(header)
        prepared, count = self.preparation.output(header), header.output_count
        require(prepared.output_count == count, "the class is changed")
        check_class_weights(self.class_weights, prepared)
        firsts, numeric = _layout(prepared)
        require_shape(self.precisions, (len(prepared.attributes),), "the precisions")
        require(np.array_equal(np.flatnonzero(self.precisions), numeric), "the precisions do not fit the columns")
        require_shape(self.table, (int(firsts[-1]), count), "the table of estimates")
        starts = self.kernel_starts
        require(starts.shape in ((0,), (len(self.precisions) * count + 1,)), "the kernels do not fit the columns")
        require(not starts[:1].any() and (starts[1:] >= starts[:-1]).all(), "the kernels are out of order")
        for kernels in (self.kernel_centres, self.kernel_weights):
            require_shape(kernels, (int(starts.max(initial=0)),), "the kernels")

    @property
    def priors(self) -> Floats:
        return (self.class_weights + 1) / (self.class_weights + 1).sum()

    def predict(self, data: Dataset) -> Floats:
        data = self.preparation.apply(data)
        weigh, count = self._weigher(data.header, data.is_sparse), len(self.class_weights)
        result = np.empty((len(data), count))

        def score(part: slice) -> None:
            result[part] = posterior(weigh(data.cells[part]), self.class_weights)
            step.advance(part.stop - part.start)

        row_cost = count * (data.stored_values().size // max(len(data), 1) + 1)
        row_cost *= 50 if len(self.kernel_starts) else 1
        with progress("Applying NaiveBayes", len(data)) as step:
            parallel_map(score, blocks(len(data), 2 * _BLOCK_CELLS // row_cost + 1))
        return result

    def takes_blocks(self) -> bool:
        return not self.preparation.steps and not len(self.kernel_starts)

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        return posterior(self._weigher(header, False)(inputs), self.class_weights) if is_plain(inputs) else None

    def _weigher(self, header: Header, is_sparse: bool) -> Callable[[Any], Floats]:
        """A function that gives some rows' class probabilities, up to a factor."""
        return kept_with(self, "weigh", lambda: self._new_weigher(header, is_sparse), is_sparse)

    def _new_weigher(self, header: Header, is_sparse: bool) -> Callable[[Any], Floats]:
        (firsts, numeric), priors = _layout(header), self.priors
        table, sizes = self.table.copy(), np.diff(firsts)
        if (labels := np.repeat(self.precisions == 0, sizes)).any():
            sizes = sizes[(self.precisions == 0) & (sizes > 0)]
            table[labels] /= np.repeat(np.add.reduceat(table[labels], starts_of(sizes)[:-1]), sizes, axis=0)
        if not len(numeric) and not is_sparse:

            def by_products(cells: Floats) -> Floats:
                multiply(cells, firsts, table, odds := np.tile(priors, (len(cells), 1)))
                return odds

            return by_products
        table[labels] = np.log(table[labels])
        table[firsts[numeric] + 2] **= -1
        scorer = Scorer(firsts, self.precisions, table, self.kernel_starts, self.kernel_centres, self.kernel_weights)
        zeros, ones = scorer.each_column(0), scorer.each_column(1)
        start = np.log(priors) + (zeros.sum(axis=0) if is_sparse else 0)

        def by_logarithms(cells: Rows) -> Floats:
            if is_sparse:
                scorer.add(Entries(cells), zeros, ones, logs := np.tile(start, (len(cells), 1)))
            else:
                scorer.add_dense(cells, zeros, ones, table_of_logs := start[:, None].repeat(len(cells), axis=1))
                logs = table_of_logs.T
            logs -= logs.max(axis=1, keepdims=True)
            logs *= logs <= -1e-13  # a true tie goes to the first class, whatever the rounding
            return np.exp(logs)

        return by_logarithms

    def describe(self, header: Header) -> str:
        return (by_class if self.old_layout else side_by_side)(self.facts(header))

    def facts(self, header: Header) -> dict[str, Any]:
        prepared = self.preparation.output(header)
        firsts, count = _layout(prepared)[0].tolist(), len(self.priors)
        columns = []
        for index in prepared.inputs:
            attribute, precision = prepared.attributes[index], float(self.precisions[index])
            rows = self.table[firsts[index] : firsts[index + 1]]
            if not attribute.is_numeric:
                columns.append({"name": attribute.name, "labels": attribute.labels, "counts": rows})
                continue
            found = {"name": attribute.name, "precision": precision, "weights": rows[0]}
            found |= {"means": rows[1] * precision, "deviations": rows[2] * precision}
            if len(self.kernel_starts):
                bounds = self.kernel_starts[index * count : (index + 1) * count + 1].tolist()
                found["kernels"] = [
                    {"means": self.kernel_centres[part] * precision, "weights": self.kernel_weights[part]}
                    for part in map(slice, bounds, bounds[1:])
                ]
            columns.append(found)
        return {"classes": header.target.labels, "priors": self.priors, "columns": columns}
