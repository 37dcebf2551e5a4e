"""The --scheduler option, and tables that come as many files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from wekalike.core.options import Options, text
from wekalike.formats.reading import ReadOptions

if TYPE_CHECKING:
    from wekalike.core.parts import PartedRows


class Scheduling(Options):
    """Running on a cluster"""

    scheduler: str | None = text("", None, "Spread the work over this Dask scheduler's workers.", metavar="ADDRESS")

    def connected(self) -> AbstractContextManager[None]:
        if not self.scheduler:
            return nullcontext()
        from wekalike.core.dask_workers import using_cluster

        return using_cluster(self.scheduler)

    def spreads(self, source: str) -> bool:
        """Whether the rows are to stay in parts: on a cluster, or when `source` is a pattern of file names."""
        if not self.scheduler and not any(sign in source for sign in "*?["):
            return False
        from wekalike.formats.parts import is_pattern

        return bool(self.scheduler) or is_pattern(source)

    @contextmanager
    def open_parts(self, source: str, reading: ReadOptions) -> Iterator[PartedRows]:
        from wekalike.formats.parts import read_parts

        with self.connected():
            yield read_parts(source, reading)
