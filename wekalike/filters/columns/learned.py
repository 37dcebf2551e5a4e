"""Columns that hold what a classifier or a clusterer says about each row."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.matching import conform
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import columns, flag, path
from wekalike.core.schemes.contract import Accepts, Classifier, Clusterer
from wekalike.core.schemes.model import ClassifierModel, ClusterModel, FittedFilter, require
from wekalike.core.schemes.scheme import nested
from wekalike.core.schemes.trained import Trained, train
from wekalike.evaluation.scoring import choices, predict
from wekalike.filters.chain import Chain
from wekalike.filters.columns.appending import AddedColumns
from wekalike.filters.columns.remove import ChosenClass, KeptColumns
from wekalike.filters.traits import Deriving

_SAVED = "Use this saved model instead of training one. For a fair test, it must not have seen the test rows."


def _load(file: str) -> Trained:
    from wekalike.formats.models.model_file import load_model

    return load_model(file)


class AddCluster(Deriving):
    """Add a nominal column with the cluster of each row.

    The clusterer does not see the class. The clusters are numbered from 1.
    """

    example = 'wekalike filter AddCluster datasets/iris.arff -c last -W "SimpleKMeans -N 3"'

    clusterer: Clusterer = nested("-W", "SimpleKMeans", "The clusterer, with its options.", "clusterer")
    unseen: str | None = columns("-I", None, "Other columns to hide from the clusterer.")
    saved_model: str | None = path("-serialized", _SAVED)

    def train(self, data: Dataset) -> "ClusterColumn":
        if self.saved_model:
            if not isinstance((trained := _load(self.saved_model)).model, ClusterModel):
                raise UsageError(
                    f"{self.saved_model} is not a clustering model. For a classifier, use AddClassification."
                )
            return ClusterColumn(trained)
        seen = [i for i in data.header.find_columns(self.unseen or "", invert=True) if i != data.header.class_index]
        return ClusterColumn(train(self.clusterer.as_member(), data.select(seen)))


class ClusterColumn(AddedColumns, tag="cluster-column"):
    trained: Trained

    def check(self, header: Header) -> None:
        require(isinstance(self.trained.model, ClusterModel), "a filter's model is not a clusterer")
        require(self.trained.header.class_index is None, "a filter's clusterer has a class")
        self.trained.model.check(self.trained.header)

    def added(self, header: Header) -> list[Attribute]:
        labels = tuple(f"cluster{number + 1}" for number in range(self.trained.clusterer.cluster_count))
        return [Attribute("cluster", "nominal", labels)]

    def values(self, data: Dataset) -> Floats:
        if not len(data):
            return np.zeros((0, 1))
        clusters = self.trained.clusterer.assign(conform(data, self.trained.header))
        return np.where(clusters < 0, np.nan, clusters)[:, None]


class AddClassification(Deriving):
    """Add columns with a classifier's predictions.

    The classifier predicts the rows that it was trained on, so it looks better than it is. To score new rows, use
    batch mode or the predict command.
    """

    is_supervised = True
    example = "wekalike filter AddClassification datasets/iris.arff -c last -W NaiveBayes -classification -distribution"

    classification: bool = flag("-classification", "Add the predicted class.")
    remove_old_class: bool = flag("-remove-old-class", "Remove the class column.")
    distribution: bool = flag("-distribution", "Add the probability of each class.")
    error: bool = flag("-error", "Add whether the prediction is wrong, or for a number by how much.")
    saved_model: str | None = path("-serialized", _SAVED)
    classifier: Classifier = nested("-W", "ZeroR", "The classifier, with its options.", "classifier")

    def accepts(self) -> Accepts:
        return self.classifier.accepts().of_class()

    def train(self, data: Dataset) -> FittedFilter:
        if not (self.classification or self.distribution or self.error):
            notice("AddClassification adds nothing without -classification, -distribution or -error.")
        added = PredictionColumns(self._trained(data), self.classification, self.distribution, self.error)
        if not self.remove_old_class:
            return added
        kept = KeptColumns(np.array(added.output(data.header).inputs, np.int64))
        if not len(kept.kept):
            raise UsageError("-remove-old-class would leave no column. Add -classification.")
        return Chain((added, kept, ChosenClass(len(data.attributes) - 1 if self.classification else None)))

    def _trained(self, data: Dataset) -> Trained:
        target = data.header.target
        if not self.saved_model:
            return train(self.classifier, data)
        if not isinstance((trained := _load(self.saved_model)).model, ClassifierModel):
            raise UsageError(f"{self.saved_model} is not a classifier. For a clusterer, use AddCluster.")
        if trained.header.target.name != target.name:
            raise UsageError(f"{self.saved_model} predicts '{trained.header.target.name}'. Name that column with -c.")
        return trained


class PredictionColumns(AddedColumns, tag="prediction-columns"):
    trained: Trained
    classification: bool
    distribution: bool
    error: bool

    def check(self, header: Header) -> None:
        require(isinstance(self.trained.model, ClassifierModel), "a filter's model is not a classifier")
        require(None not in (header.class_index, self.trained.header.class_index), "a filter's classifier has no class")
        self.trained.model.check(self.trained.header)

    def added(self, header: Header) -> list[Attribute]:
        target = self.trained.header.target
        shares = [Attribute(f"distribution_{label}") for label in target.labels] or [Attribute("distribution")]
        error = Attribute("error", "nominal", ("no", "yes")) if target.is_nominal else Attribute("error")
        predicted = [replace(target, name="classification")]
        return predicted * self.classification + shares * self.distribution + [error] * self.error

    def values(self, data: Dataset) -> Floats:
        rows, is_nominal = conform(data, self.trained.header), self.trained.header.target.is_nominal
        predicted = predict(self.trained, rows)
        best = choices(self.trained.classifier, predicted, is_nominal)[:, None]
        error = best - rows.targets()[:, None]
        if is_nominal:  # a class that the model does not know is predicted wrongly
            error = np.where(np.isnan(best + data.targets()[:, None]), np.nan, error != 0)
        parts = [best] * self.classification + [predicted] * self.distribution + [error] * self.error
        return np.hstack([np.zeros((len(data), 0)), *parts])
