"""Classifiers, regressors and clusterers. Each is fitted by the run that its command uses."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from wekalike.core.data import Dataset
from wekalike.core.data.matching import conform
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import choices, predict
from wekalike.runs.array_prediction import predict_array
from wekalike.runs.classification import Classification
from wekalike.runs.clustering import Clustering
from wekalike.sklearn import arrays
from wekalike.sklearn.arrays import Array
from wekalike.sklearn.estimator import SchemeEstimator, running

_CLASSIFICATION = Classification(target="last")
_CLUSTERING = Clustering()
# These use one column, or are meant for counts, and so miss the score that scikit-learn asks for on its own data.
_TOO_SIMPLE = ("DecisionStump", "NaiveBayesMultinomial", "NaiveBayesMultinomialUpdateable", "OneR")


class _Learning(SchemeEstimator):
    def _quick_table(self, X: Any) -> Floats | None:
        """For plain numbers, which need no matching of columns: the row, the prediction, and any probabilities."""
        return None if (table := predict_array(self._fitted(), X)) is None else table.matrix()


class _Supervised(_Learning):
    def _train(self, scheme: Classifier, data: Dataset, sample_weight: Any) -> Trained:
        if not scheme.accepts().negative_values and (data.inputs().stored_values() < 0).any():
            raise DataError(f"Negative values in data cannot be used by {scheme.name}. Scale them with Normalize.")
        return _CLASSIFICATION.fit(scheme, arrays.as_counted(arrays.with_weights(data, sample_weight), scheme))

    def _predicted(self, X: Any) -> tuple[Floats, Floats]:
        """The class or number of each row, and the probabilities."""
        with running():
            if (table := self._quick_table(X)) is not None:
                return table[:, 1], table[:, 2:]
            predicted = predict(self.model_, self._new_rows(X))
            return choices(self.model_.classifier, predicted, self.model_.header.target.is_nominal), predicted

    def _scores_poorly(self) -> bool:
        scheme = self._scheme_or_default()
        return scheme.name in _TOO_SIMPLE or any(isinstance(p, Classifier) and p.is_baseline for p in scheme.parts())


class SchemeClassifier(ClassifierMixin, _Supervised):
    """A scheme that predicts labels.

    Attributes
    ----------
    model_ : wekalike.Trained
        The model. Printing it shows what it learned, and `wekalike.save` and `wekalike.predict` take it.
    classes_ : ndarray
        The distinct values of y, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray
        Their names, if they had any.
    """

    regressor_name: ClassVar[str] = ""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the labels y from X, which may hold text, categories, dates and missing values."""
        with running():
            scheme, inputs = self.to_scheme(), self._training_rows(X)
            if arrays.is_continuous(values := arrays.target_values(y, type(self).__name__)):
                other = self.regressor_name or "a regressor"
                raise DataError(f"Unknown label type: y is continuous. To predict numbers, use {other}.")
            data, self.classes_ = arrays.with_labels(inputs, values, y)
            if len(self.classes_) > 2 and not scheme.accepts().many_classes:
                raise DataError(f"Only binary classification is supported. Put {scheme.name} in MultiClassClassifier.")
            self.model_ = self._train(scheme, data, sample_weight)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of each of `classes_`."""
        return np.ascontiguousarray(self._predicted(X)[1])

    def predict(self, X: Any) -> Array:
        """A label of the type of y for each row, or None for a row that the model leaves unclassified."""
        chosen = self._predicted(X)[0]
        if not (unclassified := np.isnan(chosen)).any():
            return self.classes_[chosen.astype(np.int64)]
        labels = np.append(self.classes_.astype(object), np.array([None]))
        return labels[np.where(unclassified, -1, chosen).astype(np.int64)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._scheme_or_default().accepts().many_classes
        tags.classifier_tags.poor_score = self._scores_poorly()
        return tags


class SchemeRegressor(RegressorMixin, _Supervised):
    """A scheme that predicts numbers.

    Attributes
    ----------
    model_ : wekalike.Trained
        The model. Printing it shows what it learned, and `wekalike.save` and `wekalike.predict` take it.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray
        Their names, if they had any.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the numbers y from X, which may hold text, categories, dates and missing values."""
        with running():
            scheme, inputs = self.to_scheme(), self._training_rows(X)
            if not scheme.accepts().numeric_class:
                raise DataError(f"With these parameters {scheme.name} predicts labels. Use it as a classifier.")
            data = arrays.with_numbers(inputs, arrays.target_values(y, type(self).__name__), y)
            self.model_ = self._train(scheme, data, sample_weight)
        return self

    def predict(self, X: Any) -> Floats:
        """A number for each row."""
        return np.ascontiguousarray(self._predicted(X)[0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = self._scores_poorly()
        return tags


class SchemeClusterer(ClusterMixin, _Learning):
    """A scheme that groups similar rows.

    Attributes
    ----------
    model_ : wekalike.Trained
        The model. Printing it shows the clusters, and `wekalike.save` and `wekalike.predict` take it.
    labels_ : ndarray
        The cluster of each training row, from 0.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray
        Their names, if they had any.
    """

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the clusters in X. y is not used."""
        with running():
            scheme, inputs = self.to_scheme(), self._training_rows(X)
            self.model_ = _CLUSTERING.fit(scheme, arrays.as_counted(arrays.with_weights(inputs, sample_weight), scheme))
            rows = conform(inputs, self.model_.header)
            self.labels_ = self.model_.clusterer.assign(rows)
            self._has_densities = self.model_.clusterer.memberships(rows.take(slice(1))) is not None
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each row, from 0."""
        with running():
            if (table := self._quick_table(X)) is not None:
                return table[:, 1].astype(np.int64)
            return self.model_.clusterer.assign(self._new_rows(X))

    @available_if(lambda self: vars(self).get("_has_densities", False))
    def predict_proba(self, X: Any) -> Floats | None:
        """For each row, the probability of each cluster. Only a fitted model with densities, such as EM's, has this."""
        with running():
            return self.model_.clusterer.memberships(self._new_rows(X))
