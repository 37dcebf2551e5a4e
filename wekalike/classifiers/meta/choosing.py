"""Weka's two ways to pick one classifier by its error: among schemes, and among the values of options."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.meta.members import fit_each
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numbers import full, plain
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, option
from wekalike.core.options.value_types import ValueType
from wekalike.core.options.words import join_words
from wekalike.core.parallel.threads import blocks
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Accepts, Classifier, accepted_by_all
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import base_scheme, repeated
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.evaluation.folds import Folds, cross_validation_folds
from wekalike.evaluation.grid import MOST_VARIANTS, Axis, variants
from wekalike.evaluation.scoring import choices, fit_fold


class MultiScheme(Classifier):
    """Try several classifiers, and use the one with the least error.

    Give -X. Without it they are judged on their own training rows, which favours one that overfits.
    """

    example = "wekalike classify MultiScheme datasets/iris.arff -X 5 -B J48 -B NaiveBayes"

    inner_folds: int = integer("-X", 0, "Folds used to compare the schemes, or 0 to use the training error.", low=0)
    seed: int = integer("-S", 1, "Seed of the inner folds.")
    members: tuple[Classifier, ...] = repeated("-B", ("ZeroR",), "A scheme to try. Repeat for more.", long="--member")

    def accepts(self) -> Accepts:
        return accepted_by_all(self.members)

    def train(self, data: Dataset) -> ChosenModel:
        if has_folds := min(self.inner_folds, len(data)) > 1:
            folds = cross_validation_folds(data, min(self.inner_folds, len(data)), JavaRandom(self.seed))
            errors = _held_out_errors(self.members, data, folds)
            model = self.members[errors.argmin()].fit(data.take(folds.rows))
        else:
            data = data.take(JavaRandom(self.seed).permutation(len(data)))
            models = fit_each(lambda place: self.members[place].fit(data), len(self.members))
            totals = [_total_error(each, each.predict(data), data, data.class_prior()) for each in models]
            errors = _mean_errors(totals, data)
            model = models[errors.argmin()]
        specs = tuple(member.spec() for member in self.members)
        text = f"MultiScheme selection using {'cross validation error' if has_folds else 'error on training data'}"
        text += " from the following:\n" + "".join(f"\t{spec}\n" for spec in specs)
        return ChosenModel(model, f"{text}Selected scheme: {specs[errors.argmin()]}\n\n", specs, errors)


class _Range(NamedTuple):
    name: str
    low: float
    high: float | str  # or A for the number of columns, or I for that of rows
    steps: int
    rounds: bool

    def axis(self, high: float) -> Axis:
        """The values grow by repeated addition, as Weka's do, but rounding never costs the last one."""
        step = (high - self.low) / max(self.steps - 1, 1)
        values = np.cumsum([self.low] + [step] * (self.steps - 1)).clip(None, max(high, self.low))
        values = np.rint(values) + 0.0 if self.rounds else values
        return Axis(self.name, list(dict.fromkeys(plain(v) if v.is_integer() else full(v) for v in values.tolist())))


class _RangeType(ValueType):
    metavar = "RANGE"
    allowed = 'an option, its least and greatest value, and a number of steps, as in "C 0.1 0.5 5"'

    def convert(self, value: Any) -> str:
        name, low, high, steps, rounds = self.parse(value)
        return f"{name} {full(low)} {high if isinstance(high, str) else full(high)} {full(steps)}{' R' * rounds}"

    @staticmethod
    def parse(text: str) -> _Range:
        name, low, high, steps, *rest = text.split()
        numbers = float(low), float(low if high.upper() in ("A", "I") else high), float(steps)
        is_sound = math.isfinite(numbers[1] - numbers[0]) and numbers[0] <= numbers[1] and rest in ([], ["R"], ["r"])
        if not (is_sound and 1 <= numbers[2] <= MOST_VARIANTS):
            raise ValueError
        top = high.upper() if high.isalpha() else numbers[1]
        return _Range(name.lstrip("-"), numbers[0], top, int(numbers[2]), bool(rest))


