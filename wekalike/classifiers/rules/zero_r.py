"""The baseline that ignores every input."""

from typing import Any

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel, require_shape


class ZeroR(Classifier):
    """Predict the commonest class, or the mean.

    Any useful model must beat this one.
    """

    is_baseline = True
    example = "wekalike classify ZeroR datasets/iris.arff"

    def train(self, data: Dataset) -> "ConstantModel":
        return ConstantModel(data.class_prior())


class ConstantModel(ClassifierModel, tag="constant-model"):
    prediction: Floats

    def check(self, header: Header) -> None:
        require_shape(self.prediction, (header.output_count,), "the prediction")

    def predict(self, data: Dataset) -> Floats:
        return np.tile(self.prediction, (len(data), 1))

    def describe(self, header: Header) -> str:
        value = self.facts(header)["predicts"]
        return f"ZeroR predicts class value: {value if header.target.is_nominal else full(value)}"

    def facts(self, header: Header) -> dict[str, Any]:
        if header.target.is_nominal:
            return {"predicts": header.target.labels[self.prediction.argmax()]}
        return {"predicts": self.prediction[0]}
