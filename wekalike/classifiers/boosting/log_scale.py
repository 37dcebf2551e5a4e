"""A numeric class fitted on a log scale, on which effects that multiply add up."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from wekalike.classifiers.boosting.scores import Problem, ScoreModel
from wekalike.classifiers.boosting.workbench import Workbench
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import require


def has_log_scale(problem: Problem) -> bool:
    return problem.is_regression and problem.data.targets().min() >= 0 and problem.centre > 1e-200


def on_log_scale(
    bench: Workbench, fit: Callable[[Workbench], tuple[ScoreModel, Floats]]
) -> tuple[LogScaleModel, Floats]:
    """What `fit` gives for the logarithms, brought back to the class's own scale."""
    problem, values = bench.problem, bench.problem.data.targets()
    shift = problem.centre / 10 if values.min() < problem.centre / 1e6 else 0.0  # 0 has no logarithm
    shifted = values + shift
    # A relative error costs more on a large value.
    of_logs = Problem(problem.data, np.log(shifted), problem.weights * np.sqrt(shifted / problem.centre))
    model, scores = fit(bench.with_problem(of_logs))
    ceiling, rows = float(np.log(shifted.max())), bench.held_out
    logs = of_logs.centre + of_logs.unit * scores
    # e^(mean log) falls short of the mean, so a factor makes the sums agree.
    checked = (rows, logs[0]) if len(rows) else (np.arange(len(problem)), model.scores(problem.data)[0])
    weights = problem.weights[checked[0]]
    factor = float(weights @ shifted[checked[0]] / (weights @ np.exp(np.minimum(checked[1], ceiling))))
    restored = LogScaleModel(model, factor, shift, ceiling)
    return restored, (restored.from_logs(logs) - problem.centre) / problem.unit


class LogScaleModel(ScoreModel, tag="log-scale-model"):
    model: ScoreModel
    factor: float
    shift: float
    ceiling: float  # the logarithm of the greatest training value, since e^x would blow up a wild guess

    def check(self, header: Header) -> None:
        require(header.target.is_numeric and self.ceiling < 700, "the log scale does not suit the class")
        self.model.check(header)

    def from_logs(self, logs: Floats) -> Floats:
        return self.factor * np.exp(np.minimum(logs, self.ceiling)) - self.shift

    def scores(self, data: Dataset) -> Floats:
        return self.from_logs(self.model.scores(data))

    def column_gains(self, header: Header) -> Floats:
        return self.model.column_gains(header)

    def describe(self, header: Header) -> str:
        return f"{self.model.describe(header)}\nThe model is fitted to the logarithm of {header.target.name}.\n"

    def facts(self, header: Header) -> dict[str, Any]:
        return self.model.facts(header) | {"log_scale": True}
