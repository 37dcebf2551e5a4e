"""Where work runs, and data that stays where it is. The same calls serve local threads and a Dask cluster."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from wekalike.core.data import Dataset, Header
from wekalike.core.parallel.threads import parallel_map

Part = TypeVar("Part")
Result = TypeVar("Result")


class Parts(ABC, Generic[Part]):
    """Values that may live on other machines. Functions given here must be defined at a module's top level.

    A lost part is made again from its file, so whatever a function changes in a part may only be a cache.
    """

    @abstractmethod
    def derive(self, function: Callable[..., Result], *shared: Any, each: Sequence[Any] | None = None) -> Parts[Result]:
        """`function(part, *shared)` for every part, left where it is. `each` adds one last argument per part."""

    @abstractmethod
    def gather(self) -> list[Part]:
        """Fetch the values, in order. For summaries, never for rows."""

    @abstractmethod
    def only(self, index: int) -> Parts[Part]:
        """One of the parts, for work that visits them in turn."""

    def map(self, function: Callable[..., Result], *shared: Any, each: Sequence[Any] | None = None) -> list[Result]:
        return self.derive(function, *shared, each=each).gather()


class LocalParts(Parts[Part]):
    def __init__(self, values: Sequence[Part]) -> None:
        self._values = list(values)

    def derive(self, function: Callable[..., Result], *shared: Any, each: Sequence[Any] | None = None) -> Parts[Result]:
        def call(index: int) -> Result:
            return function(self._values[index], *shared, *([] if each is None else [each[index]]))

        return LocalParts(parallel_map(call, range(len(self._values))))

    def gather(self) -> list[Part]:
        return self._values

    def only(self, index: int) -> Parts[Part]:
        return LocalParts([self._values[index]])


class PartedRows(NamedTuple):
    """One table as consecutive runs of rows, all with the same header."""

    header: Header
    sizes: list[int]
    parts: Parts[Dataset]

    @staticmethod
    def of(data: Dataset) -> PartedRows:
        return PartedRows(data.header, [len(data)], LocalParts([data]))
