"""The kinds of scheme, what data each accepts, and the one check that enforces it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from wekalike.core.dataset import Dataset
from wekalike.core.errors import DataError, listing
from wekalike.core.limits import MOST_CLASSES
from wekalike.core.model import ClassifierModel, ClusterModel, FittedFilter, LearnedModel
from wekalike.core.scheme import Scheme


class Accepts(NamedTuple):
    """The data that a scheme can use. Every scheme takes missing values and sparse rows."""

    numeric_inputs: bool = True
    nominal_class: bool = True
    numeric_class: bool = True
    weights: bool = True


class Learner(Scheme, ABC):
    """A scheme that is fitted to data. Subclasses write `train`; everyone else calls `fit`."""

    def accepts(self) -> Accepts:
        return Accepts()

    def check_data(self, data: Dataset) -> None:
        accepts, header = self.accepts(), data.header
        if not accepts.numeric_inputs and (
            numeric := [header.attributes[i].name for i in header.inputs if header.attributes[i].is_numeric]
        ):
            raise DataError(
                f"{self.name} cannot use the numeric columns {listing(numeric)}. "
                "Bin them with --filter Discretize, or leave them out with --ignore."
            )
        if not accepts.weights and data.is_weighted:
            raise DataError(f"{self.name} cannot use row weights. Remove them, or choose another scheme.")
        if header.class_index is None:
            return
        target = header.target
        if target.is_numeric and not accepts.numeric_class:
            other = " A regression scheme such as LinearRegression predicts numbers." * isinstance(self, Classifier)
            raise DataError(
                f"{self.name} needs a class of labels, and '{target.name}' is a {target.kind} column. "
                f"Name another with -c, or read it as labels with --nominal.{other}"
            )
        if target.is_nominal and not accepts.nominal_class:
            raise DataError(
                f"{self.name} needs a numeric class, and '{target.name}' holds labels. "
                "Name another column with -c, or use a scheme for labels such as Logistic."
            )

    def require_rows(self, data: Dataset, which: str = "rows") -> None:
        if not data.weights.any():
            raise DataError(f"{self.name} has no {which} to learn from. Check the file, and -c if you gave it.")


class Classifier(Learner):
    keeps_unlabelled: ClassVar[bool] = False  # `train` also gets the rows that lack a class

    def fit(self, data: Dataset) -> ClassifierModel:
        self.check_data(data)
        if data.header.output_count > MOST_CLASSES:
            raise DataError(
                f"The class '{data.header.target.name}' has {data.header.output_count} labels, "
                f"and the limit is {MOST_CLASSES}. Name another column with -c."
            )
        labelled = data.labelled()
        self.require_rows(labelled, "rows with a known class")
        return self.train(data if self.keeps_unlabelled else labelled)

    @abstractmethod
    def train(self, data: Dataset) -> ClassifierModel: ...

    def advice_when_weak(self) -> str:
        """What to try, in a sentence, when the model does no better than ZeroR."""
        return ""


class Clusterer(Learner):
    def fit(self, data: Dataset) -> ClusterModel:
        self.check_data(data)
        self.require_rows(data)
        if not data.attributes:
            raise DataError(f"{self.name} has no columns to cluster on. Text and id columns do not count.")
        return self.train(data)

    @abstractmethod
    def train(self, data: Dataset) -> ClusterModel: ...


class Associator(Learner):
    def fit(self, data: Dataset) -> LearnedModel:
        self.check_data(data)
        self.require_rows(data)
        return self.train(data)

    @abstractmethod
    def train(self, data: Dataset) -> LearnedModel: ...


class Filter(Learner):
    """String columns pass through a filter unchanged, unless it `reads_text`."""

    computes: ClassVar[bool] = True  # False when values are only moved, and so may be of any size
    spares_class: ClassVar[bool] = False  # it changes the values of every column but the class

    def fit(self, data: Dataset) -> FittedFilter:
        self.check_data(data)
        return self.train(data)

    @abstractmethod
    def train(self, data: Dataset) -> FittedFilter: ...
