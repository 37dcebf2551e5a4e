"""The --scheduler option, and tables that come as many files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, text
from wekalike.formats.output import STANDARD_STREAM
from wekalike.formats.reading import ReadOptions, Source
from wekalike.formats.source import is_pattern, is_url

if TYPE_CHECKING:
    from wekalike.core.parallel.parts import PartedRows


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
        if not isinstance(source, str):
            return False
        if self.scheduler and (source == STANDARD_STREAM or is_url(source)):
            notice(
                "Workers read only files, so rows from a query or from standard input are processed on this machine."
            )
            return False
        return bool(self.scheduler) or is_pattern(source)

    @contextmanager
    def open_parts(self, source: str, reading: ReadOptions) -> Iterator[PartedRows]:
        from wekalike.formats.parts import read_parts

        with self.connected():
            yield read_parts(source, reading)
