"""What every report offers, and the parts that all share."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, runtime_checkable

from wekalike.core.data import Dataset
from wekalike.runs.run_info import RunInfo

_MOST_NAMES = 100


class Report(Protocol):
    """One result object and the choices about how to show it."""

    def text(self) -> Iterable[str | bytes]:
        """Pieces of the text report, with their own line ends."""

    def document(self) -> dict[str, Any]:
        """The JSON report. It may hold numpy values, and Datasets, which become lists of objects."""

    def table(self) -> Dataset:
        """The CSV report."""


@runtime_checkable
class Streamed(Protocol):
    """A report that may be too long to be made as objects."""

    def streamed(self, form: str) -> Iterator[str | bytes]:
        """What `table` or `document` would print."""


def section(title: str, body: str = "") -> str:
    return f"\n=== {title} ===\n\n{body}"


def run_information(info: RunInfo) -> Iterator[str]:
    yield "=== Run information ===\n\n"
    yield f"Scheme:       {info.scheme}\nRelation:     {info.relation}\nInstances:    {info.instances}\n"
    yield f"Attributes:   {len(info.attributes)}\n"
    names = info.attributes if len(info.attributes) <= _MOST_NAMES else ["[list of attributes omitted]"]
    yield "".join(f"              {name}\n" for name in names)
    if info.test_mode:
        yield f"Test mode:    {info.test_mode}\n"
