"""The members of an ensemble: training them on samples, storing them compactly, and adding up their votes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints, row_sums
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.evaluation.draws import drawn_by_weight, row_seeded_random

MOST_MEMBERS = 100_000


class Sample(NamedTuple):
    """The training rows of one member, and its seed. A row may come more than once."""

    rows: Ints
    weights: Floats
    seed: int = 0

    def take(self, places: Ints | Bools) -> Sample:
        return Sample(self.rows[places], self.weights[places], self.seed)

    def dataset(self, data: Dataset) -> Dataset:
        return data.take(self.rows).with_weights(self.weights)


class Trainer:
    """Fits one scheme to many samples of one table."""

    batch_size = 1  # how many samples are worth giving to `fit` at once

    def __init__(self, scheme: Classifier, data: Dataset) -> None:
        self.scheme, self.data = scheme, data
        self._is_labelled = ~np.isnan(data.targets())
        self._has_unlabelled = not self._is_labelled.all()

    def fit(self, samples: Sequence[Sample]) -> ClassifierModel:
        """One model, which is a Pack if there are several samples."""
        (sample,) = samples
        rows = sample if self._is_labelled[sample.rows].any() else self.labelled(sample)
        return self.scheme.reseeded(lambda: sample.seed).fit(rows.dataset(self.data))

    def packed(self, members: Sequence[ClassifierModel]) -> tuple[ClassifierModel, ...]:
        return tuple(members)

    def labelled(self, sample: Sample) -> Sample:
        """The rows with a class. A sample that drew none has nothing to teach, so all the rows stand in for it."""
        known = sample.take(self._is_labelled[sample.rows]) if self._has_unlabelled else sample
        if len(known.rows):
            return known
        rows = np.flatnonzero(self._is_labelled & (self.data.weights > 0))
        return Sample(rows, np.ones(len(rows)), sample.seed)


class SampleLearner(Classifier):
    """A scheme that prepares a table once for any number of samples."""

    @abstractmethod
    def trainer(self, data: Dataset) -> Trainer: ...


def trainer_for(scheme: Classifier, data: Dataset) -> Trainer:
    """Only `fit` hides text, so a table with text goes through it."""
    if isinstance(scheme, SampleLearner) and not data.header.text_columns:
        return scheme.trainer(data)
    return Trainer(scheme, data)


def train_members(trainer: Trainer, count: int, sample_of: Callable[[int], Sample]) -> tuple[ClassifierModel, ...]:
    """Members that do not depend on each other. Each one's sample is made when it is needed."""

    def fit(batch: slice) -> ClassifierModel:
        model = trainer.fit([sample_of(member) for member in range(batch.start, batch.stop)])
        step.advance(batch.stop - batch.start)
        return model

    with progress(f"Training {count} members", count) as step:
        return trainer.packed(parallel_map(fit, blocks(count, min(trainer.batch_size, -(-count // 2)))))


def fit_each(fit: Callable[[int], ClassifierModel], count: int) -> tuple[ClassifierModel, ...]:
    """Members that each need a table of their own."""

    def fit_one(member: int) -> ClassifierModel:
        model = fit(member)
        step.advance()
        return model

    with progress(f"Training {count} members", count) as step:
        return tuple(parallel_map(fit_one, range(count)))


def usable_by(member: Classifier, data: Dataset, seed: int) -> Dataset:
    """The rows, drawn by their weights if the member cannot use those."""
    must_draw = data.is_weighted and not member.accepts().weights
    return drawn_by_weight(data, row_seeded_random(data, seed)) if must_draw else data


def heaviest_rows(weights: Floats, percent: int) -> Ints:
    """Rows from the heaviest down, until they hold more than that share of the weight and the next is lighter."""
    if percent == 100:
        return np.arange(len(weights))
    order = weka_order(weights)[::-1].copy()
    is_enough = np.cumsum(weights[order]) > running_sum(weights) * (percent / 100)
    may_stop = is_enough & np.append(np.diff(weights[order]) != 0, True)
    return order[: may_stop.argmax() + 1] if may_stop.any() else order


class Pack(ClassifierModel):
    """Many members in one record, so that a forest is a few big arrays."""

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def one(self, member: int) -> Self: ...

    @abstractmethod
    def add_up(self, data: Dataset) -> Floats:
        """The sum of the members' `votes_of`."""


def unpacked(members: Sequence[ClassifierModel]) -> Iterator[ClassifierModel]:
    for member in members:
        yield from map(member.one, range(member.count)) if isinstance(member, Pack) and member.count > 1 else [member]


def member_count(members: Sequence[ClassifierModel]) -> int:
    return sum(member.count if isinstance(member, Pack) else 1 for member in members)


def votes_of(member: ClassifierModel, data: Dataset) -> Floats:
    """Class probabilities, or for a numeric class the prediction and a count of 1 where there is one."""
    if isinstance(member, Pack):
        return member.add_up(data)
    predicted = member.predict(data)
    if data.header.target.is_nominal:
        return predicted
    return np.hstack([np.nan_to_num(predicted), ~np.isnan(predicted)])


def average_votes(sums: Floats, header: Header) -> Floats:
    """Predictions from sums of `votes_of`. A row without votes is unclassified."""
    if header.target.is_numeric:
        return np.divide(sums[:, :1], sums[:, 1:], out=np.full((len(sums), 1), np.nan), where=sums[:, 1:] > 0)
    # In order for Weka's last digits, but that is slow for many classes.
    totals = row_sums(sums) if sums.shape[1] < 32 else sums.sum(axis=1, keepdims=True)
    return sums / np.where(totals > 0, totals, 1)


def average_prediction(members: Sequence[ClassifierModel], data: Dataset) -> Floats:
    sums = votes_of(members[0], data)
    for member in members[1:]:
        sums = sums + votes_of(member, data)
    return average_votes(sums, data.header)
