"""Evaluators judge columns or subsets of them, and searches use that to choose."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.schemes.contract import Learner
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.scheme import Scheme, parse_scheme
from wekalike.filters.chain import Chain
from wekalike.filters.columns.remove import KeptColumns

NO_THRESHOLD = -sys.float_info.max


class FittedEvaluator(ABC):
    """What an evaluator has learned about some data. Arrays have a place for every column, class and text too."""

    scores: Floats  # of each column alone, or NaN if only subsets are judged
    details = "\n"  # what Weka prints between the evaluator's options and the result
    transform: FittedFilter | None = None  # makes the columns that are scored, if they are not the data's own

    def neighbour_merits(self, members: Bools, wanted: Bools) -> tuple[float, Floats]:
        """The merit of a subset, and its merit with each `wanted` column put in or taken out."""
        raise NotImplementedError

    def completed(self, members: Bools) -> Bools:
        """The subset that a search found, with whatever the evaluator adds to it."""
        return members


class ColumnScores(FittedEvaluator):
    def __init__(self, scores: Floats, details: str = "\n", transform: FittedFilter | None = None) -> None:
        self.scores, self.details, self.transform = scores, details, transform


class Evaluator(Learner):
    title: ClassVar[str]
    judges_subsets: ClassVar[bool] = False
    is_supervised: ClassVar[bool] = True
    splits_rows: ClassVar[bool] = False  # it tests models on held-out rows, so groups matter
    makes_columns: ClassVar[bool] = False  # it scores new columns, and not those of the data

    @abstractmethod
    def fit(self, data: Dataset) -> FittedEvaluator: ...

    def describe(self) -> list[str]:
        """Weka's lines about the options."""
        return []


class Selection(NamedTuple):
    columns: Ints  # the chosen ones, without the class
    scores: Floats  # of every column of the data, alone
    ranking: Ints | None  # every column that was ranked, best first
    description: list[str]  # Weka's lines about the search
    facts: dict[str, Any]
    details: str = "\n"
    transform: FittedFilter | None = None

    def chosen_from(self, header: Header) -> Header:
        """The columns that the numbers here refer to."""
        return self.transform.output(header) if self.transform else header

    def reduction(self, header: Header, *, keeps_text: bool = True) -> FittedFilter:
        """The filter that leaves the chosen columns, then any text, and then the class."""
        header = self.chosen_from(header)
        text = sorted(header.text_columns - {header.class_index}) if keeps_text else []
        kept = KeptColumns(np.array([*self.columns.tolist(), *text, header.target_index], np.int64))
        return Chain((self.transform, kept)) if self.transform else kept


class Search(Scheme, ABC):
    needs_subsets: ClassVar[bool] = False

    def remembered_subsets(self, column_count: int) -> int:
        """How many scored subsets Weka's search keeps before it forgets them all."""
        return column_count

    @abstractmethod
    def run(self, evaluator: FittedEvaluator, header: Header) -> Selection: ...


def candidates(header: Header) -> Bools:
    """The columns that can be chosen: all but the class and text."""
    return np.array([not a.is_string and i != header.class_index for i, a in enumerate(header.attributes)], bool)


def start_set(header: Header, named: str | None, backwards: bool) -> Bools:
    """The named columns, or else all the candidates for a backward search and none for a forward one."""
    allowed = candidates(header)
    return allowed & (np.isin(np.arange(len(allowed)), header.find_columns(named)) if named else backwards)


def flipped(members: Bools, column: int) -> Bools:
    changed = members.copy()
    changed[column] = not changed[column]
    return changed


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
    fitted = evaluator.fit(data)
    found = search.run(fitted, fitted.transform.output(data.header) if fitted.transform else data.header)
    return found._replace(details=fitted.details, transform=fitted.transform)
