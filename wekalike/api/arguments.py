"""Python's arguments as the runs take them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from wekalike.core.data import Header
from wekalike.core.errors import UsageError, suggestion
from wekalike.core.options.declarations import Option, Options
from wekalike.core.options.parser import Collector
from wekalike.formats import reading
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.typed.number_frames import is_frame
from wekalike.formats.typed.python_tables import with_column
from wekalike.runs.classification import Classification
from wekalike.runs.prediction import Prediction

Path = str | os.PathLike[str]
Table = Any  # a Dataset, a path, a pandas or Arrow table, a numpy or scipy array, or a liac-arff dictionary
Columns = str | int | Iterable[str | int] | None
# The options that find the table in a file. The other reading options may name the class, and wait until it has joined.
_LAYOUT = {
    "from_format",
    "separator",
    "quotes",
    "encoding",
    "no_header",
    "header_line",
    "decimal_mark",
    "sheet",
    "query",
}
_TAKE_COLUMNS = {
    *("target", "id", "group", "ignore", "nominal", "numeric", "string", "date"),
    *("time", "by", "predictors", "known"),
}
Configured = TypeVar("Configured", bound=Options)


def source_of(table: Table) -> reading.Source:
    return os.fspath(table) if isinstance(table, os.PathLike) else table


def range_of(columns: Columns) -> str | None:
    if columns is None or isinstance(columns, str) or not isinstance(columns, Iterable):
        return None if columns is None else str(columns)
    return ",".join(map(str, columns)) or None


def is_column_name(target: Any) -> bool:
    """As opposed to a column's values."""
    return target is None or isinstance(target, str | Integral)


def with_target(
    table: Table, target: Any, options: dict[str, Any], ids: Columns = None, like: Header | None = None
) -> reading.Source:
    """Name the class and the ids in `options`. When `target` holds the class's values, they become a column."""
    if id_range := range_of(ids):
        options["id"] = id_range
    if is_column_name(target) and target is not None:
        options["target"] = str(target)
    refuse_unclear_numbers(table, options)
    if is_column_name(target):
        return source_of(table)
    # They stay in `options`, since a test file needs them too.
    for_reading = {keyword: options[keyword] for keyword in _LAYOUT & options.keys()}
    data = reading.read(source_of(table), collected(ReadOptions, for_reading).build().with_ids(id_range), like)
    name = like.target.name if like else str(getattr(target, "name", None) or "class")
    if name in data.header.names:
        raise UsageError(f"The table already has the column '{name}'. Give its name as the target, not its values.")
    options.update({} if like else {"target": "last"})
    return with_column(data, reading.read({name: target.ravel() if isinstance(target, np.ndarray) else target}))


def refuse_unclear_numbers(table: Table, options: dict[str, Any]) -> None:
    """pandas names columns 0, 1, 2 and so on, and we count them from 1."""
    keywords = sorted(_TAKE_COLUMNS & options.keys())
    options.update({each: range_of(options[each]) for each in keywords if isinstance(options[each], Iterator)})
    words = ",".join(range_of(options[each]) or "" for each in keywords).split(",")
    numbers = [int(word) for word in words if word.isdecimal()]
    names = table.columns.tolist() if numbers and is_frame(table) else []
    for number in numbers:
        if number in names and 0 < number <= len(names) and names[number - 1] != number:
            raise UsageError(
                f"{number} could mean the column named {number}, or the one at that place, counting from 1, which is "
                f"named {names[number - 1]}. Give the columns names that are not numbers, "
                'as frame.add_prefix("x") does.'
            )


def job_of(owner: type[Configured], keywords: dict[str, Any]) -> Configured:
    """The run with these options. Costs may be given as numbers, where the command takes a file."""
    if not issubclass(owner, Classification) or isinstance(source_of(keywords.get("costs")), str | None):
        return collected(owner, keywords).build()
    others = collected(owner, {**keywords, "costs": None})
    others.values["cost_table"] = keywords["costs"]
    return others.build()


def _by_keyword(top: Collector[Any]) -> dict[str, tuple[Option, Collector[Any]]]:
    by_long_name = {option.long[2:].replace("-", "_"): (option, collector) for option, collector in top.options()}
    return by_long_name | {option.name: (option, collector) for option, collector in top.options()}


def collected(owner: type[Configured], keywords: dict[str, Any]) -> Collector[Configured]:
    """A keyword is an option's long name, with underscores for dashes."""
    top = Collector(owner)
    known = _by_keyword(top) if keywords else {}
    for keyword, value in keywords.items():
        if keyword not in known:
            if issubclass(owner, Prediction) and keyword in _by_keyword(Collector(Classification)):
                raise UsageError(f"{keyword} applies when a model is trained. Give it to fit or evaluate.")
            hint = suggestion(keyword, known) or f" There are: {', '.join(o.name for o, _ in top.options())}."
            raise UsageError(f"{owner.__name__} has no option {keyword}.{hint}")
        option, collector = known[keyword]
        collector.values[option.name] = value
    return top
