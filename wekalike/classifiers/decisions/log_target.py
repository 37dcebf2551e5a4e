"""Any regression scheme, trained on the logarithm of the class."""

from typing import Any, Literal

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClassifierWrapper

Form = Literal["log", "plus one", "signed"]
_FORMULAS = {"log": "log({0})", "plus one": "log(1 + {0})", "signed": "sign({0}) * log(1 + abs({0}))"}


class LogTarget(Classifier):
    """Train a regression scheme on the logarithm of the class, and turn its predictions back.

    `classify --log-target` is short for it. It suits prices and counts, whose errors grow with their size. If the
    class holds zeros, the logarithm is of 1 plus the class. Negative values are mirrored.
    """

    example = "wekalike classify LogTarget datasets/cpu.arff -W REPTree"
    yields_options = True

    classifier: Classifier = base_scheme("REPTree", "The regression scheme. Its options follow --.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(nominal_class=False)

    def train(self, data: Dataset) -> "LogModel":
        targets, header = data.targets(), data.header
        form: Form = "log" if targets.min() > 0 else "plus one" if targets.min() == 0 else "signed"
        logarithms = np.log(targets) if form == "log" else np.sign(targets) * np.log1p(np.abs(targets))
        learned = data.with_columns({header.target_index: (header.target, logarithms)})
        return LogModel(self.classifier.fit(learned), form)


class LogModel(ClassifierWrapper, tag="log-target"):
    form: Form

    def predict(self, data: Dataset) -> Floats:
        return self.from_logs(self.model.predict(data))

    def from_logs(self, logarithms: Floats) -> Floats:
        largest = np.log(LARGEST_NUMBER)
        logarithms = logarithms.clip(0 if self.form == "plus one" else -largest, largest)
        return np.exp(logarithms) if self.form == "log" else np.sign(logarithms) * np.expm1(np.abs(logarithms))

    def describe(self, header: Header) -> str:
        name = header.target.name
        return (
            f"In this model, {name} stands for {self._learned(header)}. Predictions are turned back into {name}.\n\n"
            + super().describe(header).lstrip("\n")
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {**super().facts(header), "learned_class": self._learned(header)}

    def _learned(self, header: Header) -> str:
        return _FORMULAS[self.form].format(header.target.name)
