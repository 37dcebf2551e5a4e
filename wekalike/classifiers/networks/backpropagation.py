"""The trainers that step down the gradient at a given rate: after each row, each mini-batch or each epoch."""

from itertools import count

import numpy as np

from wekalike.classifiers.networks.network_loops import OnlineNetwork
from wekalike.classifiers.networks.objective import Objective
from wekalike.classifiers.networks.training import Epochs
from wekalike.core.monitor import Step
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks

_UPDATES_PER_CALL = 50_000_000
_ROW_OVERHEAD = 100  # in weight updates
_ADAM_SHARE = 1 / 30  # Adam's steps do not shrink with the gradient, so Weka's usual rates would be far too long


def online(
    objective: Objective, step: Step, rate: float, momentum: float = 0, decay: bool = False, *, together: bool = False
) -> Epochs:
    """An epoch's error is gathered as its rows are visited. With `together`, short epochs run many at a time."""
    network, rows, epochs = objective.network, len(objective.examples.weights), int(step.total)
    learner = OnlineNetwork(network, objective.examples, momentum, objective.weight_decay)
    visits = max(1, _UPDATES_PER_CALL // (len(network.weights) + _ROW_OVERHEAD))
    squares = np.zeros(epochs)
    stride = max(1, visits // rows) if together else 1
    for first in range(0, epochs, stride):
        last = min(first + stride, epochs)
        for part in blocks((last - first) * rows, visits):
            learner.visit(first * rows + part.start, part.stop - part.start, rate, decay, squares)
            step.advance(0)
        yield learner.weights(), (squares[first:last] / (objective.total_weight * network.sizes[-1])).tolist()


def batch(objective: Objective, rate: float, momentum: float, decay: bool) -> Epochs:
    """The rate adapts, since no fixed one suits a mean gradient: a step that raises the loss is taken back."""
    weights = objective.network.weights
    loss, gradient = objective.loss_and_gradient(weights)
    change = np.zeros_like(weights)
    for epoch in count(1):
        change = momentum * change - rate / (epoch if decay else 1) * gradient
        new_loss, new_gradient = objective.loss_and_gradient(weights + change)
        if new_loss <= loss:
            weights, loss, gradient = weights + change, new_loss, new_gradient
            rate = min(rate * 1.05, 1e6)
        else:
            change, rate = np.zeros_like(weights), rate / 2
        yield weights, [objective.error_at(weights, loss)]


def minibatch(
    objective: Objective, step: Step, rate: float, decay: bool, size: int | None, random: JavaRandom
) -> Epochs:
    """Adam. The mini-batches keep their rows, and take a new order in each epoch."""
    rows, weights = len(objective.examples.weights), objective.network.weights
    batches = blocks(rows, size or min(max(rows // 8, 16), 256))
    mean, square, steps = np.zeros_like(weights), np.zeros_like(weights), 0
    for epoch in count(1):
        error, length = 0.0, _ADAM_SHARE * rate / (epoch if decay else 1)
        for chosen in map(batches.__getitem__, random.permutation(len(batches))):
            loss, gradient = objective.loss_and_gradient(weights, chosen)
            error += objective.error_at(weights, loss) * (chosen.stop - chosen.start) / rows
            steps += 1
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            weights = weights - length / (1 - 0.9**steps) * mean / (np.sqrt(square / (1 - 0.999**steps)) + 1e-8)
            step.advance(0)
        yield weights, [error]