class CVParameterSelection(Classifier):
    """Try ranges of a classifier's options by cross-validation, and train the best on all the rows.

    In a range, A is the number of columns and I the number of rows. End a range with R to round its values.
    --grid does the same for lists of values, and for any metric.
    """

    example = 'wekalike classify CVParameterSelection datasets/iris.arff -P "C 0.1 0.5 3" -X 3 -W J48'

    ranges: tuple[str, ...] = option(
        "-P", (), 'A range to try, as in "C 0.1 0.5 5". Repeat for more.', _RangeType(), long="--range", repeats=True
    )
    inner_folds: int = integer("-X", 10, "Folds used to compare the values.", low=2)
    seed: int = integer("-S", 1, "Seed of the inner folds.")
    classifier: Classifier = base_scheme("ZeroR", "The classifier. Its other options follow --.")

    def check(self) -> None:
        for each in map(_RangeType.parse, self.ranges):
            if not Axis(each.name, []).find(self.classifier):
                raise UsageError(f"-P names '{each.name}', which is not an option of {self.classifier.name}. Check -W.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()

    def train(self, data: Dataset) -> ChosenModel:
        count, ranges = min(self.inner_folds, len(data)), list(map(_RangeType.parse, self.ranges))
        counted: dict[float | str, int] = {"I": len(data) + len(data) // -count}
        counted["A"] = len(data.attributes) - len(data.header.text_columns)
        highs = [counted[each.high] if isinstance(each.high, str) else each.high for each in ranges]
        try:
            settings, schemes = zip(*variants(self.classifier, list(map(_Range.axis, ranges, highs))), strict=True)
        except UsageError as error:
            raise UsageError(f"{error} Change the range of -P, or end it with R to round its values.") from None
        errors, best = np.full(len(schemes), np.nan), 0
        if count > 1 and len(schemes) > 1:
            errors = _held_out_errors(schemes, data, cross_validation_folds(data, count, JavaRandom(self.seed)))
            best = int(errors.argmin())
        text = f"Cross-validated Parameter selection.\nClassifier: {self.classifier.words()[0]}\n"
        for each, high in zip(ranges, highs, strict=True):
            text += f"Cross-validation Parameter: '-{each.name}' ranged from {full(each.low)} "
            text += f"to {high if isinstance(each.high, str) else full(high)} with {full(each.steps)} steps\n"
        text += f"Classifier Options: {_options_text(settings[best], schemes[best])}\n\n"
        return ChosenModel(schemes[best].fit(data), text, settings, errors)


def _options_text(setting: str, scheme: Classifier) -> str:
    """The options that were searched, and then the others."""
    searched, (_, *others) = [], scheme.spec_words()
    for name, _, value in (pair.partition("=") for pair in setting.split()):
        if f"-{name}" in others[: [*others, "--"].index("--")]:
            del others[(at := others.index(f"-{name}")) : at + 2]
            searched += [f"-{name}", value]
    return join_words(searched + others)


def _held_out_errors(schemes: Sequence[Classifier], data: Dataset, folds: Folds) -> Floats:
    tasks = [(scheme, fold) for scheme in schemes for fold in range(len(folds))]
    totals = spread("Trying the candidates", _fold_error, (data, folds), tasks)
    return _mean_errors([sum(totals[part]) for part in blocks(len(tasks), len(folds))], data)


def _fold_error(shared: tuple[Dataset, Folds], task: tuple[Classifier, int]) -> float:
    """Weka shuffles each of these training sets by a fresh generator of seed 1."""
    (data, folds), (scheme, fold) = shared, task
    test: Ints = folds[fold][1]
    training = folds.rows[~np.isin(folds.rows, test)]
    model, scored = fit_fold(scheme, data, training[JavaRandom(1).permutation(len(training))], test)
    return _total_error(model, scored.predicted, data.take(test), scored.prior)


def _total_error(model: ClassifierModel, predicted: Floats, data: Dataset, prior: Floats) -> float:
    """The weight of the wrong rows, or the squared error. An unanswered row is wrong, or is charged as ZeroR is."""
    chosen = choices(model, predicted, data.header.target.is_nominal)
    if data.header.target.is_nominal:
        return float(data.weights[chosen != data.targets()].sum())
    return float((data.weights * (np.where(np.isnan(chosen), prior[0], chosen) - data.targets()) ** 2).sum())


def _mean_errors(totals: list[float], data: Dataset) -> Floats:
    means = np.array(totals) / data.weights.sum()
    return means if data.header.target.is_nominal else np.sqrt(means)


class ChosenModel(ClassifierWrapper, tag="chosen-model"):
    account: str  # the text above the model's
    candidates: tuple[str, ...]
    errors: Floats  # the share of wrong rows or the RMSE; NaN where there was nothing to compare

    def check(self, header: Header) -> None:
        require(self.candidates, "nothing was tried")
        require_shape(self.errors, (len(self.candidates),), "the errors of the candidates")
        super().check(header)

    def describe(self, header: Header) -> str:
        return self.account + super().describe(header)

    def facts(self, header: Header) -> dict[str, Any]:
        tried = [{"settings": text, "score": error} for text, error in zip(self.candidates, self.errors, strict=True)]
        metric = "error" if header.target.is_nominal else "rmse"
        search = {"metric": metric, "chosen": self.candidates[self.errors.argmin()], "tried": tried}
        return {**super().facts(header), "search": search}
