"""The choice of Weka's text for a report. Each kind is imported only when it is used."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

MODULE_FOR_COMMAND = {
    "classify": "classification",
    "cluster": "clustering",
    "associate": "association",
    "select": "selection",
}


def weka_text(report: Any, command: str, options: Sequence[str]) -> Iterator[str | bytes]:
    """`options` are the scheme's, as they were typed."""
    yield from import_module(f"{__package__}.{MODULE_FOR_COMMAND[command]}").text(report, options)
    yield "\n"
