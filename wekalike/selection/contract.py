"""Evaluators judge columns or subsets of them, and searches use that to choose."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.schemes.contract import Learner
from wekalike.core.schemes.scheme import Scheme, parse_scheme


class FittedEvaluator(ABC):
    """What an evaluator has learnt about some data. Arrays have a place for every column, class and text too."""

    scores: Floats  # of each column alone

    def neighbour_merits(self, members: Bools) -> tuple[float, Floats]:
        """The merit of a subset, and its merit with each column put in or taken out."""
        raise NotImplementedError

    def completed(self, members: Bools) -> Bools:
        """The subset that a search found, with whatever the evaluator adds to it."""
        return members


class Evaluator(Learner):
    title: ClassVar[str]
    judges_subsets: ClassVar[bool] = False

    @abstractmethod
    def fit(self, data: Dataset) -> FittedEvaluator: ...

    @abstractmethod
    def describe(self) -> list[str]:
        """Weka's lines about the options."""


class Selection(NamedTuple):
    columns: Ints  # the chosen ones, without the class
    scores: Floats  # of every column of the data, alone
    ranking: Ints | None  # every column that was ranked, best first
    description: list[str]  # Weka's lines about the search
    facts: dict[str, Any]


class Search(Scheme, ABC):
    needs_subsets: ClassVar[bool] = False

    @abstractmethod
    def run(self, evaluator: FittedEvaluator, header: Header) -> Selection: ...


def candidates(header: Header) -> Bools:
    """The columns that can be chosen: all but the class and text."""
    return np.array([not a.is_string and i != header.class_index for i, a in enumerate(header.attributes)], bool)


def search_for(evaluator: Evaluator, search: Search | None) -> Search:
    """The given search, if it suits the evaluator, or else the one that does."""
    fitting = "BestFirst" if evaluator.judges_subsets else "Ranker"
    if search is None:
        return parse_scheme(fitting, "search")
    if search.needs_subsets != evaluator.judges_subsets:
        judged = "subsets of columns" if evaluator.judges_subsets else "one column at a time"
        raise UsageError(f"{evaluator.name} judges {judged}, which {search.name} cannot use. Search with {fitting}.")
    return search


def select(evaluator: Evaluator, search: Search, data: Dataset) -> Selection:
    evaluator.check_data(data)
    if not data.weights[~np.isnan(data.targets())].any():
        raise DataError(f"{evaluator.name} has no rows with a known class. Check the file, and -c if you gave it.")
    return search.run(evaluator.fit(data), data.header)
