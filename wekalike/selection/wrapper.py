"""Columns judged by how well a classifier does with them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from functools import cache

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, flag, integer, option, path, real, text
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.scheme import SchemeType, parse_scheme
from wekalike.evaluation.folds import cross_validation_folds, percentage_split
from wekalike.evaluation.scoring import FoldRows, Scores, fit_fold, pool_folds
from wekalike.evaluation.statistics import measure
from wekalike.formats.reading import ReadOptions, read_test
from wekalike.selection.contract import ColumnScores, Evaluator, FittedEvaluator, candidates, flipped

_MOST_RUNS = 5
# Weka's word for each measure: its key among the statistics, and its name in the report.
_MEASURES = {
    "acc": ("", "classification accuracy"),
    "rmse": ("root_mean_squared_error", "RMSE"),
    "mae": ("mean_absolute_error", "MAE"),
    "f-meas": ("f_measure", "F-measure "),
    "auc": ("roc_area", "area under the ROC curve "),
    "auprc": ("prc_area", "area under the precision-recall curve "),
    "corr-coeff": ("correlation", "correlation coefficient"),
}


def _tested(scheme: Classifier, data: Dataset, columns: Ints | list[int], folds: FoldRows) -> Scores:
    subset = data.select([*columns, data.header.target_index])
    scored = [fit_fold(scheme, subset, *folds[fold])[1] for fold in range(len(folds))]
    return pool_folds("cross-validation", subset, scored)


def _error_rate(scores: Scores) -> float:
    weights = scores.weights * ~np.isnan(scores.actual)
    return float(weights @ (scores.chosen != scores.actual) / (weights.sum() or 1))


class OneRAttributeEval(Evaluator):
    """Score each column by the cross-validated accuracy of the OneR rule that uses it alone."""

    example = "wekalike select OneRAttributeEval datasets/glass.arff"
    title = "OneR feature evaluator."
    splits_rows = True

    seed: int = integer("-S", 1, "Seed of the folds.")
    inner_folds: int = integer("-F", 10, "The number of folds.", low=2)
    on_training: bool = flag("-D", "Test on the training rows, and not in folds.")
    bucket: int = integer("-B", 6, "OneR's minimum bucket size for numeric columns.", low=1)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False, weights=False)

    def fit(self, data: Dataset) -> FittedEvaluator:
        folds: FoldRows = [(np.arange(len(data)),) * 2]
        if not self.on_training:
            cut = cross_validation_folds(data, min(self.inner_folds, len(data)), JavaRandom(self.seed))
            folds = [cut[fold] for fold in range(len(cut))]
        rule, inputs = parse_scheme(f"OneR -B {self.bucket}"), np.flatnonzero(candidates(data.header)).tolist()
        scores = np.zeros(len(data.attributes))
        scores[inputs] = parallel_map(lambda i: (1 - _error_rate(_tested(rule, data, [i], folds))) * 100, inputs)
        return ColumnScores(scores)

    def describe(self) -> list[str]:
        folds = f"Using {self.inner_folds} fold cross validation for evaluating attributes."
        tested = "Using training data for evaluation of attributes." if self.on_training else folds
        return ["", tested, f"Minimum bucket size for OneR: {self.bucket}"]


class _LearnerEvaluator(Evaluator):
    judges_subsets = True
    splits_rows = True

    measure: str = choice(
        "-E",
        "default",
        "The measure by which subsets are compared. The default is acc for labels and rmse for numbers.",
        ["default", *_MEASURES],
    )
    label: str | None = text("-IRClass", None, "The class for f-meas, auc and auprc. All of them unless given.")
    classifier: Classifier = option(
        "-B", "ZeroR", "The classifier. Its options follow --.", SchemeType("classifier", is_base=True)
    )

    def accepts(self) -> Accepts:
        of_labels = self.measure in ("acc", "f-meas", "auc", "auprc")
        return self.classifier.accepts() & Accepts(
            nominal_class=self.measure != "corr-coeff", numeric_class=not of_labels
        )

    def fit(self, data: Dataset) -> FittedEvaluator:
        named = self._measure(data.header)
        title = _MEASURES[named][1]
        if named in ("rmse", "mae") and data.header.target.is_nominal:
            title += " (probability estimates)"
        elif title.endswith(" ") and (label := self._label(data.header)) is not None:
            title += f"(class value: {data.header.target.labels[label]})"
        details = "".join(f"\t{line}\n" for line in self._lines(f"Subset evaluation: {title}"))
        return _Merits(self._merit_of(data), data.header, details + "\n")

    def describe(self) -> list[str]:
        name, *options = self.classifier.words()
        return [f"Learning scheme: {name}", "Scheme options: " + "".join(word + " " for word in options)]

    @abstractmethod
    def _merit_of(self, data: Dataset) -> Callable[[Ints], float]: ...

    @abstractmethod
    def _lines(self, evaluation: str) -> list[str]: ...

    def _measure(self, header: Header) -> str:
        return self.measure if self.measure != "default" else "acc" if header.target.is_nominal else "rmse"

    def _label(self, header: Header) -> int | None:
        labels = header.target.labels
        if self.label is None or self.label in labels:
            return None if self.label is None else labels.index(self.label)
        if self.label.isdecimal() and 0 < int(self.label) <= len(labels):
            return int(self.label) - 1
        raise UsageError(f"-IRClass must be one of {listing(labels)}, or its number, not '{self.label}'.")

    def _figure(self, scores: Scores) -> float:
        """The error rate stands for accuracy. A class that is never predicted scores 0."""
        if not (key := _MEASURES[self._measure(scores.data.header)][0]):
            return _error_rate(scores)
        statistics = measure(scores)
        if key in statistics.summary:
            return float(statistics.summary[key])
        each, label = np.nan_to_num(statistics.per_class[key]), self._label(scores.data.header)
        weights = statistics.confusion.sum(axis=1)
        return float((each * weights).sum() / (weights.sum() or 1) if label is None else each[label])

    def _signed(self, figure: float, header: Header) -> float:
        """So that more is better."""
        merit = {"acc": 1 - figure, "rmse": -figure, "mae": -figure}.get(self._measure(header), figure)
        return merit if merit == merit else -np.inf


class WrapperSubsetEval(_LearnerEvaluator):
    """Judge a subset of columns by cross-validating a classifier on it.

    The search makes the best subset's merit look too good. For a fair figure, use it under classify --filter.
    """

    example = "wekalike select WrapperSubsetEval datasets/iris.arff -s GreedyStepwise -B NaiveBayes"
    title = "Wrapper Subset Evaluator"

    inner_folds: int = integer("-F", 5, "The number of folds.", low=2)
    seed: int = integer("-R", 1, "Seed of the folds.")
    tolerance: float = real(
        "-T",
        0.01,
        "Repeat the cross-validation, up to five times, while its standard deviation is above this share of its mean.",
    )

    def _merit_of(self, data: Dataset) -> Callable[[Ints], float]:
        random = JavaRandom(self.seed)
        cuts = [cross_validation_folds(data, min(self.inner_folds, len(data)), random) for _ in range(_MOST_RUNS)]
        runs = cache(lambda run: [cuts[run][fold] for fold in range(len(cuts[run]))])

        def merit(columns: Ints) -> float:
            figures: list[float] = []
            while len(figures) < _MOST_RUNS and not self._is_steady(figures):
                figures.append(self._figure(_tested(self.classifier, data, columns, runs(len(figures)))))
            return self._signed(sum(figures) / len(figures), data.header)

        return merit

    def _is_steady(self, figures: list[float]) -> bool:
        if len(figures) < 2 or self.tolerance < 0:
            return len(figures) > 0 > self.tolerance
        return not np.std(figures) > self.tolerance * abs(np.mean(figures))

    def _lines(self, evaluation: str) -> list[str]:
        return [evaluation, f"Number of folds for accuracy estimation: {self.inner_folds}"]


class ClassifierSubsetEval(_LearnerEvaluator):
    """Judge a subset of columns by one training and one test of a classifier.

    The test is on a share of the rows that is held out, unless -T or -H says otherwise.
    """

    example = "wekalike select ClassifierSubsetEval datasets/iris.arff -s GreedyStepwise -P 66 -B NaiveBayes"
    title = "Classifier Subset Evaluator"

    on_training: bool = flag("-T", "Test on the training rows.")
    test_file: str | None = path("-H", "Test on this file.")
    splits: bool = flag("-percentage-split", "Test on held-out rows, even with -T.")
    percentage: float = real("-P", 90.0, "The percentage of the rows to train on.", above=0, below=100)
    seed: int = integer("-S", 1, "Seed of the split.")

    @property
    def _source(self) -> str | None:
        """None for a split."""
        if self.on_training:
            return None if self.splits else "Training data"
        return self.test_file

    def _merit_of(self, data: Dataset) -> Callable[[Ints], float]:
        training = test = np.arange(len(data))
        if self._source is None:
            count = int(len(data) * self.percentage / 100)
            if not count:
                raise DataError(f"-P {self.percentage:g} leaves no row to train on. Raise it.")
            training, test = percentage_split(len(data), 100 * count / len(data), JavaRandom(self.seed), data.groups)
        elif not self.on_training:
            held_out = read_test(self.test_file, ReadOptions(), data.header)
            test = len(data) + np.arange(len(held_out))
            cells = np.vstack([data.matrix(), held_out.matrix()])
            data = Dataset(data.header, cells, np.append(data.weights, held_out.weights))
        return lambda columns: self._signed(
            self._figure(_tested(self.classifier, data, columns, [(training, test)])), data.header
        )

    def _lines(self, evaluation: str) -> list[str]:
        return [f"Hold out/test set: {self._source or f'Percentage split: {self.percentage:g}'}", evaluation]


class _Merits(FittedEvaluator):
    """Each subset is tested once."""

    def __init__(self, merit_of: Callable[[Ints], float], header: Header, details: str) -> None:
        self.scores, self.details, self._merit_of = np.full(len(header.attributes), np.nan), details, merit_of
        self._known: dict[bytes, float] = {}

    def neighbour_merits(self, members: Bools, wanted: Bools) -> tuple[float, Floats]:
        def merit(subset: Bools) -> float:
            if (key := np.packbits(subset).tobytes()) not in self._known:
                self._known[key] = self._merit_of(np.flatnonzero(subset))
            step.advance()
            return self._known[key]

        merits = np.full(len(members), np.nan)
        with progress("Testing subsets", int(wanted.sum()) + 1) as step:
            merits[wanted] = parallel_map(
                lambda column: merit(flipped(members, column)), np.flatnonzero(wanted).tolist()
            )
            return merit(members), merits
