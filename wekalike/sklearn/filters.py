"""Filters of columns as transformers, and filters of rows as samplers."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import TransformerMixin

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.roles import assign_filter_roles, whole_numbers_as_labels
from wekalike.filters.fitting import fit_filter
from wekalike.filters.rows.row_filter import RowFilter
from wekalike.runs.filtering import TrainedFilter
from wekalike.sklearn import arrays
from wekalike.sklearn.arrays import Array
from wekalike.sklearn.estimator import SchemeEstimator, running


class _Filtering(SchemeEstimator):
    def _is_supervised(self) -> bool:
        return any(step.is_supervised for step in self._scheme_or_default().steps())

    def _rows(self, scheme: Filter, X: Any, y: Any, with_class: bool) -> tuple[Dataset, Array | None]:
        """The training rows, and the classes if y is taken as labels."""
        data, classes = self._training_rows(X), None
        if with_class:
            values = arrays.target_values(y, type(self).__name__)
            if _holds_labels(values, all(step.accepts().numeric_class for step in scheme.steps())):
                data, classes = arrays.with_labels(data, values, y)
            else:
                data = arrays.with_numbers(data, values, y)
        return assign_filter_roles(data, scheme, "last" if with_class else None), classes

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._is_supervised()
        return tags


class SchemeTransformer(TransformerMixin, _Filtering):
    """A filter of columns.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray
        Their names, if they had any.

    Notes
    -----
    The result is an array, in which a label is its position. But when X is a table and some of the resulting
    columns are not numbers, it is a DataFrame, so that the next step still sees labels as labels.
    """

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit the filter to X. Only a supervised filter sees y."""
        with running():
            self._fit(X, y, sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Fit the filter, and transform X as training rows: TargetEncoding never uses a row's own class."""
        with running():
            data, counted = self._fit(X, y, sample_weight)
            fitted = self.model_.fitted
            filtered = fitted.apply_to_training(data) if counted is data else fitted.apply(data)
            if len(filtered) != len(data):
                raise _changes_rows(type(self).__name__)
            return _as_output(filtered.inputs(), X, X.index if hasattr(X, "iloc") else None)

    def transform(self, X: Any) -> Any:
        """Transform new rows."""
        with running():
            rows = self._new_rows(X)
            return _as_output(self.model_.fitted.apply(rows).inputs(), X, X.index if hasattr(X, "iloc") else None)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the resulting columns. `input_features` renames those that keep the name of an input."""
        header = self._header()
        inputs, output = header.names[: header.class_index], self.model_.fitted.output(header)
        if input_features is not None and len(input_features) != len(inputs):
            raise ValueError(f"input_features should have length equal to the number of columns, {len(inputs)}.")
        renamed = dict(zip(inputs, inputs if input_features is None else input_features, strict=True))
        return np.array([renamed.get(name, name) for name in output.select(output.inputs).names], object)

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> tuple[Dataset, Dataset]:
        """The rows of X, and the rows that the filter learned from."""
        scheme, is_supervised = self.to_scheme(), self._is_supervised()
        for step in (step for step in scheme.steps() if isinstance(step, RowFilter)):
            raise _changes_rows(step.name)
        data = arrays.with_weights(self._rows(scheme, X, y, is_supervised)[0], sample_weight)
        if is_supervised:  # it may treat each training row by its place, so none is dropped
            counted, fitted = data, fit_filter(scheme, scheme, data)[0]
        else:
            fitted = scheme.fit(counted := arrays.as_counted(data, scheme))
        self.model_ = TrainedFilter(scheme, data.header.without_text_values(), fitted)
        return data, counted


class SchemeSampler(_Filtering):
    """A filter of rows.

    Attributes
    ----------
    sample_weight_ : ndarray
        The weight of each row that `fit_resample` gave.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray
        Their names, if they had any.

    Notes
    -----
    A transformer cannot change y, so this has `fit_resample` in place of `transform`. To resample inside each
    training set, use it as in FilteredClassifier(filter=..., classifier=...).
    """

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Check that the filter can be applied. There is nothing to learn."""
        self.fit_resample(X, y, sample_weight)
        return self

    def fit_resample(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Any, Array | None]:
        """The X and y that the filter leaves."""
        with running():
            scheme = self.to_scheme()
            data, classes = self._rows(scheme, X, y, y is not None or scheme.is_supervised)
            fitted = scheme.fit(data := arrays.with_weights(data, sample_weight))
            left = fitted.apply_to_training(data)
        self.model_, self.sample_weight_ = (
            TrainedFilter(scheme, data.header.without_text_values(), fitted),
            left.weights,
        )
        if data.header.class_index is None:
            return _as_output(left, X), None
        targets = left.targets().astype(np.asarray(y).dtype) if classes is None else classes[left.targets().astype(int)]
        return _as_output(left.inputs(), X), targets


def _holds_labels(values: Array, takes_numbers: bool) -> bool:
    """As on the command line, a few whole numbers are labels."""
    if values.dtype.kind not in "iuf":
        return True
    if not takes_numbers:
        return not arrays.is_continuous(values)
    return whole_numbers_as_labels(Attribute("y"), values.astype(np.float64)) is not None


def _changes_rows(name: str) -> UsageError:
    return UsageError(f"{name} changes the rows, and a transformer cannot change y to match. Use FilteredClassifier.")


def _as_output(data: Dataset, X: Any, index: Any = None) -> Any:
    kinds = {attribute.kind for attribute in data.attributes} - {"numeric"}
    if kinds and (arrays.is_table(X) or "string" in kinds):
        frame = data.to_pandas()
        return frame if index is None else frame.set_axis(index)
    if isinstance(rows := data.cells, SparseRows):
        return csr_matrix((rows.values, rows.columns, rows.starts), rows.shape)
    return rows.copy() if isinstance(X, np.ndarray) and np.may_share_memory(rows, X) else rows
