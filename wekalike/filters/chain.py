"""Filters applied one after another."""

from collections.abc import Iterable

from wekalike.core.contract import Filter
from wekalike.core.dataset import Dataset
from wekalike.core.header import Header
from wekalike.core.model import FittedFilter
from wekalike.core.options import integer, option
from wekalike.core.scheme import SchemeType
from wekalike.filters.seeds import with_seed


class MultiFilter(Filter):
    """Apply several filters in turn, each fitted on what the one before it gave."""

    computes = False
    example = 'wekalike filter MultiFilter datasets/labor.arff -F ReplaceMissingValues -F "Normalize -S 10"'

    filters: tuple[Filter, ...] = option(
        "-F", (), "A filter with its options. Repeat for more.", SchemeType("filter"), long="--step", repeats=True
    )
    seed: int = integer("-S", 1, "Seed for each filter that takes one and has its default.")

    def train(self, data: Dataset) -> "Chain":
        if not self.filters:
            return Chain(())
        *firsts, last = (with_seed(each, lambda: self.seed) for each in self.filters)
        chain, filtered = fit_chain(firsts, data)
        return Chain((*chain.steps, last.fit(filtered)))


class AllFilter(Filter):
    """Pass every row through unchanged."""

    computes = False
    example = "wekalike filter AllFilter datasets/iris.arff -decimal 0"

    def train(self, data: Dataset) -> "Chain":
        return Chain(())


class Chain(FittedFilter):
    steps: tuple[FittedFilter, ...]

    def check(self, header: Header) -> None:
        for step in self.steps:
            step.check(header)
            header = step.output(header)

    def output(self, header: Header) -> Header:
        for step in self.steps:
            header = step.output(header)
        return header

    def apply(self, data: Dataset) -> Dataset:
        for step in self.steps:
            data = step.apply(data)
        return data

    def apply_to_training(self, data: Dataset) -> Dataset:
        for step in self.steps:
            data = step.apply_to_training(data)
        return data


def fit_chain(filters: Iterable[Filter], data: Dataset) -> tuple[Chain, Dataset]:
    """The fitted filters, and the training rows as they leave the last. Learners prepare their input so."""
    steps = []
    for each in filters:
        steps.append(each.fit(data))
        data = steps[-1].apply_to_training(data)
    return Chain(tuple(steps)), data
