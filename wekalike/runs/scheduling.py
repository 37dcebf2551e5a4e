"""The --scheduler option, and tables that come as many files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from wekalike.core.options.declarations import Options, text
from wekalike.core.parallel.parts import PartedRows
from wekalike.formats.parts import is_pattern, read_parts
from wekalike.formats.reading import ReadOptions, Source


class Scheduling(Options):
    """Running on a cluster"""

    scheduler: str | None = text("", None, "Spread the work over this Dask scheduler's workers.", metavar="ADDRESS")

    def connected(self) -> AbstractContextManager[None]:
        if not self.scheduler:
            return nullcontext()
        from wekalike.core.parallel.dask_workers import using_cluster

        return using_cluster(self.scheduler)

    def spreads(self, source: Source) -> bool:
        """Whether the rows are to stay in parts: on a cluster, or when `source` is a pattern of file names."""
        return isinstance(source, str) and (bool(self.scheduler) or is_pattern(source))

    @contextmanager
    def open_parts(self, source: str, reading: ReadOptions) -> Iterator[PartedRows]:
        with self.connected():
            yield read_parts(source, reading)
