"""A trained multilayer perceptron: its predictions, and its weights as Weka lists them."""

from typing import Any

import numpy as np

from wekalike.classifiers.networks.coding import Coding
from wekalike.classifiers.networks.network import Network
from wekalike.classifiers.networks.training import History
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.model import ClassifierModel, require_shape


class NetworkModel(ClassifierModel, tag="network-model"):
    coding: Coding
    network: Network
    prior: Floats  # for a row that turns every output off
    history: History

    def check(self, header: Header) -> None:
        self.coding.check(header)
        self.network.check(len(self.coding.middles), self.node_count(header))
        require_shape(self.prior, (header.output_count,), "the class shares")
        self.history.check()

    def node_count(self, header: Header) -> int:
        """The nodes of the output layer."""
        return header.output_count

    def predict(self, data: Dataset) -> Floats:
        outputs = self.coding.map_inputs(self.outputs, self.network.sizes[-1], data)
        if data.header.target.is_nominal:
            return self.distributions(outputs)
        return outputs * self.coding.class_half + self.coding.class_middle

    def outputs(self, inputs: Floats) -> Floats:
        parts = blocks(len(inputs), self.network.block_rows)
        return np.concatenate([self.network.outputs(inputs[rows]) for rows in parts])

    def distributions(self, outputs: Floats) -> Floats:
        totals = outputs.sum(axis=1, keepdims=True)
        return np.divide(outputs, totals, out=np.tile(self.prior, (len(outputs), 1)), where=totals > 0)

    def describe(self, header: Header) -> str:
        """Nodes are numbered from the outputs, and then through the hidden layers from the input side."""
        network, texts = self.network, []
        sources, first = [f"Attrib {name}" for name in self.coding.names(header)], network.sizes[-1]
        *hidden, last = network.layers()
        for layer in hidden:
            texts.append(_nodes_text(layer, network.activation, first, sources))
            sources = [f"Node {first + node}" for node in range(layer.shape[1])]
            first += len(sources)
        labels = header.target.labels or ("",)
        classes = (f"Class {label}\n    Input\n    Node {node}\n" for node, label in enumerate(labels))
        return "".join([_nodes_text(last, network.output_activation, 0, sources), *texts, *classes])

    def training_text(self) -> str:
        return self.history.text()

    def facts(self, header: Header) -> dict[str, Any]:
        coding, network = self.coding, self.network
        return {
            "inputs": coding.names(header),
            "input_middles": coding.middles,
            "input_halves": coding.halves,
            "outputs": header.target.labels or (header.target.name,),
            "output_middle": coding.class_middle,
            "output_half": coding.class_half,
            "layers": [
                {"activation": kind, "biases": layer[0], "weights": layer[1:]}
                for layer, kind in zip(network.layers(), network.activations, strict=True)
            ],
            "training": self.history.facts(),
        }


def _nodes_text(layer: Floats, activation: str, first: int, sources: list[str]) -> str:
    names = [f"    {name}    " for name in ["Threshold", *sources]]
    return "".join(
        f"{activation.capitalize()} Node {node}\n    Inputs    Weights\n"
        + "".join([f"{name}{full(weight)}\n" for name, weight in zip(names, weights.tolist(), strict=True)])
        for node, weights in enumerate(layer.T, first)
    )
