"""Any classifier, trained with more weight on some classes than on others."""

import numpy as np

from wekalike.classifiers.decisions.values import CLASS_WEIGHTS, are_class_weights, numbers_in
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError, listing
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, text
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.scheme import base_scheme
from wekalike.evaluation.draws import drawn_by_weight


class ClassWeighted(Classifier):
    """Train a classifier on rows that are weighted by their class, so that a rare class counts for more.

    `classify --class-weights` is short for it. Test rows keep their own weights. A scheme that cannot use weights
    gets rows that are drawn by weight.
    """

    example = "wekalike classify ClassWeighted datasets/diabetes.arff -W Logistic"
    yields_options = True

    factors: str = text(
        "",
        "balanced",
        "The weight of each class. Balanced weights give every class the same total.",
        metavar="WEIGHTS",
        allowed=CLASS_WEIGHTS,
        accept=are_class_weights,
    )
    draw_seed: int = integer("", 1, "Seed of the draw, for a scheme that cannot use weights.")
    classifier: Classifier = base_scheme("J48", "The classifier. Its options follow --.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(numeric_class=False, weights=True)

    def train(self, data: Dataset) -> ClassifierModel:
        weights = data.weights * self._class_factors(data)[data.targets().astype(np.int64)]
        # The total stays, since leaf sizes and penalties are measured against it.
        weighted = data.with_weights(weights * (data.weights.sum() / weights.sum()))
        if self.classifier.ignores_weights or not self.classifier.accepts().weights:
            weighted = drawn_by_weight(weighted, JavaRandom(self.draw_seed))
        return self.classifier.fit(weighted)

    def _class_factors(self, data: Dataset) -> Floats:
        totals, labels = data.class_weights(), data.header.target.labels
        if self.factors == "balanced":
            return totals.max() / np.where(totals > 0, totals, 1)
        if len(factors := numbers_in(self.factors)) != len(labels):
            raise UsageError(f"Give one weight for each of the classes {listing(labels)}, in that order.")
        return np.array(factors)
