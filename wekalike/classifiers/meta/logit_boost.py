"""Friedman, Hastie and Tibshirani's additive logistic regression."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import MOST_MEMBERS, Sample, heaviest_rows
from wekalike.classifiers.meta.other_class import (
    Regressions,
    header_with_class,
    predict_as,
    require_regression,
    without_class_values,
)
from wekalike.classifiers.softmax import softmax
from wekalike.core.data import Attribute, Dataset, Header, running_sum
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING, base_scheme
from wekalike.evaluation.draws import weighted_draws

_RESPONSE = Attribute("'pseudo class'")
_TWO_CLASSES = (
    "Two-class case: second classifier predicts additive inverse of first classifier "
    "and is not explicitly computed.\n\n"
)


class LogitBoost(Classifier):
    """Boost a regression scheme, so that the members add up to the log odds of each class.

    It gives better probabilities than AdaBoostM1, and its stumps cope with many classes.
    """

    example = "wekalike classify LogitBoost datasets/glass.arff -I 20"
    ignored = {**HOUSEKEEPING, "-O": 1, "-E": 1, "-resume": 0}

    resample: bool = flag("-Q", "Sample the rows by weight instead of giving the members weights.")
    estimated_priors: bool = flag("-use-estimated-priors", "Start from the shares of the classes, not from equal ones.")
    weight_percent: int = integer(
        "-P", 100, "Train on the heaviest rows, up to this percentage of the weight.", low=1, high=100
    )
    min_change: float = real("-L", -sys.float_info.max, "Stop once a round changes the log loss by less than this.")
    shrinkage: float = real("-H", 1.0, "Shrinkage: each member is multiplied by this.", above=0, high=1e6)
    max_response: float = real("-Z", 3.0, "The limit on the working responses that members learn.", above=0, high=1e6)
    seed: int = integer("-S", 1, "The seed of the draws, or without -Q of the members.")
    rounds: int = integer(
        "-I", 10, "The maximum number of rounds. Each adds a member per class.", low=1, high=MOST_MEMBERS
    )
    classifier: Classifier = base_scheme("DecisionStump", "The regression scheme. Its options follow --.")

    def check(self) -> None:
        require_regression(self, self.classifier)
        if self.resample and self.weight_percent != 100:
            raise UsageError("-Q and -P are two ways to choose the rows of a round. Keep one.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(
            nominal_class=True, numeric_class=False, many_classes=True, weights=True
        )

    def train(self, data: Dataset) -> LogitBoostModel:
        count, classes = data.header.output_count, data.targets().astype(np.int64)
        start = np.zeros(count)
        if self.estimated_priors:
            start = np.log(data.class_prior()) - np.log(data.class_prior()).mean()
        scores, regressions = np.tile(start[:, None], len(data)), Regressions(self.classifier, data, _RESPONSE)
        shares, members = softmax(scores, axis=0), list[ClassifierModel]()
        random = JavaRandom(self.seed) if self.resample or not self.classifier.accepts().weights else None
        # Weka leaves the members' seed alone. So does the default -S, and any other shifts it.
        scheme = self.classifier.reseeded(lambda: (self.classifier.own_seed or 0) + (0 if random else self.seed - 1))

        def fit(task: partial[tuple[Floats, Sample]]) -> tuple[ClassifierModel, Floats]:
            fitted = regressions.fit(scheme, *task())
            step.advance()
            return fitted

        with progress("Boosting", self.rounds * _fitted_count(count)) as step:
            for _ in range(self.rounds):
                tasks = [
                    partial(self._problem, classes == own, shares[own], data.weights, _split_off(random, len(data)))
                    for own in range(_fitted_count(count))
                ]
                models, values = zip(*parallel_map(fit, tasks), strict=True)
                members += models
                scores += _rise(np.stack(values), count, self.shrinkage)
                before, shares = shares, softmax(scores, axis=0)
                if (
                    self.min_change > 0
                    and abs(_loss(before, classes, data) - _loss(shares, classes, data)) < self.min_change
                ):
                    break
        return LogitBoostModel(tuple(members), start, self.shrinkage, self.estimated_priors)

    def _problem(
        self, is_own: Any, shares: Floats, weights: Floats, random: JavaRandom | None
    ) -> tuple[Floats, Sample]:
        """The working response z = (y − p)/(p(1 − p)), clipped, and the rows with their working weights."""
        with np.errstate(divide="ignore", over="ignore"):
            responses = np.where(is_own, 1 / shares, -1 / (1 - shares)).clip(-self.max_response, self.max_response)
        working = weights * ((is_own - shares) / responses)
        total = running_sum(working)
        working = working * (running_sum(weights) / total) if total > 1e-200 else weights
        if random:
            return responses, Sample(weighted_draws(working, len(working), random), np.ones(len(working)))
        rows = heaviest_rows(working, self.weight_percent)
        return responses, Sample(rows, working[rows])


def _split_off(random: JavaRandom | None, draws: int) -> JavaRandom | None:
    """A generator for the next draws, which `random` then skips, so that the classes can be fitted side by side."""
    if random is None:
        return None
    own = JavaRandom(0)
    own.state = random.state
    random.doubles(draws)
    return own


def _fitted_count(classes: int) -> int:
    """Of two classes, the second's member would be minus the first's."""
    return 1 if classes == 2 else classes


def _rise(values: Floats, count: int, shrinkage: float) -> Floats:
    """What a round's members add to the scores. Both have a row for each class."""
    values = shrinkage * (np.concatenate([values, -values]) if count == 2 else values)
    return (values - values.sum(axis=0) / count) * (count - 1) / count


