"""The last lines of a classifier's report: how it does on rows that it has not seen, beside a baseline."""

import math
from collections.abc import Iterator
from typing import Any

from wekalike.core.errors import excerpt
from wekalike.core.text_table import Prose, TextTable
from wekalike.evaluation.headline import Figure, headline
from wekalike.evaluation.scoring import decider
from wekalike.reports.plain_numbers import percent, readable
from wekalike.reports.report import section
from wekalike.runs.tested_rows import with_new_classes
from wekalike.runs.testing import ClassifierRun

_NEARLY_PERFECT = 0.99
_NAMES = {
    "accuracy": "accuracy",
    "roc_area": "ROC area",
    "recall": "recall of {}",
    "precision": "precision of {}",
    "average_cost": "average cost",
    "rmse": "RMSE",
    "r_squared": "R²",
}


class ClosingSummary:
    """Of the run's last test. It has no figures when nothing was measured."""

    def __init__(self, run: ClassifierRun, grouping: str = "") -> None:
        self._run, self._grouping = run, grouping
        self.figures: dict[str, Figure] = {}
        if run.tests:
            scores, statistics, _ = run.tests[-1]
            self.figures = headline(scores, statistics, with_new_classes(run.costs, scores.data.header.output_count))
            self._target, self._tested = scores.data.header.target, scores.tested
            self.is_held_out = scores.tested != "training data" and not run.is_retested
            self.positive = None if statistics.positive is None else self._target.labels[statistics.positive]

    def name(self, key: str) -> str:
        return f"{'Held-out' if self.is_held_out else 'Training'} {_NAMES[key].format(excerpt(self.positive or ''))}"

    def shown(self, key: str, value: float) -> str:
        if key == "accuracy":
            return percent(value)
        if key in ("rmse", "average_cost") or not math.isfinite(value):
            return readable(value, self._grouping)
        return f"{round(value, 3) + 0.0:.3f}"

    def beside_baseline(self, key: str) -> str:
        value, deviation, baseline = self.figures[key]
        spread = f" ± {self.shown(key, deviation)}" if math.isfinite(deviation) else ""
        return self.shown(key, value) + spread + f" (baseline {self.shown(key, baseline)})" * math.isfinite(baseline)

    def table(self) -> TextTable:
        has_spread = any(math.isfinite(figure.deviation) for figure in self.figures.values())
        rows = []
        for key, (value, deviation, baseline) in self.figures.items():
            spread = f"± {self.shown(key, deviation)}" if math.isfinite(deviation) else ""
            rows.append([self.name(key), self.shown(key, value), *[spread] * has_spread, self.shown(key, baseline)])
        titles = ["", "Model", *["Spread over folds"] * has_spread, "Baseline"]
        return TextTable(titles, rows, "<" + ">" * (len(titles) - 1), stressed=1)

    def text(self) -> Iterator[str]:
        if not self.figures:
            return
        yield section("Summary")
        yield self.table().text()
        yield f"\nThe baseline always predicts the {'commonest class' if self._target.is_nominal else 'mean'}.\n"
        yield Prose(f"The model predicts the column '{excerpt(self._target.name)}'.\n")
        if (trained := self._run.trained) and (deciding := decider(trained.classifier)):
            yield Prose(deciding.rule(trained.header) + "\n")
        if not self.is_held_out:
            yield Prose("The model was tested on its own training rows, so expect it to do worse on new ones.\n")
        elif self._is_nearly_perfect():
            yield Prose(
                "A score this high often comes from a leak. Check that every column will be known when a prediction is "
                "needed, and that none is worked out from the answer. --importance shows which ones the model uses.\n"
            )

    def _is_nearly_perfect(self) -> bool:
        figure = self.figures.get("roc_area") or self.figures.get("r_squared")
        has_two_classes_at_most = len(self._target.labels) <= 2  # a weighted ROC area is often this high without a leak
        return has_two_classes_at_most and figure is not None and figure.value >= _NEARLY_PERFECT

    def document(self) -> dict[str, Any] | None:
        if not self.figures:
            return None
        about = {"tested": self._tested, "held_out": self.is_held_out, "positive": self.positive}
        return about | {key: figure._asdict() for key, figure in self.figures.items()}
