"""Locally weighted learning: a model for each new row, fitted to the training rows near it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from wekalike.classifiers.lazy.ibk import LinearNNSearch
from wekalike.classifiers.lazy.stored import StoredRows
from wekalike.classifiers.meta.members import Sample, trainer_for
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
_BLOCK_ROWS = 16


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
        trainer = trainer_for(self.scheme, rows)
        placed = np.asfortranarray(self.distance.place(rows.matrix()))
        result = np.empty((len(data), data.header.output_count))

        def predict_some(part: slice) -> None:
            sums = self.distance.pairwise.table(self.distance.place(data.take(part).matrix()), placed)
            for row, lengths in enumerate(self.distance.lengths(sums), part.start):
                result[row] = trainer.fit([self._neighbourhood(lengths)]).predict(data.take(slice(row, row + 1)))
                step.advance()

        with progress("Fitting a model for each row", len(data)) as step:
            parallel_map(predict_some, blocks(len(data), _BLOCK_ROWS))
        return result

    def _neighbourhood(self, lengths: Floats) -> Sample:
        """The nearest rows and all that tie with the last, nearest first. Their weights keep their total."""
        lengths = np.nan_to_num(lengths)
        rows = np.flatnonzero(lengths) if self.skips_identical and lengths.any() else np.arange(len(lengths))
        if 0 < self.neighbours < len(rows):
            rows = rows[lengths[rows] <= np.partition(lengths[rows], self.neighbours - 1)[self.neighbours - 1]]
        rows = rows[np.argsort(lengths[rows], kind="stable")]
        shares = lengths[rows] / lengths[rows[-1]] if lengths[rows[-1]] else np.ones(len(rows))
        weights = self.weights[rows] * _KERNELS[self.kernel](shares)
        return Sample(rows, weights * self.weights[rows].sum() / weights.sum(), self.scheme.own_seed or 0)

    def describe(self, header: Header) -> str:
        return (
            f"Locally weighted learning\n===========================\nUsing classifier: {self.scheme.words()[0]}\n"
            f"Using {self.kernel} weighting kernels\nUsing {self.neighbours or 'all'} neighbours"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        facts = {"base": str(self.scheme), "kernel": self.kernel}
        return {**facts, "neighbours": self.neighbours or len(self.weights), "rows": len(self.weights)}