def _loss(shares: Floats, classes: Ints, data: Dataset) -> float:
    return float(np.average(-np.log(shares[classes, np.arange(len(classes))].clip(1e-300)), weights=data.weights))


class LogitBoostModel(ClassifierModel, tag="logit-boost"):
    members: tuple[ClassifierModel, ...]  # round by round
    start: Floats
    shrinkage: float
    prints_start: bool

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "a boosted model has a numeric class")
        require_shape(self.start, (header.output_count,), "the first scores")
        require(np.isfinite(self.start).all() and 0 < self.shrinkage <= 1e6, "a score is out of range")
        require(len(self.members) % _fitted_count(len(self.start)) == 0, "a round lacks a member")
        for member in self.members:
            member.check(header_with_class(header, _RESPONSE))

    def _rounds(self) -> list[tuple[ClassifierModel, ...]]:
        return [self.members[part] for part in blocks(len(self.members), _fitted_count(len(self.start)))]

    def predict(self, data: Dataset) -> Floats:
        blanked, scores = without_class_values(data), np.tile(self.start[:, None], len(data))
        with progress("Adding up the members", len(self.members)) as step:
            for members in self._rounds():
                values = np.stack([predict_as(member, blanked, _RESPONSE)[:, 0] for member in members])
                scores += _rise(np.nan_to_num(values), len(self.start), self.shrinkage)
                step.advance(len(members))
        return np.ascontiguousarray(softmax(scores, axis=0).T)

    def describe(self, header: Header) -> str:
        target, inner, text = header.target, header_with_class(header, _RESPONSE), []
        titles = [f"\n\tClass {number} ({target.name}={label})" for number, label in enumerate(target.labels, 1)]
        if self.prints_start:
            starts = (f"{title}: {short(score, 2)}\n" for title, score in zip(titles, self.start, strict=True))
            text += ["Initial Fs: \n", *starts, "\n"]
        text.append("LogitBoost: Base classifiers and their weights: \n")
        for number, members in enumerate(self._rounds(), 1):
            text.append(f"\nIteration {number}")
            text += [f"{title}\n\n{member.describe(inner)}\n" for title, member in zip(titles, members, strict=False)]
            text.append(_TWO_CLASSES * (len(titles) == 2))
        return "".join(text) + f"Number of performed iterations: {len(self._rounds())}\n"

    def facts(self, header: Header) -> dict[str, Any]:
        inner = header_with_class(header, _RESPONSE)
        rounds = [[member.facts(inner) for member in members] for members in self._rounds()]
        return {"classes": header.target.labels, "start": self.start, "shrinkage": self.shrinkage, "rounds": rounds}
