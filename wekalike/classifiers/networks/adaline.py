"""Widrow and Hoff's adaptive linear element."""

import numpy as np

from wekalike.classifiers.networks.backpropagation import online
from wekalike.classifiers.networks.coding import Examples, fit_coding
from wekalike.classifiers.networks.single_layer import SingleLayerModel, single_layer
from wekalike.classifiers.networks.training import MOST_EPOCHS, Epochs, Overflow, Training, has_run_away
from wekalike.core.data import Dataset
from wekalike.core.errors import WekalikeError
from wekalike.core.monitor import progress
from wekalike.core.options.declarations import integer, real
from wekalike.core.schemes.contract import Classifier

_SETTLED_SHARE = 1e-5
_NEGLIGIBLE_ERROR = 1e-12


class Adaline(Classifier):
    """The Widrow-Hoff rule: a linear formula fitted by least mean squares, row by row.

    It predicts numbers, or labels with one formula for each class against the rest.
    """

    example = "wekalike classify Adaline datasets/diabetes.arff"

    learning_rate: float | None = real(
        "-L", None, "The learning rate. By default, one that cannot diverge.", above=0, high=1
    )
    epochs: int = integer("-N", 500, "The maximum number of epochs (passes over the rows).", low=1, high=MOST_EPOCHS)
    seed: int = integer("-S", 0, "Seed of the row order.")

    def train(self, data: Dataset) -> SingleLayerModel:
        coding = fit_coding(data)
        objective = single_layer(data, coding, self.seed, "linear")
        safe_rate = _safe_rate(objective.examples)
        rate = self.learning_rate or safe_rate
        training = Training(objective.network.weights)
        try:
            with progress("Training Adaline", self.epochs) as step:
                training.run(_until_settled(online(objective, step, rate)), step)
            if has_run_away(objective, training.weights):
                raise Overflow
        except Overflow:
            raise WekalikeError(
                f"Adaline diverged at the rate {rate:g}. Remove -L, and it will use {safe_rate:.2g}."
            ) from None
        network = objective.network.with_weights(training.weights)
        return SingleLayerModel(coding, network, data.class_prior(), training.history(self.name, rate))


def _safe_rate(examples: Examples) -> float:
    """A step removes rate * weight * |x|² of its row's error. Holding that to a tenth keeps the rule steady."""
    squares = 1 + np.einsum("ij,ij->i", examples.inputs, examples.inputs)
    return 0.1 / max(float((examples.weights * squares).max()), 1e-100)


def _until_settled(epochs: Epochs) -> Epochs:
    previous = np.inf
    for weights, (error,) in epochs:
        yield weights, [error]
        if abs(previous - error) <= _SETTLED_SHARE * error or error < _NEGLIGIBLE_ERROR:
            return
        previous = error
