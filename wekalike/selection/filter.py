"""Attribute selection as a filter."""

from wekalike.core.data import Dataset
from wekalike.core.schemes.contract import Accepts, Filter
from wekalike.core.schemes.model import FittedFilter
from wekalike.core.schemes.scheme import nested
from wekalike.filters.chain import Chain
from wekalike.filters.columns.remove import ChosenClass
from wekalike.selection.contract import Evaluator, Search, search_for, select


class AttributeSelection(Filter):
    """Keep the columns that a search chooses, then any text columns, and then the class.

    The class is the last column unless one is set. Under --filter each fold chooses on its own training rows.
    """

    is_supervised = True
    example = 'wekalike filter AttributeSelection datasets/vote.arff -E InfoGainAttributeEval -S "Ranker -N 3"'

    evaluator: Evaluator = nested("-E", "CfsSubsetEval", "How columns are judged.", "evaluator")
    search: Search | None = nested("-S", None, "The search. The one that suits the evaluator unless given.", "search")

    def check(self) -> None:
        object.__setattr__(self, "search", search_for(self.evaluator, self.search))

    def accepts(self) -> Accepts:
        return self.evaluator.accepts()

    def check_data(self, data: Dataset) -> None:
        self.evaluator.check_data(data)

    def train(self, data: Dataset) -> FittedFilter:
        if data.header.class_index is not None:
            return select(self.evaluator, search_for(self.evaluator, self.search), data).reduction(data.header)
        last = ChosenClass(len(data.attributes) - 1)
        reduction = self.fit(last.apply(data))
        # Filters that make columns must be told which one to pass on as the class.
        return Chain((last, reduction)) if self.evaluator.makes_columns else reduction
