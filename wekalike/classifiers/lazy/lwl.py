"""Locally weighted learning: a model for each new row, fitted to the training rows near it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from wekalike.classifiers.lazy.ibk import LinearNNSearch
from wekalike.classifiers.lazy.local_stumps import SortedTable
from wekalike.classifiers.lazy.stored import StoredRows
from wekalike.classifiers.meta.members import Sample, Trainer, trainer_for
from wekalike.classifiers.trees.decision_stump import DecisionStump
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import choice, integer
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import base_scheme, nested
from wekalike.distances.functions import Distance

# A neighbour's factor, from its distance as a share of the farthest neighbour's. The order is that of Weka's -U.
_KERNELS: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda u: 1.0001 - u,
    "epanechnikov": lambda u: 0.75 * (1.0001 - u * u),
    "tricube": lambda u: (1.0001 - u**3) ** 3,
    "inverse-distance": lambda u: 1 / (1 + u),
    "gaussian": lambda u: np.exp(-u * u),
    "constant": np.ones_like,
}
_BLOCK_ROWS = 32
_BLOCK_PAIRS = 200_000
_FARTHEST = 1e300


class LWL(Classifier):
    """For each new row, train a classifier on the training rows, with more weight on the nearer ones.

    The work is done when predicting, and takes one fit for each row. -K makes those fits smaller.
    """

    example = "wekalike classify LWL datasets/cpu.arff -K 50 -W LinearRegression"

    kernel: str = choice(
        "-U", "linear", "How weight falls with distance.", {name: str(code) for code, name in enumerate(_KERNELS)}
    )
    neighbours: int = integer("-K", -1, "Train on this many nearest rows. All rows unless above 0.")
    search: LinearNNSearch = nested("-A", "LinearNNSearch", "The search, with its distance.", "neighbour search")
    classifier: Classifier = base_scheme("DecisionStump", "The classifier. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()
        if not self.classifier.accepts().weights:
            raise UsageError(f"LWL weights the rows, and {self.classifier.name} cannot use weights. Change -W.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()

    @property
    def sees_text(self) -> bool:
        """A model keeps no text, so there is none to train on later."""
        return False

    def train(self, data: Dataset) -> ClassifierModel:
        if not data.header.inputs:
            return self.classifier.fit(data)
        self.classifier.check_data(data)
        data = data.take(data.weights > 0)
        distance, skips = self.search.distance.fit(data), self.search.skip_identical
        return LocalModel(
            data.cells, data.weights, distance, skips, self.kernel, max(self.neighbours, 0), self.classifier
        )


class LocalModel(StoredRows, tag="locally-weighted"):
    distance: Distance
    skips_identical: bool
    kernel: str
    neighbours: int  # or 0 for all
    scheme: Classifier

    def check(self, header: Header) -> None:
        super().check(header)
        self.distance.check(header)
        require(self.kernel in _KERNELS and self.neighbours >= 0, "the neighbours' settings are unknown")
        accepts = self.scheme.accepts()
        require(accepts.nominal_class if header.target.is_nominal else accepts.numeric_class, "the class does not fit")

    def predict(self, data: Dataset) -> Floats:
        rows = self.rows(data.header)
        stumps = SortedTable(rows) if isinstance(self.scheme, DecisionStump) and data.header.inputs else None
        trainer = Trainer(self.scheme, rows) if stumps else trainer_for(self.scheme, rows)
        placed = np.asfortranarray(self.distance.place(rows.matrix()))
        result = np.empty((len(data), data.header.output_count))

        def predict_some(part: slice) -> None:
            queries = data.take(part)
            sums = self.distance.pairwise.table(self.distance.place(queries.matrix()), placed)
            weights = self._local_weights(np.minimum(self.distance.lengths(sums), _FARTHEST))
            if stumps:
                result[part] = stumps.predict(queries, weights)
                step.advance(len(queries))
                return
            for place, own in enumerate(weights):
                near = np.flatnonzero(own)
                near = near[np.argsort(sums[place, near], kind="stable")]  # Weka's order, which some members heed
                model = trainer.fit([Sample(near, own[near], self.scheme.own_seed or 0)])
                result[part.start + place] = model.predict(queries.take(slice(place, place + 1)))
                step.advance()

        with progress("Fitting a model for each row", len(data)) as step:
            parallel_map(predict_some, blocks(len(data), min(_BLOCK_ROWS, _BLOCK_PAIRS // len(rows) + 1)))
        return result

    def _local_weights(self, lengths: Floats) -> Floats:
        """For each query, the weights of the nearest rows and of all that tie with the last. They keep their total."""
        if self.skips_identical:
            lengths = np.where((lengths == 0) & lengths.any(axis=1, keepdims=True), np.inf, lengths)
        reach = lengths.max(axis=1, keepdims=True, initial=0, where=lengths < np.inf)
        if 0 < self.neighbours < lengths.shape[1]:
            reach = np.minimum(reach, np.partition(lengths, self.neighbours - 1)[:, [self.neighbours - 1]])
        shares = np.minimum(lengths, reach) / np.where(reach > 0, reach, 1) + (reach == 0)
        before = self.weights * (lengths <= reach)
        weights = before * _KERNELS[self.kernel](shares)
        return weights * (before.sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True))

    def describe(self, header: Header) -> str:
        return (
            f"Locally weighted learning\n===========================\nUsing classifier: {self.scheme.words()[0]}\n"
            f"Using {self.kernel} weighting kernels\nUsing {self.neighbours or 'all'} neighbours"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        facts = {"base": str(self.scheme), "kernel": self.kernel}
        return {**facts, "neighbours": self.neighbours or len(self.weights), "rows": len(self.weights)}
