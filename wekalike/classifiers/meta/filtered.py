"""A classifier behind a filter that is fitted on the training rows alone."""

from dataclasses import replace
from functools import cache

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError
from wekalike.core.options.declarations import integer
from wekalike.core.schemes.contract import Accepts, Classifier, Filter, accepted_by_all
from wekalike.core.schemes.model import ClassifierModel, FittedFilter, require
from wekalike.core.schemes.scheme import base_scheme, nested
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.evaluation.draws import drawn_by_weight, row_seeded_random
from wekalike.evaluation.groups import group_count
from wekalike.filters.chain import leaves_sparse
from wekalike.filters.fitting import BehindFilter, fit_filter


class FilteredClassifier(Classifier):
    """Filter the rows, and then train a classifier on them.

    The filter is fitted on training rows alone and saved with the model. --filter is a shorter way to say this.
    """

    example = 'wekalike classify FilteredClassifier datasets/iris.arff -F "Discretize -B 3" -W NaiveBayes'
    keeps_unlabelled = yields_options = True
    refused = {"-doNotCheckForModifiedClassAttribute": "Change the class first, with: wekalike filter"}

    filter: Filter = nested("-F", "supervised.Discretize", "The filter, with its options.", "filter", long="--through")
    seed: int = integer("-S", 1, "Seeds the filter and the classifier, unless they have seeds of their own.")
    classifier: Classifier = base_scheme("J48", "The classifier. Its options follow --.")

    def accepts(self) -> Accepts:
        """The filter may change every input, and rows are drawn by weight where need be. The class stays."""
        return accepted_by_all([self.classifier, *self.filter.steps()]).of_class()

    def check_data(self, data: Dataset) -> None:
        only_class = data.take(slice(0)).select([data.header.target_index])
        for part in [self.classifier, *self.filter.steps()]:
            part.check_data(only_class)

    def train(self, data: Dataset) -> "FilteredModel":
        random = cache(lambda: row_seeded_random(data, self.seed))
        # A filter may copy rows, and the classifier's own folds must not test on copies of their training rows.
        # Weka's schemes get no such groups, which would change the rows that they hold out.
        traces_copies = data.groups is None and not any(part.is_in_weka for part in self.classifier.parts())
        rows = replace(data, groups=np.arange(len(data))) if traces_copies else data
        if self.filter.ignores_weights and data.is_weighted:
            rows = drawn_by_weight(rows, random())
        chosen = self.filter.reseeded(lambda: random().int32(), keep_chosen=True)
        fitted, filtered = fit_filter(chosen, self.classifier, rows)
        if not _keeps_class(fitted, data, filtered.header):
            raise UsageError(
                f"The filter changes or removes the class '{data.header.target.name}', so predictions cannot be "
                "checked. Leave the class out of the filter's columns (-R). To read it as labels, use --nominal."
            )
        if not filtered.weights[~np.isnan(filtered.targets())].any():
            raise DataError("There are no rows left after filtering to learn from. Check the options of the filter.")
        if not self.classifier.accepts().weights and filtered.is_weighted:
            filtered = drawn_by_weight(filtered, random())
        if traces_copies and filtered.groups is not None and group_count(filtered.groups) == len(filtered):
            filtered = replace(filtered, groups=None)
        if _draws_as_weka(self.classifier) and leaves_sparse(chosen, data):  # a row's text seeds a forest
            filtered = filtered.as_sparse()
        classifier = self.classifier.reseeded(lambda: random().int32(), keep_chosen=True)
        return FilteredModel(classifier.fit(filtered), chosen, classifier, fitted)


def _draws_as_weka(classifier: Classifier) -> bool:
    return any(part.own_seed is not None and part.is_in_weka for part in classifier.parts())


def _same_class(header: Header, filtered: Header) -> bool:
    return filtered.class_index is not None and filtered.target == header.target


def _keeps_class(fitted: FittedFilter, data: Dataset, filtered: Header) -> bool:
    """Scaling a numeric class leaves the header as it was, so the least and greatest class are tried."""
    if not _same_class(data.header, filtered) or filtered.target.is_nominal:
        return _same_class(data.header, filtered)
    targets = data.targets()
    extremes = np.array([np.nanargmin(targets), np.nanargmax(targets)])
    return np.array_equal(fitted.apply(data.take(extremes)).targets(), targets[extremes])


class FilteredModel(BehindFilter, ClassifierWrapper, tag="filtered-model"):
    model: ClassifierModel

    def check_output(self, header: Header, filtered: Header) -> None:
        require(_same_class(header, filtered), "the filter changes the class")

    def describe(self, header: Header) -> str:
        return self.describe_as("Classifier", header)
