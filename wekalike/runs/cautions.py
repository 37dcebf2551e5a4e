"""Notices that a test's figures are better, or worse, than they look."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import excerpt, listing
from wekalike.core.monitor import notice
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.copies import copies_among_test_rows, copy_groups
from wekalike.evaluation.giveaways import giveaway_columns
from wekalike.evaluation.groups import group_count
from wekalike.evaluation.statistics import Statistics


def mention_giveaways(data: Dataset) -> None:
    if names := [data.attributes[index].name for index in giveaway_columns(data)]:
        subject = f"The column '{excerpt(names[0])}'" if len(names) == 1 else f"Each of the columns {listing(names)}"
        notice(
            f"{subject} gives the class away by itself. "
            "If it will not be known when a prediction is needed, leave it out with --ignore."
        )


def mention_split_copies(data: Dataset) -> None:
    """For rows that are about to be split into training and test rows."""
    if data.groups is None and (groups := copy_groups(data)) is not None:
        ids = [each.name for each in data.attributes if each.carried and not each.is_blank]
        without_ids = f", leaving out {listing(ids)} with --ignore" if ids else ""
        notice(
            f"{len(data) - group_count(groups)} rows are copies of other rows. Weka's schemes split copies between "
            "training and testing, which can make the figures too good. Remove them first with `wekalike filter "
            f"RemoveDuplicates`{without_ids}. Or use Auto, which keeps them together."
        )


def mention_shared_rows(training: Dataset, test: Dataset) -> bool:
    """Returns whether every test row is a training row."""
    if count := copies_among_test_rows(training, test):
        which = "All the" if count == len(test) else f"{count} of the {len(test)}"
        notice(f"{which} test rows are also training rows, so expect worse figures on new rows.")
    return count == len(test) > 0


def mention_same_table(trained: Trained, test: Dataset) -> None:
    """A saved model keeps no rows to compare."""
    is_named = test.header.relation not in ("table", "stdin")
    if is_named and (trained.header.relation, trained.row_count) == (test.header.relation, len(test)):
        notice(
            "The test table has the name and the number of rows of the training table. "
            "If it is the same table, expect worse figures on new rows."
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
