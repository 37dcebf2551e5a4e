"""Filters applied one after another."""

from collections.abc import Iterable

from wekalike.core.data import Dataset, Header
from wekalike.core.options.declarations import integer
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.scheme import repeated
from wekalike.filters.traits import BatchFilter, Densifying, Sparsifying, filter_batch


class MultiFilter(Filter):
    """Apply several filters in turn, each fitted on what the one before it gave."""

    computes = False
    example = 'wekalike filter MultiFilter datasets/labor.arff -F ReplaceMissingValues -F "Normalize -S 10"'

    filters: tuple[Filter, ...] = repeated(
        "-F", (), "A filter with its options. Repeat for more.", "filter", long="--step"
    )
    seed: int = integer("-S", 1, "Seed for each filter that takes one and has its default.")

    def seeded_filters(self) -> tuple[Filter, ...]:
        return tuple(each.reseeded(lambda: self.seed, keep_chosen=True) for each in self.filters)

    def train(self, data: Dataset) -> "Chain":
        if not self.filters:
            return Chain(())
        *firsts, last = self.seeded_filters()
        chain, filtered = fit_chain(firsts, data)
        return Chain((*chain.steps, last.fit(filtered)))


class AllFilter(Filter):
    """Pass every row through unchanged."""

    computes = False
    example = "wekalike filter AllFilter datasets/iris.arff -decimal 0"

    def train(self, data: Dataset) -> "Chain":
        return Chain(())


class Chain(BatchFilter, tag="chain"):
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

    def apply_to_batch(self, data: Dataset) -> Dataset:
        for step in self.steps:
            data = filter_batch(step, data)
        return data


def fit_chain(filters: Iterable[Filter], data: Dataset) -> tuple[Chain, Dataset]:
    """The fitted filters, and the training rows as they leave the last. Learners prepare their input so."""
    steps = []
    for each in filters:
        steps.append(each.fit(data))
        data = steps[-1].apply_to_training(data)
    return Chain(tuple(steps)), data


def leaves_sparse(scheme: Filter, data: Dataset) -> bool:
    """Whether Weka's rows are sparse after the filter. They stay so even when it fills them in."""
    is_sparse = data.is_sparse
    for step in scheme.steps():
        is_sparse = isinstance(step, Sparsifying) or (is_sparse and not isinstance(step, Densifying))
    return is_sparse
