"""One training and test of one scheme: the unit that an experiment spreads, records and resumes."""

import time
from typing import Any, NamedTuple

from wekalike.core.data import Dataset
from wekalike.core.errors import WekalikeError
from wekalike.core.numerics.arrays import Ints
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.trained import train
from wekalike.evaluation.folds import Folds
from wekalike.evaluation.metrics import METRICS
from wekalike.evaluation.scoring import Scores, score_rows
from wekalike.evaluation.statistics import measure

Outcome = dict[str, Any]  # plain JSON values, so that it can be written down as it is


class Trial(NamedTuple):
    scheme: Classifier
    repetition: int
    fold: int
    training_rows: int | None = None  # train on only this many, and score those too
    on_halves: bool = False  # use the two-fold splits, and keep the predictions


class Stage(NamedTuple):
    """What all trials on one data set share."""

    data: Dataset
    repetitions: list[Folds]
    halves: list[Folds]

    def rows_of(self, trial: Trial) -> tuple[Ints, Ints]:
        return (self.halves if trial.on_halves else self.repetitions)[trial.repetition][trial.fold]


def run_trial(shared: Stage, trial: Trial) -> Outcome:
    """A scheme's failure is an outcome, so that the other schemes' trials go on."""
    data = shared.data
    training_rows, test_rows = shared.rows_of(trial)
    training, start = data.take(training_rows[: trial.training_rows]), time.perf_counter()
    try:
        trained, prior = train(trial.scheme, training), training.class_prior()
        scores = score_rows("test split", trained, data.take(test_rows), prior)
        outcome: Outcome = {"seconds": time.perf_counter() - start, "test": _metrics(scores)}
        if trial.training_rows:
            outcome["training"] = _metrics(score_rows("training data", trained, training, prior))
    except WekalikeError as failure:
        return {"error": str(failure)}
    except MemoryError:
        return {"error": "Out of memory. Draw fewer rows with --sample."}
    if trial.on_halves:
        outcome["predictions"] = scores.chosen.tolist()
    return outcome | {"training_rows": len(training), "test_rows": len(test_rows)}


def _metrics(scores: Scores) -> dict[str, float]:
    statistics = measure(scores)
    return {name: metric.of(statistics) for name, metric in METRICS.items() if metric.suits(scores.data.header.target)}
