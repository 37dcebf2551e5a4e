"""What Perceptron and Adaline share: nodes that sum the inputs directly, one for each class against the rest."""

from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.classifiers.networks.coding import Coding
from wekalike.classifiers.networks.network import blank_network
from wekalike.classifiers.networks.network_model import NetworkModel
from wekalike.classifiers.networks.objective import Objective
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.model import require
from wekalike.core.text_table import named_line


def single_layer(data: Dataset, coding: Coding, seed: int, activation: str) -> Objective:
    """Shuffled rows, and weights of 0."""
    if not data.header.inputs:
        raise DataError("The class is the only column, so there is nothing to learn from. Add columns, or use ZeroR.")
    examples = coding.examples(data, JavaRandom(seed).permutation(len(data)))
    if data.header.output_count == 2:
        examples = examples._replace(targets=examples.targets - 1)
    network = blank_network((len(coding.middles), len(_node_names(data.header))), activation, activation)
    return Objective(network, examples)


def _node_names(header: Header) -> tuple[str, ...]:
    """Of two classes, only the second needs a node."""
    labels = header.target.labels
    return labels[1:] if len(labels) == 2 else labels or (header.target.name,)


class SingleLayerModel(NetworkModel, tag="single-layer-model"):
    def check(self, header: Header) -> None:
        super().check(header)
        require(len(self.network.sizes) == 2, "the network has hidden layers")

    def node_count(self, header: Header) -> int:
        return len(_node_names(header))

    def outputs(self, inputs: Floats) -> Floats:
        """The sums themselves: the highest wins even where no node fires, or several do."""
        return replace(self.network, output_activation="linear").outputs(inputs)

    def distributions(self, outputs: Floats) -> Floats:
        fires = self.network.output_activation == "step"
        if len(self.prior) == 2:
            outputs = np.hstack([(0 if fires else 1) - outputs, outputs])
        if fires:
            return (outputs.argmax(axis=1)[:, None] == np.arange(len(self.prior))).astype(np.float64)
        return super().distributions(np.maximum(outputs, 0))

    def describe(self, header: Header) -> str:
        facts = self.facts(header)
        rows = [("", facts["outputs"])]
        for name, weights in zip([*facts["inputs"], "Bias"], [*facts["weights"], facts["biases"]], strict=True):
            rows.append((name, [f"{weight + 0:.6g}" for weight in weights.tolist()]))
        name_width = max(len(name) for name, _ in rows)
        width = 2 + max(len(cell) for _, cells in rows for cell in cells)
        lines = (named_line(name, name_width, cells, width) for name, cells in rows)
        return f"{self.history.trainer} weights, in the columns' own units\n\n" + "".join(lines)

    def facts(self, header: Header) -> dict[str, Any]:
        coding, (layer,) = self.coding, self.network.layers()
        with np.errstate(all="ignore"):
            weights = layer[1:] * coding.class_half / coding.halves[:, None]
            biases = layer[0] * coding.class_half + coding.class_middle - coding.middles @ weights
        return {
            "inputs": coding.names(header),
            "outputs": _node_names(header),
            "weights": weights,
            "biases": biases,
            "training": self.history.facts(),
        }
