"""Labels predicted by a regression scheme."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import average_votes, fit_each
from wekalike.classifiers.meta.other_class import (
    header_with_class,
    predict_as,
    require_regression,
    with_class_values,
    without_class_values,
)
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import Committee


class ClassificationViaRegression(Classifier):
    """Predict labels with a regression scheme, which learns 1 for each class's rows and 0 for the others."""

    example = "wekalike classify ClassificationViaRegression datasets/iris.arff -W LinearRegression"

    classifier: Classifier = base_scheme("M5P", "The regression scheme. Its options follow --.")

    def check(self) -> None:
        require_regression(self, self.classifier)

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(nominal_class=True, numeric_class=False, many_classes=True)

    def train(self, data: Dataset) -> IndicatorModel:
        classes = data.targets()

        def fit(own: int) -> ClassifierModel:
            return self.classifier.fit(with_class_values(data, _indicator(data.header), (classes == own) * 1.0))

        return IndicatorModel(fit_each(fit, data.header.output_count))


def _indicator(header: Header) -> Attribute:
    return Attribute(header.target.name)


class IndicatorModel(Committee, tag="classification-via-regression"):
    def check(self, header: Header) -> None:
        require(len(self.members) == len(header.target.labels), "the members do not match the classes")
        super().check(header_with_class(header, _indicator(header)))

    def predict(self, data: Dataset) -> Floats:
        blanked = without_class_values(data)
        values = np.hstack([predict_as(member, blanked, _indicator(data.header)) for member in self.members])
        return average_votes(np.where(np.isnan(values).any(axis=1, keepdims=True), 0, values.clip(0, 1)), data.header)

    def describe(self, header: Header) -> str:
        inner = header_with_class(header, _indicator(header))
        return "Classification via Regression\n\n" + "".join(
            f"Classifier for class with index {own}:\n\n{member.describe(inner)}\n\n"
            for own, member in enumerate(self.members)
        )

    def facts(self, header: Header) -> dict[str, Any]:
        inner = header_with_class(header, _indicator(header))
        return {"classes": header.target.labels, "members": [member.facts(inner) for member in self.members]}
