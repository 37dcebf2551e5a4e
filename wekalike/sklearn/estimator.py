"""What all the estimators share: parameters that make a scheme, and the columns that they were fitted on."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError, suggestion
from wekalike.core.options.declarations import Option
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.schemes.scheme import Scheme, SchemeType
from wekalike.sklearn import arrays


class BadData(DataError, ValueError):
    """scikit-learn's users and tools expect a ValueError."""


class BadParameter(UsageError, ValueError):
    pass


@contextmanager
def running() -> Iterator[None]:
    try:
        with one_blas_thread():
            yield
    except (DataError, UsageError) as error:
        raise (BadData if isinstance(error, DataError) else BadParameter)(str(error)) from None


class SchemeEstimator(BaseEstimator):
    scheme_class: ClassVar[type[Scheme]]
    declarations: ClassVar[Mapping[str, Option]]  # by parameter

    def to_scheme(self) -> Any:
        """The scheme with these parameters, as `wekalike.evaluate` takes it. It prints as Weka's option string."""
        values = {option.name: _as_option(getattr(self, keyword)) for keyword, option in self.declarations.items()}
        return self.scheme_class(**values)

    def set_params(self, **params: Any) -> Self:
        """`kernel__exponent` and the like also reach into a member that is given as text."""
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        for key in (key for key in params if "__" in key):
            keyword, _, inner = key.partition("__")
            option, member = self.declarations.get(keyword), getattr(self, keyword, None)
            if option and isinstance(option.type, SchemeType) and isinstance(member, str | Scheme):
                with running():
                    setattr(self, keyword, _with_option(option.type.convert(member), inner, params[key]))
            else:
                super().set_params(**{key: params[key]})
        return self

    def __getstate__(self) -> dict[str, Any]:
        """The model goes as bytes, or else joblib would map its arrays read-only, which compiled loops do not take."""
        return {key: pickle.dumps(value) if key == "model_" else value for key, value in super().__getstate__().items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({key: pickle.loads(value) if key == "model_" else value for key, value in state.items()})

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags, scheme = super().__sklearn_tags__(), self._scheme_or_default()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.input_tags.positive_only = not scheme.accepts().negative_values
        return tags

    def _scheme_or_default(self) -> Any:
        """Tags are asked for before `fit`, which alone may refuse a parameter."""
        with suppress(UsageError):
            return self.to_scheme()
        return self.scheme_class(**{option.name: option.default for option in self.declarations.values()})

    def _training_rows(self, X: Any) -> Dataset:
        """The inputs. This also forgets any earlier fit."""
        self.__dict__.pop("model_", None)
        self.__dict__.pop("feature_names_in_", None)
        data, is_named = arrays.training_inputs(X)
        self.n_features_in_ = len(data.attributes)
        if is_named:
            self.feature_names_in_ = np.array(data.header.names, object)
        return data

    def _fitted(self) -> Any:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _header(self) -> Header:
        return self._fitted().header

    def _new_rows(self, X: Any) -> Dataset:
        return arrays.new_rows(X, self._header(), hasattr(self, "feature_names_in_"), type(self).__name__)


def _as_option(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_option(each) for each in value]
    return value.to_scheme() if isinstance(value, SchemeEstimator) else value


def _with_option(scheme: Scheme, path: str, value: Any) -> Scheme:
    name, _, inner = path.partition("__")
    if name not in vars(scheme) or (inner and not isinstance(vars(scheme)[name], Scheme)):
        raise UsageError(f"{scheme.name} has no parameter {path}.{suggestion(name, vars(scheme).keys() - {name})}")
    return replace(scheme, **{name: _with_option(vars(scheme)[name], inner, value) if inner else _as_option(value)})
