"""What an experiment is to run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, choice, flag, integer, option, real
from wekalike.core.options.value_types import GRID
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.grid import Axis, variants
from wekalike.evaluation.metrics import METRICS

_FOR_LABELS = ("ZeroR", "OneR", "NaiveBayes", "Logistic", "J48", "RandomForest")
_FOR_NUMBERS = ("ZeroR", "LinearRegression", "REPTree", "RandomForest")
_QUADRATIC_UP_TO = 10_000  # rows; IBk and SVMs would take most of the time on more


class Design(Options):
    """The design of the experiment"""

    folds: int = integer("-x", 10, "Folds of each cross-validation.", low=2)
    repeats: int = integer("", 10, "How often to repeat the cross-validation.", low=1, high=1000)
    seed: int = integer("-s", 1, "Seed of the first repetition's folds. Each later repetition adds 1.")
    metric: str | None = choice("", None, "What to compare. Accuracy or RMSE unless given.", list(METRICS))
    significance: float = real(
        "", 0.05, "A difference counts as a win or a loss if its p-value is at most this.", above=0, below=1
    )
    grid: tuple[str, ...] = option("", (), "Compare values of an option. Repeat for more.", GRID, repeats=True)
    learning_curve: bool = flag("", "Show training and test error against the number of training rows.")
    bias_variance: bool = flag("", "Split each scheme's error into bias and variance.")

    def check(self) -> None:
        if self.bias_variance and self.repeats < 2:
            raise UsageError("--bias-variance compares repetitions, so it needs --repeats 2 or more.")


class Contender(NamedTuple):
    name: str
    scheme: Classifier


def default_schemes(data: Dataset, class_index: int) -> list[Classifier]:
    """A numeric class of only two values counts as labels."""
    classes = data.column(class_index)
    distinct = np.unique(classes[~np.isnan(classes)])
    has_labels = not data.attributes[class_index].is_numeric or (len(distinct) == 2 and not (distinct % 1).any())
    names = list(_FOR_LABELS if has_labels else _FOR_NUMBERS)
    if len(data) <= _QUADRATIC_UP_TO:
        names += ["IBk -K 5", "LibSVM -Z" if has_labels else "LibSVM -S 3 -Z -P 0.01"]
    schemes = [parse_scheme(name) for name in names]
    return [scheme for scheme in schemes if scheme.accepts().weights or not data.is_weighted]


def contenders(named: Sequence[Contender], grid: Sequence[str]) -> list[Contender]:
    """Each scheme once for every combination of the grid options that it has."""
    axes = [Axis.parse(text) for text in grid]
    for axis in axes:
        axis.require_in([each.scheme for each in named])
    found, refusals, varied = [], [], False
    for name, scheme in named:
        own = [axis for axis in axes if axis.find(scheme)]
        try:
            found += [Contender(f"{name} {settings}".strip(), each) for settings, each in variants(scheme, own)]
            varied = varied or bool(own)
        except UsageError as refusal:  # one letter may mean different things to two schemes
            refusals.append((name, refusal))
            found.append(Contender(name, scheme))
    for name, reason in refusals:
        if not varied:
            raise reason
        notice(f"The grid is not applied to {name}: {reason}")
    return found
