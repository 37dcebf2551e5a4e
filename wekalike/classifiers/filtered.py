"""A classifier behind a filter that is fitted on the training rows alone."""

from functools import cache

import numpy as np

from wekalike.classifiers.draws import row_seeded_random, weighted_draws
from wekalike.core.arrays import Floats
from wekalike.core.contract import Accepts, Classifier, Filter
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.header import Header
from wekalike.core.model import ClassifierModel, FittedFilter, require
from wekalike.core.options import integer
from wekalike.core.random_loops import JavaRandom
from wekalike.core.scheme import base_scheme, nested
from wekalike.filters.fitting import BehindFilter, fit_filter
from wekalike.filters.seeds import with_seed


class FilteredClassifier(Classifier):
    """Filter the rows, and then train a classifier on them.

    The filter is fitted on training rows alone and saved with the model. --filter is a shorter way to say this.
    """

    example = 'wekalike classify FilteredClassifier datasets/iris.arff -F "Discretize -B 3" -W NaiveBayes'
    keeps_unlabelled = True
    refused = {"-doNotCheckForModifiedClassAttribute": "Change the class first, with: wekalike filter"}

    filter: Filter = nested("-F", "supervised.Discretize", "The filter, with its options.", "filter", long="--through")
    seed: int = integer("-S", 1, "Seed from which the filter and the classifier get theirs, unless those are set.")
    classifier: Classifier = base_scheme("J48", "The classifier. Its options follow --.")

    def accepts(self) -> Accepts:
        """The filter may change every input, and rows are drawn by weight where need be. The class stays."""
        each = [part.accepts() for part in self._judges_of_class()]
        return Accepts(
            nominal_class=all(a.nominal_class for a in each), numeric_class=all(a.numeric_class for a in each)
        )

    def check_data(self, data: Dataset) -> None:
        only_class = data.take(slice(0)).select([data.header.target_index])
        for part in self._judges_of_class():
            part.check_data(only_class)

    def _judges_of_class(self) -> list[Classifier | Filter]:
        return [self.classifier, *(part for part in self.filter.parts() if isinstance(part, Filter))]

    def train(self, data: Dataset) -> "FilteredModel":
        random = cache(lambda: row_seeded_random(data, self.seed))
        rows = data
        if getattr(self.filter, "ignores_weights", False) and data.is_weighted:
            rows = _drawn_by_weight(data, random())
        chosen = with_seed(self.filter, lambda: random().int32())
        fitted, filtered = fit_filter(chosen, self.classifier, rows)
        if not _keeps_class(fitted, data, filtered.header):
            raise UsageError(
                f"The filter changes or removes the class '{data.header.target.name}', so predictions could not be "
                "checked. Leave the class out of the filter's columns (-R). To read it as labels, use --nominal."
            )
        self.require_rows(filtered, "rows left after filtering")
        if not self.classifier.accepts().weights and filtered.is_weighted:
            filtered = _drawn_by_weight(filtered, random())
        classifier = with_seed(self.classifier, lambda: random().int32())
        return FilteredModel(chosen, classifier, fitted, classifier.fit(filtered))


def _drawn_by_weight(data: Dataset, random: JavaRandom) -> Dataset:
    if (data.weights != data.weights[0]).any():
        data = data.take(weighted_draws(data.weights, len(data), random))
    return data.with_weights(np.ones(len(data)))


def _same_class(header: Header, filtered: Header) -> bool:
    return filtered.class_index is not None and filtered.target == header.target


def _keeps_class(fitted: FittedFilter, data: Dataset, filtered: Header) -> bool:
    """Scaling a numeric class leaves the header as it was, so the least and greatest class are tried."""
    if not _same_class(data.header, filtered) or filtered.target.is_nominal:
        return _same_class(data.header, filtered)
    targets = data.targets()
    extremes = np.array([np.nanargmin(targets), np.nanargmax(targets)])
    return np.array_equal(fitted.apply(data.take(extremes)).targets(), targets[extremes])


class FilteredModel(BehindFilter, ClassifierModel):
    model: ClassifierModel

    def check_output(self, header: Header, filtered: Header) -> None:
        require(_same_class(header, filtered), "the filter changes the class")

    def predict(self, data: Dataset) -> Floats:
        return self.model.predict(self.filtered(data))

    def describe(self, header: Header) -> str:
        return self.describe_as("Classifier", header)
