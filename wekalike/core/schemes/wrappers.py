"""Models that hold other models. They pass every call on, so that a new wrapper cannot forget one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.schemes.model import ClassifierModel, ClusterModel, LearnedModel, require


class Wrapper(LearnedModel):
    """Holds one model. A subclass that changes the rows on their way says so in `passed` and `inner`."""

    model: LearnedModel

    def passed(self, data: Dataset) -> Dataset:
        """The rows as the inner model gets them."""
        return data

    def inner(self, header: Header) -> Header:
        """The columns that the inner model gets."""
        return header

    def check(self, header: Header) -> None:
        self.model.check(self.inner(header))

    def describe(self, header: Header) -> str:
        return self.model.describe(self.inner(header))

    def facts(self, header: Header) -> dict[str, Any]:
        return self.model.facts(self.inner(header))

    def graph(self, header: Header) -> str | None:
        return self.model.graph(self.inner(header))

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        return self.model.innermost(self.inner(header))


class ClassifierWrapper(Wrapper, ClassifierModel):
    model: ClassifierModel

    def predict(self, data: Dataset) -> Floats:
        return self.model.predict(self.passed(data))


class ClustererWrapper(Wrapper, ClusterModel):
    model: ClusterModel

    @property
    def cluster_count(self) -> int:
        return self.model.cluster_count

    def assign(self, data: Dataset) -> Ints:
        return self.model.assign(self.passed(data))

    def memberships(self, data: Dataset) -> Floats | None:
        return self.model.memberships(self.passed(data))

    def log_densities(self, data: Dataset) -> Floats | None:
        return self.model.log_densities(self.passed(data))

    def newick(self) -> str | None:
        return self.model.newick()


class Committee(ClassifierModel):
    """Holds several classifiers, which all take the rows that it takes."""

    members: tuple[ClassifierModel, ...]

    def check(self, header: Header) -> None:
        require(self.members, "an ensemble has no members")
        for member in self.members:
            member.check(header)


class _WithoutText(Wrapper):
    """`fit` puts this around a model from which it hid text and ids, so the model takes the rows that `fit` took."""

    def passed(self, data: Dataset) -> Dataset:
        return data.without_text()

    def inner(self, header: Header) -> Header:
        return header.without_text()


class ClassifierWithoutText(_WithoutText, ClassifierWrapper, tag="classifier-without-text"):
    model: ClassifierModel


class ClustererWithoutText(_WithoutText, ClustererWrapper, tag="clusterer-without-text"):
    model: ClusterModel

    def with_row_names(self, names: Iterable[str]) -> Self:
        return replace(self, model=self.model.with_row_names(names))
