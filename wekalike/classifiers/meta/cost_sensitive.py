"""A classifier that takes into account what each mistake costs."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import usable_by
from wekalike.core.cost_text import costs_text
from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, option, path, text
from wekalike.core.options.value_types import ValueType
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require, require_shape
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.evaluation.draws import weighted_draws
from wekalike.formats.cost_matrix import read_costs

_LARGEST_COST = 1e100


class _Matrix(ValueType):
    metavar = "MATRIX"
    allowed = 'a square of numbers with a row for each actual class, as in "[0 1; 5 0]"'

    def convert(self, value: Any) -> str:
        costs = self.parse(value) if isinstance(value, str) else np.array(value, np.float64)
        if costs.ndim != 2 or len(costs) != costs.shape[1] or not np.isfinite(costs).all():
            raise ValueError
        return "[" + "; ".join(" ".join(map(full, row)) for row in costs) + "]"

    @staticmethod
    def parse(text: str) -> Floats:
        rows = text.strip().removeprefix("[").removesuffix("]").replace(",", " ").split(";")
        return np.array([[float(cell) for cell in row.split()] for row in rows if row.strip()])


class CostSensitiveClassifier(Classifier):
    """Make a classifier avoid the mistakes that cost most.

    The matrix has a row for each actual class and a column for each predicted one. Rows of the costly classes get more
    weight in training, unless -M is given. To see the costs in the report too, add -m FILE.
    """

    example = 'wekalike classify CostSensitiveClassifier datasets/iris.arff -cost-matrix "[0 1 1; 1 0 1; 3 3 0]" -W J48'

    matrix: str | None = option("-cost-matrix", None, "The costs, written out.", _Matrix(), long="--cost-matrix")
    file: str | None = path("-C", "A file of costs, as for -m.", long="--cost-file")
    folder: str | None = text(
        "-N", None, "A folder with the file RELATION.cost.", metavar="FOLDER", long="--cost-folder"
    )
    minimize: bool = flag("-M", "Train as usual, and predict the class of least expected cost.")
    seed: int = integer("-S", 1, "Seed for drawing rows by weight, for a classifier that cannot use weights.")
    classifier: Classifier = base_scheme("ZeroR", "The classifier. Its options follow --.")

    def check(self) -> None:
        if self.minimize and self.has_threshold:
            raise UsageError("-M and a threshold are two ways to pick the class from its probabilities. Keep one.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(numeric_class=False, weights=True)

    def train(self, data: Dataset) -> CostModel:
        costs = self._costs(data.header)
        data = usable_by(self.classifier, data, self.seed) if self.minimize else self._reweighted(data, costs)
        return CostModel(self.classifier.fit(data), self.classifier, costs, self.minimize)

    def _costs(self, header: Header) -> Floats:
        own_file = os.path.join(self.folder or "", os.path.basename(header.relation) + ".cost")
        if self.matrix:
            costs = _Matrix.parse(self.matrix)
        elif self.file or self.folder or os.path.exists(own_file):
            costs = read_costs(self.file if self.file and not self.folder else own_file, header.target)
        else:
            raise UsageError(f'{self.name} needs the costs. Give -cost-matrix "[0 1; 5 0]", or a file with -C.')
        if len(costs) != header.output_count:
            raise UsageError(
                f"The cost matrix has {len(costs)} rows, and the class has {header.output_count} labels. "
                f"Give a row and a column for each, in this order: {listing(header.target.labels)}."
            )
        if not costs.any() or np.abs(costs).max() > _LARGEST_COST:
            raise UsageError(
                f"The costs are all 0, or some are larger than {_LARGEST_COST:g}. Correct the cost matrix."
            )
        return costs

    def _reweighted(self, data: Dataset, costs: Floats) -> Dataset:
        """Each class's weight grows with the cost of getting it wrong, and the total weight stays."""
        if (np.abs(costs.diagonal()) > 1e-6).any():
            costs = costs - costs.diagonal()
        if (costs < 0).any():
            raise UsageError(
                "A mistake costs less than the right answer, so rows cannot be weighted by cost. "
                "Correct the cost matrix, or add -M."
            )
        sums, class_weights = np.cumsum(costs, axis=1)[:, -1], data.class_weights()
        if not (total := running_sum(sums * class_weights)):
            raise DataError("Every mistake on the classes in these rows costs 0. Correct the cost matrix.")
        weights = data.weights * (sums * running_sum(class_weights) / total)[data.targets().astype(np.int64)]
        if self.classifier.accepts().weights:
            return data.with_weights(weights)
        return data.take(weighted_draws(weights, len(data), JavaRandom(self.seed))).with_weights(np.ones(len(data)))


class CostModel(ClassifierWrapper, tag="cost-sensitive"):
    scheme: Classifier
    costs: Floats
    minimizes: bool

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "costs need a class of labels")
        require_shape(self.costs, (header.output_count, header.output_count), "the cost matrix")
        require(self.costs.any() and (np.abs(self.costs) <= _LARGEST_COST).all(), "a cost is out of range")
        super().check(header)

    def predict(self, data: Dataset) -> Floats:
        shares = self.model.predict(data)
        if not self.minimizes:
            return shares
        expected = np.zeros_like(shares)
        for actual, costs in enumerate(self.costs):  # in order, so that ties fall as Weka's do
            expected += shares[:, actual, None] * costs
        is_chosen = np.arange(len(self.costs)) == expected.argmin(axis=1)[:, None]
        return (is_chosen & shares.any(axis=1, keepdims=True)).astype(np.float64)

    def describe(self, header: Header) -> str:
        way = "minimized expected misclasification cost" if self.minimizes else "reweighted training instances"
        return (
            f"CostSensitiveClassifier using {way}\n\n{self.scheme.spec()}\n\n"
            f"Classifier Model\n{super().describe(header)}\n\nCost Matrix\n{costs_text(self.costs)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {**super().facts(header), "costs": self.costs, "minimizes_cost": self.minimizes}
