"""Layers of weights, and rows passed forwards and backwards through them in batches."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from wekalike.classifiers.networks.network_loops import ACTIVATIONS, activate_rows
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.model import Record, require, require_shape

_BLOCK_CELLS = 2**16


class Network(Record, tag="network"):
    sizes: tuple[int, ...]  # the inputs, each hidden layer and the outputs
    weights: Floats  # layer by layer: the biases, and then the weights that leave each input
    activation: str
    output_activation: str

    def check(self, input_count: int, output_count: int) -> None:
        require(len(self.sizes) > 1 and min(self.sizes[1:]) > 0, "a layer has no nodes")
        require((self.sizes[0], self.sizes[-1]) == (input_count, output_count), "the network does not fit the columns")
        require_shape(self.weights, (weight_count(self.sizes),), "the network's weights")
        require(np.isfinite(self.weights).all(), "a weight is no number")
        require({self.activation, self.output_activation} <= set(ACTIVATIONS), "an activation is unknown")

    @property
    def block_rows(self) -> int:
        """How many rows to pass at once: few enough for the cache, and enough to keep BLAS busy."""
        return max(128, _BLOCK_CELLS // max(self.sizes))

    @property
    def activations(self) -> list[str]:
        """Of each layer."""
        return [self.activation] * (len(self.sizes) - 2) + [self.output_activation]

    def with_weights(self, weights: Floats) -> Network:
        return Network(self.sizes, weights, self.activation, self.output_activation)

    def layers(self, values: Floats | None = None) -> list[Floats]:
        """Views of the weights, or of `values` laid out like them: a row of biases, then a row for each input."""
        rest, matrices = self.weights if values is None else values, []
        for inputs, nodes in pairwise(self.sizes):
            matrices.append(rest[: (inputs + 1) * nodes].reshape(inputs + 1, nodes))
            rest = rest[(inputs + 1) * nodes :]
        return matrices

    def forward(self, inputs: Floats) -> tuple[list[Floats], list[Floats]]:
        """The inputs and each layer's outputs; and each layer's derivatives by its sums."""
        values, slopes = [inputs], []
        for layer, kind in zip(self.layers(), self.activations, strict=True):
            sums = values[-1] @ layer[1:]
            sums += layer[0]
            slopes.append(np.empty_like(sums))
            activate_rows(ACTIVATIONS.index(kind), sums, slopes[-1])
            values.append(sums)
        return values, slopes

    def outputs(self, inputs: Floats) -> Floats:
        return self.forward(inputs)[0][-1]

    def backward(self, by_outputs: Floats, slopes: list[Floats]) -> list[Floats]:
        """From some quantity's derivatives by the outputs, its derivatives by each layer's sums."""
        deltas = [by_outputs * slopes[-1]]
        for layer, slope in zip(self.layers()[:0:-1], slopes[-2::-1], strict=True):
            deltas.insert(0, deltas[0] @ layer[1:].T)
            deltas[0] *= slope
        return deltas


def weight_count(sizes: tuple[int, ...]) -> int:
    return sum((inputs + 1) * nodes for inputs, nodes in pairwise(sizes))


def blank_network(sizes: tuple[int, ...], activation: str, output_activation: str) -> Network:
    return Network(sizes, np.zeros(weight_count(sizes)), activation, output_activation)


def randomised(network: Network, random: JavaRandom, *, small: bool) -> Network:
    """Weights drawn in Weka's order: within ±0.05 if `small`, or else within ±sqrt(6 / (inputs + nodes))."""
    weights = np.empty_like(network.weights)
    layers = network.layers(weights)
    *hidden, last = layers
    parts = [last[0], *(layer[0] for layer in hidden[:1]), *(layer.T for layer in hidden[1:]), layers[0][1:]]
    for part in parts + [last[1:]] * bool(hidden):
        part[...] = random.doubles(part.size).reshape(part.shape) * 0.1 - 0.05
    if not small:
        for layer in layers:
            layer *= np.sqrt(6 / (sum(layer.shape) - 1)) / 0.05
    return network.with_weights(weights)
