"""Rosenblatt's perceptron."""

from dataclasses import replace

from wekalike.classifiers.networks.backpropagation import online
from wekalike.classifiers.networks.coding import fit_coding
from wekalike.classifiers.networks.objective import Objective
from wekalike.classifiers.networks.single_layer import SingleLayerModel, single_layer
from wekalike.classifiers.networks.training import MOST_EPOCHS, Epochs, Training
from wekalike.core.data import Dataset
from wekalike.core.monitor import notice, progress
from wekalike.core.options.declarations import integer, real
from wekalike.core.schemes.contract import Accepts, Classifier


class Perceptron(Classifier):
    """Rosenblatt's rule, which finds a plane between the classes if there is one.

    Only a misclassified row changes the weights. If the rule does not converge, the weights of the
    best epoch are kept.
    """

    example = "wekalike classify Perceptron datasets/vote.arff"

    learning_rate: float = real("-L", 1.0, "The learning rate, which only scales the weights.", above=0, high=1e6)
    epochs: int = integer("-N", 100, "The maximum number of epochs (passes over the rows).", low=1, high=MOST_EPOCHS)
    seed: int = integer("-S", 0, "Seed of the row order.")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> SingleLayerModel:
        coding = fit_coding(data)
        objective = single_layer(data, coding, self.seed, "step")
        training = Training(objective.network.weights, keep_best=True)
        with progress("Training the perceptron", self.epochs) as step:
            training.run(_until_separated(objective, online(objective, step, self.learning_rate)), step)
        history = training.history(self.name, self.learning_rate)
        separated = history.training_errors[-1] == 0
        if not separated:
            notice(
                f"Perceptron did not converge in {self.epochs} epochs: the classes may not be linearly separable. "
                "Raise -N, or use MultilayerPerceptron."
            )
        history = replace(history, stop_reason="separated" if separated else "not separated")
        return SingleLayerModel(coding, objective.network.with_weights(training.weights), data.class_prior(), history)

    def advice_when_weak(self) -> str:
        return "MultilayerPerceptron can learn boundaries that are not flat."


def _until_separated(objective: Objective, epochs: Epochs) -> Epochs:
    """Each epoch is judged by the share of wrong outputs that its last weights give."""
    for weights, _ in epochs:
        error = objective.error(weights)
        yield weights, [error]
        if error == 0:
            return
