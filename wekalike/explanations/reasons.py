"""The columns that `predict --explain` adds."""

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.trained import Trained
from wekalike.explanations.explainers import Inexact, Question, explainer_of
from wekalike.explanations.origins import Origins

_BLOCK_CELLS = 2_000_000
_ROUNDING = 1e-12  # of a row's largest amount


class Reasons:
    """Explains the predictions of one model, by the `count` columns that moved each most."""

    def __init__(self, trained: Trained, count: int) -> None:
        origins, header = Origins.of(trained.header), trained.header
        try:
            if not isinstance(trained.model, ClassifierModel):
                raise Inexact
            self._explainer = explainer_of(trained.model, origins)
        except Inexact:
            raise UsageError(
                f"--explain cannot compute exact amounts for this {trained.scheme.name} model. Train Auto, "
                "GradientBoosting, RandomForest, J48, Logistic or LinearRegression, or use classify --importance."
            ) from None
        self._names = tuple(origins.names)
        self._count = min(count, len(self._names) - 1 - sum(attribute.carried for attribute in header.attributes))

    def amounts(self, data: Dataset, predicted: Floats, chosen: Floats) -> Floats:
        """For each row, the amount of every column and then the base."""
        classes = rivals = np.zeros(len(data), np.int64)
        if data.header.target.is_nominal:
            classes = np.nan_to_num(chosen).astype(np.int64)
            rivals = np.where(np.arange(predicted.shape[1]) == classes[:, None], -1, predicted).argmax(axis=1)
        return self._explainer.answer(data, Question(classes, rivals, len(self._names)))

    def columns(self, data: Dataset, predicted: Floats, chosen: Floats) -> list[tuple[Attribute, Floats]]:
        """`base`, each reason and its amount, the sum of the `others`, and for a class what they all add up to."""
        parts = [
            self._leading(self.amounts(data.take(rows), predicted[rows], chosen[rows]))
            for rows in blocks(len(data), max(16, _BLOCK_CELLS // len(self._names)))
        ]
        attributes = [Attribute("base")]
        for rank in range(1, self._count + 1):
            attributes += [Attribute(f"reason_{rank}", "nominal", self._names), Attribute(f"amount_{rank}")]
        attributes += [Attribute("others"), Attribute(self._explainer.scale)]
        columns = list(zip(attributes, np.vstack([np.zeros((0, len(attributes))), *parts]).T, strict=True))
        return columns[:-1] if self._explainer.scale == "number" else columns

    def _leading(self, table: Floats) -> Floats:
        amounts, sizes = table[:, :-1], np.abs(table[:, :-1])
        amounts[sizes <= _ROUNDING * np.abs(table).max(axis=1, keepdims=True)] = 0
        order = np.argsort(-sizes, axis=1, kind="stable")
        ranked = np.take_along_axis(amounts, order, axis=1)
        shown = ranked[:, : self._count]
        pairs = np.stack([np.where(shown == 0, np.nan, order[:, : self._count]), shown], axis=2)
        others = ranked[:, self._count :].sum(axis=1)
        return np.column_stack([table[:, -1], pairs.reshape(len(table), -1), others, table.sum(axis=1)])
