"""Running a trainer's epochs: when to stop, which weights to keep, and the record of it."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from wekalike.classifiers.networks.objective import Objective
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import Record, require

# A trainer gives the weights so far and the error of each epoch since it last gave them. It ends if it converges.
Epochs: TypeAlias = Iterator[tuple[Floats, list[float]]]

_REASONS = {
    "epochs": "the limit on epochs (-N) was reached",
    "validation": "the validation error had stopped falling",
    "converged": "the error had stopped falling",
    "separated": "every training row was right",
    "not separated": "the limit on epochs (-N) was reached, and the rule did not converge",
}
MOST_EPOCHS = 10_000_000
_RUNAWAY_FACTOR = 5


class Overflow(Exception):
    """The error or the weights are no longer finite."""


class History(Record, tag="history"):
    trainer: str
    stop_reason: str
    kept_epoch: int  # whose weights the model has, from 1
    training_errors: Floats
    validation_errors: Floats  # empty without validation rows
    learning_rate: float  # after any restarts; 0 for a trainer that has none

    def check(self) -> None:
        require(self.stop_reason in _REASONS, "the reason for stopping is unknown")
        require(self.training_errors.ndim == 1, "the training errors are no list")
        require(self.validation_errors.shape in ((0,), self.training_errors.shape), "the epochs differ in number")
        require(0 <= self.kept_epoch <= len(self.training_errors), "the kept epoch never ran")

    def text(self) -> str:
        epochs, kept = len(self.training_errors), self.kept_epoch
        lines = {
            "Trainer": self.trainer + (f", at the rate {self.learning_rate:.4g}" if self.learning_rate else ""),
            "Stopped": f"after epoch {epochs}, because {_REASONS[self.stop_reason]}",
        }
        if kept != epochs:
            lines["Weights kept"] = f"from epoch {kept}, the best"
        for name, errors in (("Training error", self.training_errors), ("Validation error", self.validation_errors)):
            if kept and len(errors):
                lines[name] = f"{errors[kept - 1]:.4g} ({errors[0]:.4g} in the first epoch)"
        return "".join(f"{name + ':':<18}{value}\n" for name, value in lines.items())

    def facts(self) -> dict[str, Any]:
        return {
            "trainer": self.trainer,
            "learning_rate": self.learning_rate or None,
            "epochs": len(self.training_errors),
            "stop_reason": self.stop_reason,
            "kept_epoch": self.kept_epoch,
            "training_errors": self.training_errors,
            "validation_errors": self.validation_errors,
        }


class Training:
    """Follows one trainer. With validation rows it keeps the best weights, and stops by Weka's rule.

    Without them it keeps the last weights, or with `keep_best` those with the lowest training error.
    """

    def __init__(
        self, weights: Floats, validation: Objective | None = None, patience: int = 0, *, keep_best: bool = False
    ) -> None:
        self.weights, self._kept_epoch, self._stop_reason = weights, 0, "converged"
        self._errors: list[float] = []
        self._validation, self._patience, self._keep_best = validation, patience, keep_best
        self._validation_errors: list[float] = []
        self._best, self._rises = math.inf, 0

    def run(self, epochs: Epochs, step: Step) -> None:
        """For at most `step.total` epochs."""
        with np.errstate(all="ignore"):
            for weights, errors in epochs:
                if not math.isfinite(sum(errors)):
                    raise Overflow
                self._errors += errors
                step.advance(len(errors))
                if self._should_keep(weights):
                    self.weights, self._kept_epoch = weights, len(self._errors)
                if self._rises > self._patience or len(self._errors) >= step.total:
                    self._stop_reason = "validation" if self._rises > self._patience else "epochs"
                    break
        if not np.isfinite(self.weights).all():
            raise Overflow

    def history(self, trainer: str, rate: float) -> History:
        errors = np.array(self._errors, float), np.array(self._validation_errors, float)
        return History(trainer, self._stop_reason, self._kept_epoch, *errors, rate)

    def _should_keep(self, weights: Floats) -> bool:
        if self._validation:
            return self._validates_best(self._validation.error(weights))
        return not (self._keep_best and self._kept_epoch) or self._errors[-1] < self._errors[self._kept_epoch - 1]

    def _validates_best(self, error: float) -> bool:
        """An error that falls, but not to a new low, leaves the count of rises as it is."""
        if not math.isfinite(error):
            raise Overflow
        previous = self._validation_errors[-1] if self._validation_errors else math.inf
        self._validation_errors.append(error)
        if error < self._best:
            self._best, self._rises = error, 0
            return True
        self._rises += not error < previous
        return False


def has_run_away(objective: Objective, weights: Floats) -> bool:
    """True when the outputs typically miss by several times the largest target, which no learning explains."""
    if objective.network.output_activation != "linear":
        return False
    largest = 1 if objective.examples.labelled else max(1, np.abs(objective.examples.wanted(1)).max())
    with np.errstate(all="ignore"):
        return not math.sqrt(objective.error(weights)) <= _RUNAWAY_FACTOR * largest
