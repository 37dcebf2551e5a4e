"""Weka's cost files: a row for each actual class and a column for each predicted one."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from wekalike.core.data import Attribute
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import LocatedError, UsageError, excerpt, listing
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.source import unreadable


def read_costs(path: str, target: Attribute) -> Floats:
    """Either a line `K K` and then the matrix, or lines of `actual predicted cost` over the usual 0 and 1."""
    if not target.is_nominal:
        raise UsageError(f"A cost matrix needs a class of labels, and '{target.name}' is numeric. Remove -m.")
    count, lines = len(target.labels), _number_lines(path)
    if lines and len(lines[0][1]) == 2:
        if lines[0][1] != [count, count]:
            raise LocatedError(
                f"the class has {count} labels, so this line must be: {count} {count}", path, lines[0][0]
            )
        for number, row in lines[1:]:
            if len(row) != count:
                raise LocatedError(f"the row has {len(row)} costs. Give {count}, one for each label.", path, number)
        if len(lines) != count + 1:
            raise LocatedError(f"there are {len(lines) - 1} rows of costs. Give {count}, one for each label.", path)
        return np.array([row for _, row in lines[1:]])
    costs = 1 - np.eye(count)
    for number, row in lines:
        if len(row) != 3 or row[0] not in range(count) or row[1] not in range(count):
            advice = f"expected 'actual predicted cost', with classes from 0 to {count - 1}."
            raise LocatedError(f"{advice} For a whole matrix, start with the line: {count} {count}", path, number)
        costs[int(row[0]), int(row[1])] = row[2]
    return costs


def given_costs(given: Any, target: Attribute) -> Floats:
    """From Python: a square of numbers, or the costs of some pairs (actual, predicted) over the usual 0 and 1."""
    count, labels = len(target.labels), listing(target.labels)
    if not target.is_nominal:
        raise UsageError(f"Costs need a class of labels, and '{target.name}' is numeric. Remove them.")
    with suppress(TypeError, ValueError):
        costs = 1 - np.eye(count) if isinstance(given, Mapping) else np.array(given, np.float64)
        for pair, cost in given.items() if isinstance(given, Mapping) else ():
            actual, predicted = positions_by_name(list(map(str, pair)), target.labels)
            if actual is None or predicted is None:
                raise ValueError
            costs[actual, predicted] = cost
        if costs.shape == (count, count) and np.isfinite(costs).all():
            return costs
    raise UsageError(
        f"costs must be {count} rows of {count} numbers, or a dictionary from (actual, predicted) to a number. "
        f"The labels are {labels}, in that order."
    )


def _number_lines(path: str) -> list[tuple[int, list[float]]]:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
    except OSError as error:
        raise unreadable(error, path) from None
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            row = [float(word) for word in line.partition("%")[0].split()]
        except ValueError:
            row = [math.nan]
        if not all(map(math.isfinite, row)):
            raise LocatedError(
                f"'{excerpt(line)}' should be numbers separated by spaces. Start a comment with %.", path, number
            )
        if row:
            lines.append((number, row))
    return lines
