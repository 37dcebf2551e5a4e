"""Tables read, written and filtered."""

import os
from typing import Any

from wekalike.api.arguments import (
    Columns,
    Path,
    Table,
    job_of,
    range_of,
    refuse_unclear_numbers,
    source_of,
    with_target,
)
from wekalike.api.schemes import scheme
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.scheme import Scheme, parse_scheme
from wekalike.formats import reading, writing
from wekalike.formats.read_options import ReadOptions
from wekalike.runs.baskets import BasketOptions
from wekalike.runs.filtering import Filtering, TrainedFilter


def read(source: Table, **options: Any) -> Dataset:
    """A file, a SQL query or a table in memory. The keywords are the reading options, as in `separator=";"`."""
    refuse_unclear_numbers(source, options)
    return reading.read(source_of(source), job_of(ReadOptions, options))


def read_receipts(source: Table, order: Columns, item: str, **options: Any) -> Dataset:
    """A row for each basket, from a table of one item a row. The keywords are those of `read`."""
    baskets = BasketOptions(transactions=f"{range_of(order)},{item}")
    return baskets.read(source_of(source), job_of(ReadOptions, options))[0]


def write(data: Table, path: Path, to: str | None = None) -> None:
    """In the format that the ending names, unless `to` gives one."""
    writing.write(read(data), os.fspath(path), to)


def fit_filter(
    chosen: str | Scheme, data: Table, target: str | Any = None, *, ids: Columns = None, **options: Any
) -> TrainedFilter:
    """A filter that is fitted to these rows, for `transform` to apply to others."""
    source = with_target(data, target, options, ids)
    with one_blas_thread():
        return job_of(Filtering, options).fit(_filter(chosen), source)


def transform(
    chosen: str | Scheme | TrainedFilter, data: Table, target: str | Any = None, *, ids: Columns = None, **options: Any
) -> Dataset:
    """The table as `wekalike filter` writes it, or new rows as a filter from `fit_filter` leaves them.

    To filter a learner's rows, give `fit` or `evaluate` the keyword `filter`.
    """
    if isinstance(chosen, TrainedFilter) and (range_of(ids) or target is not None):
        raise UsageError("A fitted filter already has its class and ids. Remove target and ids.")
    source = with_target(data, target, options, ids)
    job = job_of(Filtering, options)
    with one_blas_thread():
        if isinstance(chosen, TrainedFilter):
            return job.apply_trained(chosen, source).with_class(None)
        return job.apply(_filter(chosen), source)[0].with_class(None)


def _filter(chosen: str | Scheme) -> Filter:
    step = parse_scheme(chosen, "filter") if isinstance(chosen, str) else scheme(chosen)
    if not isinstance(step, Filter):
        raise UsageError(f"{step.name} is not a filter. Use fit or evaluate.")
    return step
