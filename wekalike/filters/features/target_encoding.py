"""Labels replaced by the mean class of their rows, in a way that never shows a row its own class."""

from collections.abc import Iterator

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import columns, flag, integer, real
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import require
from wekalike.evaluation.folds import cross_validation_folds
from wekalike.filters.features.derived import DerivedColumns

_MOST_CLASSES = 10
_LEAST_SMOOTHING, _MOST_SMOOTHING = 0.5, 100.0


def label_slots(codes: Floats, label_count: int) -> Ints:
    """Each row's label, where a missing one counts as one more label after the others."""
    return np.where(codes < label_count, codes, label_count).astype(np.int64)


def encoded_targets(data: Dataset) -> dict[str, Floats]:
    """What is averaged, by name: the number, or 1 for each of the commonest classes. Two classes need only one."""
    targets, labels = data.targets(), data.header.target.labels
    if not data.header.target.is_nominal:
        return {"mean": targets}
    commonest = np.sort(np.argsort(-data.class_weights(), kind="stable")[:_MOST_CLASSES]).tolist()
    return {labels[label]: 1.0 * (targets == label) for label in (commonest[-1:] if len(labels) < 3 else commonest)}


def fold_numbers(data: Dataset, count: int, seed: int) -> Ints:
    """The fold in which each row is held out."""
    numbers = np.zeros(len(data), np.int64)
    if (count := min(count, len(data))) > 1:
        folds = cross_validation_folds(data, count, JavaRandom(seed))
        for fold in range(1, len(folds)):
            numbers[folds[fold][1]] = fold
    return numbers


def label_means(
    slots: Ints, count: int, targets: Floats, weights: Floats, folds: Ints, smoothing: float | None = None
) -> tuple[Floats, Floats]:
    """The mean of each of `count` labels, and for each row the mean of its label in the other folds.

    Each mean is (Σwy + m·overall mean) / (Σw + m), where m is the smoothing.
    """
    overall = float(weights @ targets / weights.sum()) if weights.any() else 0.0
    deviations, fold_count = targets - overall, int(folds.max(initial=0)) + 1
    sizes, sums = (
        np.bincount(slots * fold_count + folds, each, count * fold_count).reshape(count, fold_count)
        for each in (weights, weights * deviations)
    )
    size, total = sizes.sum(axis=1, keepdims=True), sums.sum(axis=1, keepdims=True)
    if smoothing is None:
        smoothing = _smoothing(size[size > 0], total[size > 0], float(weights @ deviations**2))
    in_other_folds = (total - sums) / (size - sizes + smoothing)
    return overall + (total / (size + smoothing))[:, 0], overall + in_other_folds[slots, folds]


def _smoothing(sizes: Floats, sums: Floats, squares: float) -> float:
    """The variance within labels over that between them, from a one-way analysis of variance."""
    rows, labels, between = sizes.sum(), len(sizes), sums / sizes @ sums
    if labels < 2 or rows <= labels or (effective_rows := rows - sizes @ sizes / rows) <= 0:
        return _MOST_SMOOTHING
    within = (squares - between) / (rows - labels)
    spread = (between - (labels - 1) * within) / effective_rows
    return float(np.clip(within / spread, _LEAST_SMOOTHING, _MOST_SMOOTHING)) if spread > 0 else _MOST_SMOOTHING


class TargetEncoding(Filter):
    """Replace each label by the mean class of the rows that have it.

    A training row gets the mean from the other folds, so it never sees its own class. It suits columns with hundreds
    of labels, such as postcodes.
    """

    example = "wekalike filter TargetEncoding datasets/weather.nominal.arff -c last"
    is_supervised = True

    chosen: str = columns("", "first-last", "The columns to convert. Only nominal columns change.", long="--columns")
    smoothing: float | None = real(
        "",
        None,
        "Add this many rows of the overall mean to each label. Estimated for each column unless given.",
        above=0,
        high=1e100,
    )
    encoding_folds: int = integer("", 5, "The number of folds that the training rows are split into.", low=2, high=100)
    keep_labels: bool = flag("", "Keep each column of labels beside its means.")
    seed: int = integer("", 1, "The seed of the folds.")

    def train(self, data: Dataset) -> "LabelMeans":
        header = data.header
        found = sorted(set(header.find_columns(self.chosen)) - {header.target_index})
        chosen = [i for i in found if header.attributes[i].is_nominal and not header.attributes[i].carried]
        names = tuple(encoded_targets(data))
        sources = np.repeat(np.array(chosen, np.int64), len(names))
        means = [of_labels for of_labels, _ in self.encodings(data, chosen)]
        return LabelMeans(sources, names * len(chosen), self.keep_labels, tuple(means), self)

    def encodings(self, data: Dataset, chosen: list[int]) -> Iterator[tuple[Floats, Floats]]:
        """`label_means` for each chosen column and encoded target."""
        classes = data.select([data.header.target_index])
        weights = np.where(np.isnan(classes.targets()), 0, data.weights)
        targets = [np.nan_to_num(each) for each in encoded_targets(classes).values()]
        folds = fold_numbers(classes, self.encoding_folds, self.seed)
        for index in chosen:
            count = len(data.attributes[index].labels)
            slots = label_slots(data.column(index), count)
            for each in targets:
                yield label_means(slots, count + 1, each, weights, folds, self.smoothing)


class LabelMeans(DerivedColumns, tag="label-means"):
    means: tuple[Floats, ...]  # for each new column: that of each label, and then that of a missing one
    scheme: TargetEncoding

    def check(self, header: Header) -> None:
        super().check(header)
        require(all(header.attributes[source].is_nominal for source in self.sources), "an encoded column has no labels")
        shapes = [(len(header.attributes[source].labels) + 1,) for source in self.sources]
        require([each.shape for each in self.means] == shapes, "the means do not match the labels")

    def values(self, data: Dataset) -> Iterator[Floats]:
        for source, means in zip(self.sources.tolist(), self.means, strict=True):
            yield means[label_slots(data.column(source), len(means) - 1)]

    def apply_to_training(self, data: Dataset) -> Dataset:
        encodings = self.scheme.encodings(data, np.unique(self.sources).tolist())
        return self.joined(data, (of_rows for _, of_rows in encodings))
