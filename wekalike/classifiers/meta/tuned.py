"""A classifier that picks its own options by cross-validation on whatever rows it is trained on."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, WekalikeError
from wekalike.core.monitor import notice
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, integer, option
from wekalike.core.options.value_types import GRID
from wekalike.core.parallel.threads import blocks
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require, require_shape
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.evaluation.folds import Folds, cross_validation_folds
from wekalike.evaluation.grid import Axis, variants
from wekalike.evaluation.metrics import METRICS, Metric, metric_for
from wekalike.evaluation.scoring import ScoredFold, pool_folds, score_fold
from wekalike.evaluation.statistics import measure


class Tuned(Classifier):
    """Tune options (hyperparameters) by cross-validation over a grid, and train the best on all the rows.

    The search sees only training rows, so the test rows do not influence it. `classify --grid` is short for this
    scheme. If settings tie, the first wins.
    """

    example = 'wekalike classify Tuned datasets/iris.arff --vary "M=2,10,40" -W J48'

    vary: tuple[str, ...] = option("", (), "An option to tune. Repeat for more.", GRID, repeats=True)
    search_folds: int = integer("", 5, "Folds of the search.", low=2)
    search_seed: int = integer("", 1, "Seed of the search's folds.")
    search_metric: str | None = choice("", None, "What to compare. Accuracy or RMSE unless given.", list(METRICS))
    classifier: Classifier = base_scheme("J48", "The classifier to tune.")

    def check(self) -> None:
        self.candidates()

    def candidates(self) -> list[tuple[str, Classifier]]:
        return variants(self.classifier, [Axis.parse(text) for text in self.vary])

    def accepts(self) -> Accepts:
        return self.candidates()[0][1].accepts()

    def train(self, data: Dataset) -> TunedModel:
        metric = metric_for(data.header.target, self.search_metric)
        settings, schemes = zip(*self.candidates(), strict=True)
        scores, best = np.full(len(schemes), np.nan), 0
        if len(data) > 1 and len(schemes) > 1:
            scores = self._search(settings, schemes, data, metric)
            best = int(np.nanargmax(scores if metric.higher_is_better else -scores))
        return TunedModel(schemes[best].fit(data), metric.name, settings, scores, best)

    def _search(
        self, settings: tuple[str, ...], schemes: tuple[Classifier, ...], data: Dataset, metric: Metric
    ) -> Floats:
        folds = cross_validation_folds(data, min(self.search_folds, len(data)), JavaRandom(self.search_seed))
        tasks = [(scheme, fold) for scheme in schemes for fold in range(len(folds))]
        tried = spread("Searching the grid", _try_fold, (data, folds), tasks)
        outcomes = [_score(tried[part], data, metric) for part in blocks(len(tasks), len(folds))]
        failures = [(setting, text) for setting, text in zip(settings, outcomes, strict=True) if isinstance(text, str)]
        scores = np.array([np.nan if isinstance(outcome, str) else outcome for outcome in outcomes])
        if np.isnan(scores).all():
            raise DataError(
                failures[0][1] if failures else f"The {metric.name} is undefined for every setting. Use another metric."
            )
        for setting, text in failures:
            notice(f"The search leaves out {setting}: {text}")
        return scores


def _try_fold(shared: tuple[Dataset, Folds], task: tuple[Classifier, int]) -> ScoredFold | str:
    """A failure comes back as its message, so that the other settings still compete."""
    try:
        return score_fold((task[0], *shared), task[1])
    except WekalikeError as failure:
        return str(failure)


def _score(folds: list[ScoredFold | str], data: Dataset, metric: Metric) -> float | str:
    scored = [fold for fold in folds if not isinstance(fold, str)]
    failure = next((fold for fold in folds if isinstance(fold, str)), None)
    return failure or metric.of(measure(pool_folds("cross-validation", data, scored)))


class TunedModel(ClassifierWrapper, tag="tuned-model"):
    metric: str
    settings: tuple[str, ...]
    scores: Floats
    best: int

    def check(self, header: Header) -> None:
        require_shape(self.scores, (len(self.settings),), "the scores of the search")
        require(0 <= self.best < len(self.settings), "the winner is not in the grid")
        super().check(header)

    def describe(self, header: Header) -> str:
        width = max(map(len, self.settings))
        lines = [
            f"{setting:<{width}}  {field(score, 12, 4)}{'  <-- chosen' * (index == self.best)}".rstrip()
            for index, (setting, score) in enumerate(zip(self.settings, self.scores.tolist(), strict=True))
        ]
        search = [f"Grid search, by cross-validated {self.metric} within the training rows", "", *lines, ""]
        return "\n".join([*(search if len(lines) > 1 else []), self.model.describe(header)])

    def facts(self, header: Header) -> dict[str, Any]:
        tried = [{"settings": s, "score": score} for s, score in zip(self.settings, self.scores, strict=True)]
        search = {"metric": self.metric, "chosen": self.settings[self.best], "tried": tried}
        return {**self.model.facts(header), "search": search}
