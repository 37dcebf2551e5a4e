"""Estimator classes, made from the registry and the option declarations."""

import inspect
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from wekalike.core import registry
from wekalike.core.errors import UsageError, suggestion
from wekalike.core.options.declarations import Option, declared
from wekalike.core.options.value_types import Choice, Number
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import SchemeType
from wekalike.filters.rows.row_filter import RowFilter
from wekalike.sklearn.estimator import SchemeEstimator
from wekalike.sklearn.filters import SchemeSampler, SchemeTransformer
from wekalike.sklearn.learners import SchemeClassifier, SchemeClusterer, SchemeRegressor

Estimators = dict[str, type[SchemeEstimator]]
_KINDS = ("classifier", "clusterer", "filter")
_REGRESSION_MEMBERS = {"classifier": "REPTree", "filter": "AllFilter"}
_made: dict[type, Estimators] = {}  # pickle needs one class for each name


def all_estimators() -> Estimators:
    """Every estimator class by its name."""
    return {each.__name__: each for entry in _entries() for each in _estimators_of(entry).values()}


def estimator_named(name: str) -> type[SchemeEstimator] | None:
    related = (entry for entry in _entries() if name.startswith(_stem(_name_of(entry))))
    return next((found[name] for found in map(_estimators_of, related) if name in found), None)


def _entries() -> list[registry.Entry]:
    return [entry for kind in _KINDS for entry in registry.entries(kind)]


def _name_of(entry: registry.Entry) -> str:
    """`supervised.Discretize` becomes SupervisedDiscretize."""
    package, _, name = registry.typed_name(entry).rpartition(".")
    return package.capitalize() + name


def _stem(name: str) -> str:
    return name.removesuffix("Classifier")


def _estimators_of(entry: registry.Entry) -> Estimators:
    if (scheme := entry.load()) not in _made:
        _made.setdefault(scheme, _make_estimators(_name_of(entry), entry.kind, scheme))
    return _made[scheme]


def _make_estimators(name: str, kind: str, scheme: Any) -> Estimators:
    if kind == "clusterer":
        return {name: _estimator(name, SchemeClusterer, scheme, {})}
    if kind == "filter":
        return {
            name: _estimator(name, SchemeSampler if issubclass(scheme, RowFilter) else SchemeTransformer, scheme, {})
        }
    if not scheme().accepts().nominal_class:
        return {name: _estimator(name, SchemeRegressor, scheme, {})}
    made = {name: _estimator(name, SchemeClassifier, scheme, {})}
    if (defaults := _regression_defaults(scheme)) is not None:
        regressor = f"{_stem(name)}Regressor"
        made[name].regressor_name = regressor
        made |= {
            f"{_stem(name)}Classifier": made[name],
            regressor: _estimator(regressor, SchemeRegressor, scheme, defaults),
        }
    return made


def _regression_defaults(scheme: type[Classifier]) -> dict[str, Any] | None:
    """The least change after which the scheme predicts numbers, if there is one."""
    for changes in _small_changes(declared(scheme)):
        with suppress(UsageError):
            if scheme(**changes).accepts().numeric_class:
                return changes
    return None


def _small_changes(options: tuple[Option, ...]) -> Iterator[dict[str, Any]]:
    yield {}
    yield from ({each.name: value} for each in options if isinstance(each.type, Choice) for value in each.type.choices)
    yield {each.name: _REGRESSION_MEMBERS[each.name] for each in options if each.name in _REGRESSION_MEMBERS}


def _estimator(name: str, base: type[SchemeEstimator], scheme: Any, changes: Mapping[str, Any]) -> Any:
    # An option must not hide a method, as BayesNet's `score` would.
    options = {
        each.name + "_option" * hasattr(base, each.name): each._replace(default=changes.get(each.name, each.default))
        for each in declared(scheme)
    }
    defaults = {keyword: option.default for keyword, option in options.items()}

    def __init__(self: SchemeEstimator, **given: Any) -> None:
        for keyword in given.keys() - defaults.keys():
            hint = suggestion(keyword, defaults) or f" There are: {', '.join(defaults) or 'none'}."
            raise TypeError(f"{name} has no parameter {keyword}.{hint}")
        self.__dict__.update(defaults, **given)

    parameter = inspect.Parameter
    keywords = [
        parameter(keyword, parameter.KEYWORD_ONLY, default=option.default, annotation=_annotation(option))
        for keyword, option in options.items()
    ]
    vars(__init__)["__signature__"] = inspect.Signature([parameter("self", parameter.POSITIONAL_ONLY), *keywords])
    __init__.__qualname__ = f"{name}.__init__"
    members = {"__init__": __init__, "__module__": __package__, "__doc__": _docstring(base, scheme, options)}
    return type(name, (base,), {**members, "scheme_class": scheme, "declarations": options})


def _annotation(option: Option) -> Any:
    kind: Any = bool if option.is_flag else str
    if isinstance(option.type, Number):
        kind = int if option.type.metavar == "N" else float
    elif isinstance(option.type, SchemeType) and option.type.kind in _KINDS:
        kind = str | SchemeEstimator
    return tuple[kind, ...] if option.repeats else kind | None if option.default is None else kind


def _docstring(base: type, scheme: type, options: Mapping[str, Option]) -> str:
    """In the layout that scikit-learn's own have, from which it also takes the hints of its diagrams."""
    lines = ["Parameters", "----------"] if options else []
    for keyword, option in options.items():
        allowed = (
            ""
            if option.is_flag or not option.type.allowed
            else f" {'Each' if option.repeats else 'It'} is {option.type.allowed}."
        )
        explanation = f"{option.help}{allowed} Command line: {' or '.join(option.spellings)}."
        kind = inspect.formatannotation(_annotation(option)).replace(f"{SchemeEstimator.__module__}.Scheme", "")
        lines += [
            f"{keyword} : {kind}, default={option.default!r}",
            textwrap.indent(textwrap.fill(explanation, 100, break_on_hyphens=False), " " * 4),
        ]
    parts = inspect.getdoc(scheme), "\n".join(lines), inspect.cleandoc(base.__doc__ or "").partition("\n\n")[2]
    return "\n\n".join(filter(None, parts))
