"""The ways in which a classifier is tested, and the figures of each."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.limits import require_memory
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import Options, flag, integer, real
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.trained import Trained, train
from wekalike.evaluation.folds import cross_validation_folds, percentage_split, require_groups
from wekalike.evaluation.groups import group_count
from wekalike.evaluation.importance import Shuffling
from wekalike.evaluation.scoring import FoldRows, Scores, Tested, score_folds, score_rows
from wekalike.evaluation.statistics import Statistics, measure
from wekalike.runs.cautions import (
    mention_giveaways,
    mention_rare_classes,
    mention_same_table,
    mention_shared_rows,
    mention_split_copies,
    mention_weakness,
)
from wekalike.runs.run_info import RunInfo
from wekalike.runs.tested_rows import with_new_classes

DEFAULT_FOLDS = 10
_MANY_PREDICTIONS = 2**23  # rows times classes, from which the tests take turns in memory


class Testing(Options):
    """Testing"""

    folds: int | None = integer(
        "-x", None, f"Folds of cross-validation. There are {DEFAULT_FOLDS} unless given.", low=2
    )
    fold_seed: int = integer("-s", 1, "Seed of the shuffle for folds or a split.")
    no_cv: bool = flag("-no-cv", "Do not cross-validate.")
    split_percentage: float | None = real(
        "-split-percentage", None, "Train on this percentage of the rows and test on the rest.", above=0, below=100
    )
    preserve_order: bool = flag("-preserve-order", "Split without shuffling.")
    no_training_statistics: bool = flag("-v", "Do not test on the training data.")
    information: bool = flag("-k", "Add information-theoretic statistics.")

    def check(self) -> None:
        if self.split_percentage is not None and self.folds is not None:
            raise UsageError("-split-percentage and -x are two ways to test. Keep one.")
        if self.no_cv and self.folds is not None:
            raise UsageError("-x asks for cross-validation, and -no-cv turns it off. Keep one.")
        if self.preserve_order and self.split_percentage is None:
            raise UsageError("-preserve-order applies to a split. Add -split-percentage, such as 66.")

    def held_out(self, data: Dataset) -> tuple[Tested, str, FoldRows] | None:
        """The kind of test on held-out rows, its description, and its training and test rows."""
        random = JavaRandom(self.fold_seed)
        whole = "" if data.groups is None else f", keeping {group_count(data.groups)} groups whole"
        if (percentage := self.split_percentage) is not None:
            split = percentage_split(len(data), percentage, None if self.preserve_order else random, data.groups)
            return "test split", f"split {plain(percentage)}% train, remainder test{whole}", [split]
        if self.no_cv:
            return None
        require_groups(data, self.folds or 0)
        most = DEFAULT_FOLDS if data.groups is None else min(DEFAULT_FOLDS, group_count(data.groups))
        folds = cross_validation_folds(data, self.folds or most, random)
        return "cross-validation", f"{len(folds)}-fold cross-validation{whole}", folds


class Test(NamedTuple):
    scores: Scores
    statistics: Statistics
    seconds: float


class ClassifierRun(NamedTuple):
    info: RunInfo
    trained: Trained | None  # fitted on all the rows; None when nothing asked for it
    build_seconds: float | None
    tests: list[Test]  # the last one is the headline
    costs: Floats | None
    data: Dataset | None = None  # the training rows, unless the model was loaded
    is_retested: bool = False  # every test row is also a training row


def evaluate_classifier(
    scheme: Classifier,
    data: Dataset,
    testing: Testing,
    test_data: Dataset | None = None,
    costs: Floats | None = None,
    *,
    needs_model: bool = True,
    shuffling: Shuffling | None = None,
) -> ClassifierRun:
    """`data` has its roles assigned, and `test_data` is conformed to it."""
    if test_data is not None and (testing.no_cv or testing.split_percentage or testing.folds):
        raise UsageError(
            "-T gives the test set, so -x, -no-cv and -split-percentage do not apply. Keep one way to test."
        )
    scheme.require_rows(data)
    scheme.check_data(scheme.visible(data))
    require_memory(3 * data.stored_values().nbytes, f"Training and testing {scheme.name} on {len(data)} rows")
    held_out = testing.held_out(data) if test_data is None else None
    if shuffling and not shuffling.is_rough and test_data is None and not held_out:
        raise UsageError("--importance is measured on held-out rows, and -no-cv leaves none. Remove -no-cv.")
    mention_giveaways(data)
    is_retested = False
    if test_data is not None:
        is_retested = mention_shared_rows(data, test_data)
    elif held_out and not testing.preserve_order:
        mention_split_copies(data)
    elif held_out and data.groups is None:
        cut = len(held_out[2][0][0])
        is_retested = mention_shared_rows(data.take(slice(cut)), data.take(slice(cut, None)))
    if held_out and held_out[0] == "cross-validation" and len(held_out[2]) < len(data):
        mention_rare_classes(data, len(held_out[2]))

    is_large = len(data) * data.header.output_count > _MANY_PREDICTIONS

    def timed(score: Callable[[], Scores]) -> Test:
        start = time.perf_counter()
        scores = score()
        return Test(scores, _measure(scores, costs, testing.information), time.perf_counter() - start)

    def with_all_rows() -> tuple[Trained | None, float | None, list[Test]]:
        if not needs_model and testing.no_training_statistics and held_out:
            return None, None, []
        start = time.perf_counter()
        trained = train(scheme, data)
        seconds, prior, tests = time.perf_counter() - start, data.class_prior(), []
        if not testing.no_training_statistics:
            tests.append(timed(lambda: score_rows("training data", trained, data, prior)))
            if is_large and (held_out or test_data is not None):  # only the last test's predictions are ever shown
                tests[0] = tests[0]._replace(scores=tests[0].scores._replace(predicted=np.zeros((0, 0))))
        if test_data is not None:
            # The prior adds a row to every label, so it leaves room for those that only the test rows have.
            widened = replace(
                data, header=data.header.with_attribute(data.header.target_index, test_data.header.target)
            )
            tests.append(timed(lambda: _score_test_file(trained, test_data, widened.class_prior(), shuffling)))
        return trained, seconds, tests

    jobs: list[Callable[[], Any]] = [with_all_rows]
    mode = "evaluate on training data" if test_data is None else f"supplied test set of {len(test_data)} instances"
    if held_out:
        tested, mode, folds = held_out
        score = shuffling.score_folds if shuffling else score_folds
        jobs.append(lambda: timed(lambda: score(tested, scheme, data, folds)))
    done = [job() for job in jobs] if is_large else parallel_map(lambda job: job(), jobs)
    (trained, seconds, tests), *held_out_tests = done
    tests += held_out_tests
    if tests:
        mention_weakness(scheme, tests[-1].statistics)
    return ClassifierRun(RunInfo.of(scheme, data, mode), trained, seconds, tests, costs, data, is_retested)


def _measure(scores: Scores, costs: Floats | None, information: bool = False) -> Statistics:
    return measure(scores, with_new_classes(costs, scores.data.header.output_count), information)


def _score_test_file(trained: Trained, data: Dataset, prior: Floats | None, shuffling: Shuffling | None) -> Scores:
    scores = score_rows("test data", trained, data, prior)
    return shuffling.add_to(scores, trained) if shuffling else scores


def evaluate_saved(
    trained: Trained, test_data: Dataset, costs: Floats | None = None, shuffling: Shuffling | None = None
) -> ClassifierRun:
    """A saved model keeps no priors, so the relative errors are left out, as in Weka."""
    mention_same_table(trained, test_data)
    start = time.perf_counter()
    scores = _score_test_file(trained, test_data, None, shuffling)
    test = Test(scores, _measure(scores, costs), time.perf_counter() - start)
    info = RunInfo.of_saved(trained, f"supplied test set of {len(test_data)} instances")
    return ClassifierRun(info, trained, None, [test], costs)
