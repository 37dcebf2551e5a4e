"""What training minimises, and its derivatives by the weights."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from wekalike.classifiers.networks.coding import Examples
from wekalike.classifiers.networks.network import Network
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.threads import blocks, parallel_map

_MOST_PARTS = 8
_JACOBIAN_CELLS = 2**19


class Objective:
    """Half of: the weighted mean of the rows' summed squared errors + decay * the squared weights, biases aside."""

    def __init__(self, network: Network, examples: Examples, weight_decay: float = 0) -> None:
        self.network, self.examples, self.weight_decay = network, examples, weight_decay
        self.total_weight = float(examples.weights.sum()) or 1.0
        self._decays = np.full(len(network.weights), float(weight_decay))
        for layer in network.layers(self._decays):
            layer[0] = 0

    def error(self, weights: Floats) -> float:
        """The mean squared error of an output."""
        return self.error_at(weights, self.loss(weights))

    def error_at(self, weights: Floats, loss: float) -> float:
        """`error`, when the loss is known."""
        return max(2 * (loss - self._penalty(weights)), 0) / self.network.sizes[-1]

    def loss(self, weights: Floats) -> float:
        squares = self._summed(_squares, weights, self.examples, self.network.block_rows)[0]
        return float(squares) / self.total_weight / 2 + self._penalty(weights)

    def loss_and_gradient(self, weights: Floats, rows: slice | None = None) -> tuple[float, Floats]:
        """With `rows`, an estimate from those alone, which are taken to have their share of the total weight."""
        examples = self.examples if rows is None else self.examples.take(rows)
        sums = self._summed(_squares_and_gradient, weights, examples, self.network.block_rows)
        sums /= self.total_weight * len(examples.weights) / len(self.examples.weights)
        return float(sums[0]) / 2 + self._penalty(weights), sums[1:] + self._decays * weights

    def curvature(self, weights: Floats) -> Floats:
        """The Gauss-Newton stand-in for the second derivatives."""
        rows = max(256, _JACOBIAN_CELLS // len(weights))
        return self._summed(_gauss_newton, weights, self.examples, rows) / self.total_weight + np.diag(self._decays)

    def _penalty(self, weights: Floats) -> float:
        return float((self._decays * weights) @ weights) / 2

    def _summed(
        self, function: Callable[[Network, Examples], Floats], weights: Floats, examples: Examples, block_rows: int
    ) -> Floats:
        network = self.network.with_weights(weights)
        if len(examples.weights) <= block_rows:
            return function(network, examples)

        def of_block(rows: slice) -> Floats:
            stop_if_abandoned()
            with np.errstate(all="ignore"):
                return function(network, examples.take(rows))

        pieces = blocks(len(examples.weights), block_rows)
        parts = blocks(len(pieces), -(-len(pieces) // _MOST_PARTS))
        return reduce(np.add, parallel_map(lambda part: reduce(np.add, map(of_block, pieces[part])), parts))


def _squares(network: Network, examples: Examples) -> Floats:
    errors = network.outputs(examples.inputs) - examples.wanted(network.sizes[-1])
    return (examples.weights @ errors**2).sum(keepdims=True)


def _squares_and_gradient(network: Network, examples: Examples) -> Floats:
    values, slopes = network.forward(examples.inputs)
    errors = values.pop() - examples.wanted(network.sizes[-1])
    weighted = errors * examples.weights[:, None]
    sums, ones = np.empty(1 + len(network.weights)), np.ones(len(errors))
    sums[0] = np.vdot(weighted, errors)
    for layer, inputs, deltas in zip(network.layers(sums[1:]), values, network.backward(weighted, slopes), strict=True):
        np.matmul(ones, deltas, out=layer[0])
        np.matmul(inputs.T, deltas, out=layer[1:])
    return sums


def _gauss_newton(network: Network, examples: Examples) -> Floats:
    """J'WJ, where J holds the derivative of each output of each row by each weight."""
    values, slopes = network.forward(examples.inputs)
    count, size = len(examples.weights), len(network.weights)
    sources = [np.vstack([np.ones(count), inputs.T]) for inputs in values[:-1]]
    jacobian, total = np.empty((size, count)), np.zeros((size, size))
    for output in range(network.sizes[-1]):
        chosen, start = np.zeros_like(values[-1]), 0
        chosen[:, output] = np.sqrt(examples.weights)
        for inputs, deltas in zip(sources, network.backward(chosen, slopes), strict=True):
            part = jacobian[start : start + len(inputs) * deltas.shape[1]]
            np.multiply(inputs[:, None], deltas.T.copy(), out=part.reshape(len(inputs), -1, count))
            start += len(part)
        total += jacobian @ jacobian.T
    return total
