"""What M5P and LMT share: a tree with a linear model at each node."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import field
from itertools import count
from typing import Any

import numpy as np

from wekalike.classifiers.linear.pieces import LinearPieces
from wekalike.classifiers.trees.listing import Lister
from wekalike.classifiers.trees.printing import PrintedTree
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import require


class ModelLister(Lister):
    """Leaves are numbered from 1, in the order in which they print."""

    def __init__(self, model: ModelTree, header: Header) -> None:
        super().__init__(model, header)
        self._name, self._numbers = model.leaf_name, count(1)

    def leaf_text(self, node: int, parent: int, estimate: float, prediction: str | float | None) -> str:
        return self._name(next(self._numbers), node, parent)

    def leaf_nodes(self) -> list[int]:
        """The node whose model each leaf has. A branch that no row took has its parent's."""
        return [
            each.parent_node if each.node < 0 else each.node for each in self.visits if not self._is_test(each.node)
        ]


class ModelTree(PrintedTree):
    """A row gets the model of the node at which it stops. The tallies only describe the training rows."""

    lister = ModelLister

    pieces: LinearPieces = field(kw_only=True)

    @abstractmethod
    def leaf_name(self, number: int, node: int, parent: int) -> str:
        """`node` is -1 for a branch that no row took."""

    @abstractmethod
    def leaf_models(self, header: Header) -> list[dict[str, Any]]:
        """The facts about each leaf's model."""

    def leaf_nodes(self, header: Header) -> list[int]:
        return ModelLister(self, header).leaf_nodes()

    def check(self, header: Header) -> None:
        super().check(header)
        require(self.count == 1, "a model tree has several roots")

    def takes_blocks(self) -> bool:
        return False

    def sums(self, data: Dataset, inputs: Dataset) -> Floats:
        """`inputs` are the same rows, in the columns of the linear models."""
        return self.pieces.sums(inputs, self.leaves(data).astype(np.int64))

    def add_up(self, data: Dataset) -> Floats:
        predicted = self.predict(data)
        return predicted if data.header.target.is_nominal else np.hstack([predicted, np.ones_like(predicted)])

    def facts(self, header: Header) -> dict[str, Any]:
        return {**super().facts(header), "models": self.leaf_models(header)}
