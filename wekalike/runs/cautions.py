"""Notices that a test's figures are better, or worse, than they look."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import excerpt, listing
from wekalike.core.monitor import notice
from wekalike.core.schemes.contract import Classifier
from wekalike.evaluation.giveaways import giveaway_columns
from wekalike.evaluation.statistics import Statistics


def mention_giveaways(data: Dataset) -> None:
    if names := [data.attributes[index].name for index in giveaway_columns(data)]:
        subject = f"The column '{excerpt(names[0])}'" if len(names) == 1 else f"Each of the columns {listing(names)}"
        notice(
            f"{subject} gives the class away by itself. "
            "If it will not be known when a prediction is needed, leave it out with --ignore."
        )


def mention_rare_classes(data: Dataset, folds: int) -> None:
    target, classes = data.header.target, data.targets()
    if not target.is_nominal:
        return
    counts = np.bincount(classes[~np.isnan(classes)].astype(np.int64)).tolist()
    if rare := [f"{excerpt(target.labels[i], 40)} ({count})" for i, count in enumerate(counts) if 0 < count < folds]:
        subject = "One class has" if len(rare) == 1 else f"{len(rare)} classes have"
        lone = " A class with only one row can never be predicted when that row is held out." * (1 in counts)
        notice(f"{subject} fewer rows than the {folds} folds, too few for a reliable figure: {listing(rare)}.{lone}")


def mention_weakness(scheme: Classifier, statistics: Statistics) -> None:
    parts = [part for part in scheme.parts() if isinstance(part, Classifier)]
    if not statistics.beats_zero_r and not scheme.is_baseline:
        baseline = "the commonest class" if statistics.per_class else "the mean"
        advice = [part.advice_when_weak() for part in parts]
        notice(
            " ".join(filter(None, [f"The model does no better than ZeroR, which always predicts {baseline}.", *advice]))
        )
    elif statistics.beats_zero_r and (positive := statistics.positive) is not None:
        confusion = statistics.confusion
        if (
            confusion[positive].any()
            and not confusion[:, positive].any()
            and statistics.per_class["roc_area"][positive] > 0.6
        ):
            notice("The model ranks the rows, but never predicts the positive class. Try --threshold best.")
