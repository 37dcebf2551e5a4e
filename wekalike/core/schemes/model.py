"""What fitting a scheme gives: plain data that can be saved, checked, described and applied."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DamagedModel
from wekalike.core.frozen import Frozen
from wekalike.core.numerics.arrays import Floats, Ints


@dataclass_transform(frozen_default=True, eq_default=False)
class Record(Frozen):
    """Every subclass is a frozen dataclass that can be saved.

    Fields hold numbers, text, arrays, SparseRows, Headers, schemes, other Records, and tuples of those.
    A saved file names a record by its `tag` and its fields by their names, so those are part of the format.
    A class that is only a base of others needs no tag.
    """

    by_tag: ClassVar[dict[str, type[Record]]] = {}
    tag: ClassVar[str] = ""

    def __init_subclass__(cls, tag: str = "") -> None:
        super().__init_subclass__()
        cls.tag = tag
        if tag and Record.by_tag.setdefault(tag, cls).__module__ != cls.__module__:
            raise TypeError(f"two Records have the tag {tag}")
        if tag:  # a notebook's cell that runs again makes the class anew
            Record.by_tag[tag] = cls


class Model(Record, ABC):
    """In each method, `header` describes the data that the model was fitted on."""

    @abstractmethod
    def check(self, header: Header) -> None:
        """`require` every shape and index that applying or describing the model relies on.

        This runs on a loaded model, whose field types are already checked, before any compiled loop sees it.
        """


class LearnedModel(Model):
    @abstractmethod
    def describe(self, header: Header) -> str:
        """The model as Weka prints it."""

    @abstractmethod
    def facts(self, header: Header) -> dict[str, Any]:
        """What `describe` says, for JSON. Values may be numpy arrays."""

    def graph(self, header: Header) -> str | None:
        """The model in Graphviz's language, if it has such a form."""
        return None

    def training_text(self) -> str:
        """Where and why training stopped, if the model knows. Reports give it a section of its own."""
        return ""

    def support_rows(self) -> Sequence[int] | Ints:
        """The training rows that are support vectors, if the model has any."""
        return ()

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        """The model beneath any filters or tuning, and the header that it sees."""
        return self, header


class ClassifierModel(LearnedModel):
    @abstractmethod
    def predict(self, data: Dataset) -> Floats:
        """A row of class probabilities for each row, or one column for a numeric class.

        All zeros, or a NaN number, leave a row unclassified. The class column must not be read.
        """


class ClusterModel(LearnedModel):
    @property
    @abstractmethod
    def cluster_count(self) -> int: ...

    @abstractmethod
    def assign(self, data: Dataset) -> Ints:
        """The cluster of each row, from 0."""

    def memberships(self, data: Dataset) -> Floats | None:
        """Each row's probability of each cluster, if the model has densities."""
        return None

    def log_densities(self, data: Dataset) -> Floats | None:
        return None

    def with_row_names(self, names: Iterable[str]) -> Self:
        """A model that lists its training rows calls them by these names."""
        return self

    def newick(self) -> str | None:
        """The tree of clusters in Newick form, if the model has one."""
        return None


class FittedFilter(Model):
    @abstractmethod
    def output(self, header: Header) -> Header:
        """The columns that come out when `header`'s go in."""

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset:
        """Transform rows to be tested or scored. Their number and order stay."""

    def apply_to_training(self, data: Dataset) -> Dataset:
        """Transform the rows that the filter was fitted on. Only here may rows be dropped or drawn."""
        return self.apply(data)


def require(holds: object, what: str) -> None:
    if not holds:
        raise DamagedModel(what)


def require_shape(array: np.ndarray[Any, Any], shape: tuple[int, ...], what: str) -> None:
    require(array.shape == shape, f"{what} has the shape {array.shape}, not {shape}")


def require_indices(indices: np.ndarray[Any, Any], count: int, what: str, *, low: int = 0) -> None:
    """Every value is at least `low` and below `count`."""
    require(((low <= indices) & (indices < count)).all(), f"{what} points outside {low} to {count - 1}")
