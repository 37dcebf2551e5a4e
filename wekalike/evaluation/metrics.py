"""The figures by which schemes are compared."""

import math
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute
from wekalike.core.errors import UsageError, excerpt
from wekalike.evaluation.statistics import Statistics

# Averaged over the classes, these mostly measure the commonest one: weighted recall is simply accuracy.
_OF_THE_POSITIVE_CLASS = ("precision", "recall", "f-measure", "prc-area")


class Metric(NamedTuple):
    name: str
    key: str  # in the summary, or else in the weighted average over classes
    higher_is_better: bool
    for_labels: bool = True
    for_numbers: bool = False
    positive: str | None = None  # the class that it is measured for, where it is not an average

    @property
    def title(self) -> str:
        return self.name if self.positive is None else f"{self.name} of {excerpt(self.positive)}"

    def suits(self, target: Attribute) -> bool:
        return self.for_labels if target.is_nominal else self.for_numbers

    def of(self, statistics: Statistics) -> float:
        if self.name in _OF_THE_POSITIVE_CLASS and (positive := statistics.positive) is not None:
            if not statistics.confusion[positive].any():
                return math.nan  # no row was there to be found
            # A model that never names the class scores 0. To leave such a fold out would flatter it.
            return float(np.nan_to_num(statistics.per_class[self.key][positive]))
        return float((statistics.weighted_average | statistics.summary).get(self.key, math.nan))

    def gain(self, difference: float) -> float:
        """A difference in this metric, signed so that more is better."""
        return difference if self.higher_is_better else -difference


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "percent_correct", True),
        Metric("error-rate", "percent_incorrect", False),
        Metric("kappa", "kappa", True),
        Metric("precision", "precision", True),
        Metric("recall", "recall", True),
        Metric("f-measure", "f_measure", True),
        Metric("mcc", "mcc", True),
        Metric("roc-area", "roc_area", True),
        Metric("prc-area", "prc_area", True),
        Metric("correlation", "correlation", True, False, True),
        Metric("mae", "mean_absolute_error", False, True, True),
        Metric("rmse", "root_mean_squared_error", False, True, True),
        Metric("rae", "relative_absolute_error", False, True, True),
        Metric("rrse", "root_relative_squared_error", False, True, True),
    )
}


def metric_for(target: Attribute, name: str | None) -> Metric:
    metric = METRICS[name or ("accuracy" if target.is_nominal else "rmse")]
    if not metric.suits(target):
        suitable = ", ".join(other.name for other in METRICS.values() if other.suits(target))
        other = " Or read it as labels with --nominal." * target.is_numeric
        raise UsageError(f"'{target.name}' is {target.kind}, so {name} does not apply. Choose among {suitable}.{other}")
    return metric._replace(positive=target.positive) if metric.name in _OF_THE_POSITIVE_CLASS else metric
