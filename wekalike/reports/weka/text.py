"""The choice of Weka's text for a report. Each kind is imported only when it is used."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

_MODULES = {
    "classifier": "classification",
    "clusterer": "clustering",
    "associator": "association",
    "evaluator": "selection",
}


def weka_text(report: Any, scheme_kind: str, options: Sequence[str]) -> Iterator[str | bytes]:
    """`options` are the scheme's, as they were typed."""
    yield from import_module(f"{__package__}.{_MODULES[scheme_kind]}").text(report, options)
    yield "\n"
