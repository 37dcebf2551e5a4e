"""A classifier behind a selection of columns that is made on the training rows alone."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby
from typing import Any

from wekalike.classifiers.meta.members import usable_by
from wekalike.core.data import Dataset, Header
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import FittedFilter, require
from wekalike.core.schemes.scheme import base_scheme, nested
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.filters.columns.components import PrincipalComponents
from wekalike.formats.arff.writer import header_text
from wekalike.selection.contract import Evaluator, Search, search_for, select
from wekalike.selection.text import selection_text

_REMOVE = "-weka.filters.unsupervised.attribute.Remove-V-R"


class AttributeSelectedClassifier(Classifier):
    """Select columns (feature selection), and then train a classifier on them.

    Each fold selects from its own training rows, so the test rows do not influence the choice.
    """

    example = (
        'wekalike classify AttributeSelectedClassifier datasets/vote.arff -E InfoGainAttributeEval -S "Ranker -N 3"'
    )
    keeps_unlabelled = yields_options = True

    evaluator: Evaluator = nested("-E", "CfsSubsetEval", "How columns are judged.", "evaluator")
    search: Search | None = nested("-S", None, "The search. By default, one that suits the evaluator.", "search")
    classifier: Classifier = base_scheme("J48", "The classifier. Its options follow --.")

    def check(self) -> None:
        object.__setattr__(self, "search", search_for(self.evaluator, self.search))

    def accepts(self) -> Accepts:
        """The classifier sees only some of the inputs, and rows are drawn by weight for it where need be."""
        return self.evaluator.accepts() & self.classifier.accepts().of_class()

    @property
    def sees_text(self) -> bool:
        """So that the column numbers in the printed selection are the file's."""
        return True

    def train(self, data: Dataset) -> SelectedModel:
        header = data.header
        selection = select(self.evaluator, search_for(self.evaluator, self.search), data)
        reduction = selection.reduction(header, keeps_text=self.classifier.sees_text)
        model = self.classifier.fit(usable_by(self.classifier, reduction.apply(data), 1))
        kept = _range_text([*selection.columns.tolist(), selection.chosen_from(header).target_index])
        ending = PrincipalComponents.relation_ending * bool(selection.transform) + _REMOVE + kept
        return SelectedModel(model, reduction, "".join(selection_text(self.evaluator, selection, header)), ending)


def _range_text(columns: list[int]) -> str:
    """Column numbers from 1, with rising runs joined."""
    runs = [[column + 1 for _, column in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


class SelectedModel(ClassifierWrapper, tag="attribute-selected"):
    reduction: FittedFilter
    account: str  # of the selection
    relation_ending: str

    def passed(self, data: Dataset) -> Dataset:
        return self.reduction.apply(data)

    def inner(self, header: Header) -> Header:
        return self.reduction.output(header)

    def check(self, header: Header) -> None:
        self.reduction.check(header)
        inner = self.inner(header)
        require(inner.class_index is not None and inner.target == header.target, "the selection changes the class")
        super().check(header)

    def describe(self, header: Header) -> str:
        reduced = replace(self.inner(header), relation=header.relation + self.relation_ending)
        return (
            f"AttributeSelectedClassifier:\n\n\n{self.account}\n\nHeader of reduced data:\n{header_text(reduced)}"
            f"\n\nClassifier Model\n{super().describe(header)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        inner = self.inner(header)
        return {**super().facts(header), "selected": [inner.attributes[index].name for index in inner.inputs]}
