"""Schemes made from keywords, and users' own."""

from dataclasses import replace
from inspect import isabstract
from typing import Any, TypeVar

from wekalike.api.arguments import collected
from wekalike.core import registry
from wekalike.core.errors import UsageError
from wekalike.core.schemes.contract import Classifier, Clusterer, Filter
from wekalike.core.schemes.scheme import Scheme, parse_scheme

Own = TypeVar("Own", bound=type[Scheme])
_KINDS = {Classifier: "classifier", Clusterer: "clusterer", Filter: "filter"}


def scheme(name: str | Scheme, /, **options: Any) -> Scheme:
    """`scheme("J48 -C 0.1")` and `scheme("J48", confidence=0.1)` are the same."""
    start = parse_scheme(name) if isinstance(name, str) else getattr(name, "to_scheme", lambda: name)()
    if not isinstance(start, Scheme):
        raise UsageError(
            f'A {type(name).__name__} is not a scheme. Give a name such as "J48", or a wekalike estimator.'
        )
    return replace(start, **collected(type(start), options).values)


def register(own: Own) -> Own:
    """Make your own classifier, clusterer or filter known by its class's name, for as long as this Python runs.

    It may be used as a decorator. A saved model of the scheme loads only where the scheme is registered.
    """
    kind = next((kind for base, kind in _KINDS.items() if isinstance(own, type) and issubclass(own, base)), None)
    if kind is None or isabstract(own):
        raise UsageError("Give register a subclass of Classifier, Clusterer or Filter that has a train method.")
    registry.add(own, kind)
    return own
