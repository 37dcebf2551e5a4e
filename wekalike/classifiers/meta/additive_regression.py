"""Members that are trained in turn, each on what the earlier ones left unexplained."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import MOST_MEMBERS, Sample
from wekalike.classifiers.meta.other_class import Regressions, header_with_class, require_regression
from wekalike.core.data import Attribute, Dataset, Header, running_sum
from wekalike.core.monitor import progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING, base_scheme
from wekalike.core.schemes.wrappers import Committee

_LEAST_GAIN = 1e-6


class AdditiveRegression(Classifier):
    """Boost a regression scheme: each member learns the errors of those before it.

    A smaller -S with more rounds usually predicts better.
    """

    example = "wekalike classify AdditiveRegression datasets/cpu.arff -S 0.5 -I 30"
    ignored = {**HOUSEKEEPING, "-resume": 0}

    shrinkage: float = real("-S", 1.0, "Shrinkage: each member is multiplied by this.", above=0, high=1e6)
    absolute_error: bool = flag("-A", "Start from the median, and measure absolute errors, not squared ones.")
    rounds: int = integer("-I", 10, "The maximum number of members.", low=1, high=MOST_MEMBERS)
    classifier: Classifier = base_scheme("DecisionStump", "The regression scheme. Its options follow --.")

    def check(self) -> None:
        require_regression(self, self.classifier)

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(nominal_class=False)

    def train(self, data: Dataset) -> AdditiveModel:
        targets, every_row = data.targets(), Sample(np.arange(len(data)), data.weights)
        start = float(np.sort(targets)[(len(data) - 1) // 2] if self.absolute_error else data.class_prior()[0])
        residuals, members = targets - start, []
        regressions = Regressions(self.classifier, data, Attribute(data.header.target.name))
        error = self._error(residuals, data.weights)
        least_gain = _LEAST_GAIN * min(error, 1)  # so that a class in small units is boosted as far as any other
        with progress("Boosting", self.rounds) as step:
            for _ in range(self.rounds):
                member, values = regressions.fit(self.classifier, residuals, every_row)
                members.append(member)
                residuals = residuals - self.shrinkage * values
                before, error = error, self._error(residuals, data.weights)
                if not before - error > least_gain:
                    break
                step.advance()
        return AdditiveModel(tuple(members), self.classifier.words()[0], start, self.shrinkage)

    def _error(self, residuals: Floats, weights: Floats) -> float:
        return running_sum(weights * (np.abs(residuals) if self.absolute_error else residuals * residuals))


class AdditiveModel(Committee, tag="additive-regression"):
    base: str
    start: float
    shrinkage: float

    def check(self, header: Header) -> None:
        require(header.target.is_numeric, "an additive model has a class of labels")
        require(math.isfinite(self.start + self.shrinkage), "the first prediction is not a number")
        super().check(header)

    def predict(self, data: Dataset) -> Floats:
        sums = np.full((len(data), 1), float(self.start))
        with progress("Adding up the members", len(self.members)) as step:
            for member in self.members:
                sums += self.shrinkage * np.nan_to_num(member.predict(data))
                step.advance()
        return sums

    def describe(self, header: Header) -> str:
        inner = header_with_class(header, Attribute(header.target.name))
        return (
            f"Additive Regression\n\nInitial prediction: {full(self.start)}\n\nBase classifier {self.base}\n\n"
            f"{len(self.members)} models generated.\n"
        ) + "".join(f"\nModel number {place}\n\n{each.describe(inner)}\n" for place, each in enumerate(self.members))

    def facts(self, header: Header) -> dict[str, Any]:
        members = [member.facts(header) for member in self.members]
        return {"start": self.start, "shrinkage": self.shrinkage, "members": members}
