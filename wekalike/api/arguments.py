"""Python's arguments as the runs take them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from wekalike.core.data import Header
from wekalike.core.errors import UsageError, suggestion
from wekalike.core.options.declarations import Options
from wekalike.core.options.parser import Collector
from wekalike.formats import reading
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.typed.python_tables import with_column
from wekalike.runs.classification import Classification

Path = str | os.PathLike[str]
Table = Any  # a Dataset, a path, a pandas or Arrow table, a numpy or scipy array, or a liac-arff dictionary
Columns = str | Sequence[str] | None
Configured = TypeVar("Configured", bound=Options)


def source_of(table: Table) -> reading.Source:
    return os.fspath(table) if isinstance(table, os.PathLike) else table


def range_of(columns: Columns) -> str | None:
    return columns if columns is None or isinstance(columns, str) else ",".join(map(str, columns))


def with_target(
    table: Table, target: Any, options: dict[str, Any], ids: Columns = None, like: Header | None = None
) -> reading.Source:
    """Name the class and the ids in `options`. When `target` holds the class's values, they become a column."""
    if ids:
        options["id"] = range_of(ids)
    if target is None or isinstance(target, str | int):
        options.update({} if target is None else {"target": target})
        return source_of(table)
    data = reading.read(source_of(table), ReadOptions().with_ids(range_of(ids)), like)
    name = like.target.name if like else str(getattr(target, "name", None) or "class")
    if name in data.header.names:
        raise UsageError(f"The table already has the column '{name}'. Give its name as the target, not its values.")
    options.update({} if like else {"target": "last"})
    return with_column(data, reading.read({name: target.ravel() if isinstance(target, np.ndarray) else target}))


def job_of(owner: type[Configured], keywords: dict[str, Any]) -> Configured:
    """The run with these options. Costs may be given as numbers, where the command takes a file."""
    if not issubclass(owner, Classification) or isinstance(source_of(keywords.get("costs")), str | None):
        return collected(owner, keywords).build()
    others = collected(owner, {**keywords, "costs": None})
    others.values["cost_table"] = keywords["costs"]
    return others.build()


def collected(owner: type[Configured], keywords: dict[str, Any]) -> Collector[Configured]:
    """A keyword is an option's long name, with underscores for dashes."""
    top = Collector(owner)
    known = {option.long[2:].replace("-", "_"): (option, collector) for option, collector in top.options()}
    known |= {option.name: (option, collector) for option, collector in top.options()}
    for keyword, value in keywords.items():
        if keyword not in known:
            hint = suggestion(keyword, known) or f" There are: {', '.join(o.name for o, _ in top.options())}."
            raise UsageError(f"{owner.__name__} has no option {keyword}.{hint}")
        option, collector = known[keyword]
        collector.values[option.name] = value
    return top
