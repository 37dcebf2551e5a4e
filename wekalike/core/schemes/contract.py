"""The kinds of scheme, what data each accepts, and the one check that enforces it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.limits import MOST_CLASSES
from wekalike.core.monitor import notice
from wekalike.core.schemes.model import ClassifierModel, ClusterModel, FittedFilter, LearnedModel
from wekalike.core.schemes.scheme import Scheme
from wekalike.core.schemes.wrappers import ClassifierWithoutText, ClustererWithoutText

if TYPE_CHECKING:
    from wekalike.core.parallel.parts import PartedRows


class Accepts(NamedTuple):
    """The data that a scheme can use. Every scheme takes missing values and sparse rows."""

    numeric_inputs: bool = True
    nominal_inputs: bool = True
    negative_values: bool = True
    nominal_class: bool = True
    numeric_class: bool = True
    many_classes: bool = True  # more than two
    weights: bool = True

    def __and__(self, other: Accepts) -> Accepts:
        """The data that both can use."""
        return Accepts(*map(min, self, other))

    def of_class(self) -> Accepts:
        """Only the limits on the class, for a scheme that changes the inputs and weights before a member sees them."""
        return self._replace(numeric_inputs=True, nominal_inputs=True, negative_values=True, weights=True)


def accepted_by_all(learners: Iterable[Learner]) -> Accepts:
    return reduce(Accepts.__and__, (each.accepts() for each in learners), Accepts())


class Learner(Scheme, ABC):
    """A scheme that is fitted to data. Subclasses write `train`; everyone else calls `fit`."""

    ignores_weights: ClassVar[bool] = False  # it takes weighted rows, and treats them all alike

    def accepts(self) -> Accepts:
        return Accepts()

    @property
    def sees_text(self) -> bool:
        """A scheme with filters gets every column, so that the filters' column numbers are the file's."""
        return any(part.reads_text or isinstance(part, Filter) for part in self.parts())

    def visible(self, data: Dataset) -> Dataset:
        """The columns that `train` gets."""
        return data.without_text() if data.header.text_columns and not self.sees_text else data

    def check_data(self, data: Dataset) -> None:
        accepts, header = self.accepts(), data.header
        self._check_inputs(accepts, data)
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
        if len(target.labels) > 2 and not accepts.many_classes:
            raise DataError(
                f"{self.name} works only with two classes, and '{target.name}' has {len(target.labels)}. "
                "Choose a scheme for many classes, such as Logistic."
            )

    def _check_inputs(self, accepts: Accepts, data: Dataset) -> None:
        header = data.header
        if accepts.numeric_inputs and accepts.nominal_inputs and accepts.negative_values:
            return
        inputs = [header.attributes[index] for index in header.inputs]
        if not accepts.numeric_inputs and (numeric := [a.name for a in inputs if a.is_numeric]):
            raise DataError(
                f"{self.name} cannot use the numeric columns {listing(numeric)}. "
                "Bin them with --filter Discretize, or leave them out with --ignore."
            )
        if not accepts.nominal_inputs and (nominal := [a.name for a in inputs if a.is_nominal]):
            raise DataError(
                f"{self.name} needs numbers, and these columns hold labels: {listing(nominal)}. "
                "Turn them into numbers with --filter NominalToBinary, or leave them out with --ignore."
            )
        if not accepts.negative_values and (data.stored_values() < 0).any():
            for index in (index for index in header.inputs if (data.column(index) < 0).any()):
                raise DataError(
                    f"{self.name} cannot use negative numbers, and '{header.attributes[index].name}' has some. "
                    "Scale the columns with --filter Normalize, or choose another scheme."
                )

    def require_rows(self, data: Dataset, which: str = "rows") -> None:
        if not data.weights.any():
            raise DataError(f"{self.name} has no {which} to learn from. Check the data, and any -c or filter.")


class Classifier(Learner):
    keeps_unlabelled: ClassVar[bool] = False  # `train` also gets the rows that lack a class
    is_baseline: ClassVar[bool] = False  # it ignores the inputs
    prefers_labels: ClassVar[bool] = False  # it predicts numbers too, but takes a class of 0 and 1 as labels
    allows_absent: ClassVar[bool] = False  # new rows may lack some of its columns

    @property
    def has_threshold(self) -> bool:
        """Whether it, or a classifier inside it, picks the class by a threshold."""
        return any(isinstance(each, Classifier) and each.has_threshold for each in self._nested())

    def refuse_inner_threshold(self) -> None:
        """For a scheme that reads only its members' probabilities, which a threshold does not change."""
        if self.has_threshold:
            raise UsageError(
                f"A threshold inside {self.name} would have no effect, because {self.name} uses only the "
                "probabilities of its members. Remove Thresholded, and give --threshold for the whole model."
            )

    def fit(self, data: Dataset) -> ClassifierModel:
        """The model takes rows with the columns of `data`. Text and ids are hidden here, whoever the caller is."""
        if (seen := self.visible(data)) is not data:
            return ClassifierWithoutText(self.fit(seen))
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

    def with_class_weights(self, factors: str) -> Self | None:
        """The scheme with these factors as its own --class-weights. None if it has no such option, or that is set."""
        return None

    def advice_when_weak(self) -> str:
        """What to try, in a sentence, when the model does no better than ZeroR."""
        return ""


class Clusterer(Learner):
    always_rescales: ClassVar[bool] = False  # it scales each column to its range, and no option turns that off

    def keeping_scale(self) -> Self:
        """The scheme as it runs after a --filter that sets the scale of the columns, which it must not undo."""
        if self.always_rescales:
            notice(
                f"{self.name} scales every column to its range, which undoes the filter's scaling. "
                "To keep the filter's scale, use SimpleKMeans."
            )
        return self

    def as_member(self) -> Self:
        """The scheme as a filter or another clusterer trains it."""
        return self

    def fit(self, data: Dataset) -> ClusterModel:
        if (seen := self.visible(data)) is not data:
            return ClustererWithoutText(self.fit(seen))
        self.check_data(data)
        self.require_rows(data)
        if not data.attributes:
            raise DataError(
                f"{self.name} has no columns to cluster on. Text and id columns are not used. "
                "Add other columns, or turn text into numbers with --filter StringToWordVector."
            )
        return self.train(data)

    @abstractmethod
    def train(self, data: Dataset) -> ClusterModel: ...


class PartsClusterer(Clusterer):
    @abstractmethod
    def fit_parts(self, rows: PartedRows) -> ClusterModel:
        """The model of the joined rows, which stay where they are."""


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
    sets_scale: ClassVar[bool] = False  # its numeric columns are meant to be compared as they are
    is_supervised: ClassVar[bool] = False  # it needs a class
    relation_ending: ClassVar[str] = ""  # what Weka adds to the relation's name, before the filter's options

    def steps(self) -> list[Filter]:
        """This filter and every filter inside it."""
        return [part for part in self.parts() if isinstance(part, Filter)]

    def fit(self, data: Dataset) -> FittedFilter:
        if self.is_supervised and data.header.class_index in data.header.text_columns:
            raise DataError(
                f"{self.name} needs a class of labels or numbers, and '{data.header.target.name}' is text. "
                "Name the class with -c."
            )
        self.check_data(data)
        return self.train(data)

    @abstractmethod
    def train(self, data: Dataset) -> FittedFilter: ...
