"""What the operators and functions of an expression do. Each works on all rows at once."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from wekalike.core.errors import excerpt, suggestion
from wekalike.core.limits import LONGEST_FIELD, require_memory

ValueKind = Literal["number", "date", "text", "truth"]
_SHOWN = {"number": "a number", "date": "a date", "text": "text", "truth": "a condition"}
_LATEST_DATE = 1e17  # milliseconds that still fit in 64 bits


class Value(NamedTuple):
    """The arrays broadcast against each other, so a constant is stored once."""

    kind: ValueKind
    cells: Any  # numbers, truth values, or positions in `texts`
    gaps: Any = np.False_  # where a missing value was read on the way
    texts: tuple[str, ...] = ()
    is_listed: bool = False  # the texts are constants of the expression, and so the same for any rows


class Unfit(Exception):
    """Values that an operation cannot take. The caller adds the place."""


def pattern_of(text: str) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(text)
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        raise Unfit(f"'{excerpt(text)}' is not a regular expression ({excerpt(str(error))}). Correct it.") from None


def is_pattern(text: str) -> bool:
    with suppress(Unfit):
        return bool(pattern_of(text))
    return False


def operate(name: str, values: list[Value]) -> Value:
    if operation := _OPERATIONS.get((name, len(values))):
        return operation(name, *values)
    for count in (count for known, count in _OPERATIONS if known == name):
        raise Unfit(f"{name} takes {count} value{'s' * (count > 1)}, not {len(values)}. Check the commas.")
    functions = sorted({known for known, _ in _OPERATIONS if known.isalnum()} - {"and", "or", "not", "is", "regexp"})
    hint = suggestion(name, functions) or f" The functions are {', '.join(functions)}."
    raise Unfit(f"there is no function '{excerpt(name)}'.{hint}")


def _require(name: str, kind: ValueKind, *values: Value) -> None:
    for value in values:
        if value.kind != kind and (kind, value.kind) != ("number", "date"):
            advice = {
                ("number", "text"): "If a column holds numbers, read it with --numeric.",
                ("date", "text"): "If a column holds dates, read it with --date.",
                ("number", "truth"): "Join comparisons with 'and', or make a number with ifelse(TEST, 1, 0).",
                ("text", "number"): "Put a label in quotes, and compare numbers with =.",
            }.get((kind, value.kind), "Check the columns and the parentheses.")
            raise Unfit(f"{name} needs {_SHOWN[kind]}, but gets {_SHOWN[value.kind]}. {advice}")


def _gaps(*values: Value) -> Any:
    return reduce(np.logical_or, (value.gaps for value in values))


def _arithmetic(function: Callable[..., Any], name: str, *values: Value) -> Value:
    _require(name, "number", *values)
    return Value("number", function(*(value.cells for value in values)), _gaps(*values))


def _plus(name: str, left: Value, right: Value) -> Value:
    if left.kind != "text" or right.kind != "text":
        return _arithmetic(np.add, name, left, right)
    pairs, cells = _distinct_pairs(left, right)
    sizes = [len(first) + len(second) for first, second in pairs]
    if max(sizes, default=0) > LONGEST_FIELD:
        raise Unfit(f"a joined text is longer than the limit of {LONGEST_FIELD >> 20} MB. Join fewer texts.")
    require_memory(sum(sizes), "Joining the texts", "Join fewer texts.")
    return Value("text", cells, _gaps(left, right), tuple(first + second for first, second in pairs))


def _distinct_pairs(left: Value, right: Value) -> tuple[list[tuple[str, str]], Any]:
    """The pairs of texts that occur, and which of them each row has."""
    count = len(right.texts)
    keys = left.cells * count + right.cells
    distinct, cells = np.unique(keys, return_inverse=True)
    pairs = [(left.texts[key // count], right.texts[key % count]) for key in distinct.tolist()]
    return pairs, cells.reshape(np.shape(keys))


def _in_one_list(left: Value, right: Value) -> tuple[tuple[str, ...], Any, Any]:
    """The texts of both without repeats, and the cells of each as positions among those."""
    places: dict[str, int] = {}
    first, second = (
        np.array([places.setdefault(text, len(places)) for text in side.texts], np.int64)[side.cells]
        for side in (left, right)
    )
    return tuple(places), first, second


def _is_meant_as_date(number: float) -> bool:
    """What 2024, 2024/12/31, 31-12-2024 and 31/12/2024 come to. As milliseconds they are all the start of 1970."""
    return bool(0 < abs(number) < 3000)


def _as_date(value: Value, other: Value) -> Value:
    """Quoted text that is compared with a date is a date."""
    if other.kind == "date" and value.kind == "number" and not np.ndim(value.cells) and _is_meant_as_date(value.cells):
        raise Unfit("a date is compared with a number. Write the date like '2024-12-31', or use year(COLUMN).")
    if other.kind != "date" or not value.is_listed:
        return value
    if all(re.fullmatch(r"\d{4}-\d\d-\d\d([T ][\d:.]+)?", text) for text in value.texts):
        with suppress(ValueError):
            moments = np.array(value.texts, "datetime64[ms]").astype(np.int64).astype(np.float64)
            return Value("date", moments[value.cells], value.gaps)
    raise Unfit(f"'{excerpt(value.texts[0])}' is not a date. Write it like '2024-12-31' or '2024-12-31 23:59'.")


def _order(function: Callable[..., Any], name: str, left: Value, right: Value) -> Value:
    return _arithmetic(function, name, _as_date(left, right), _as_date(right, left))._replace(kind="truth")


def _equal(name: str, left: Value, right: Value) -> Value:
    left, right = _as_date(left, right), _as_date(right, left)
    if "text" in (left.kind, right.kind):
        _require(name, "text", left, right)
        _, first, second = _in_one_list(left, right)
        return Value("truth", first == second, _gaps(left, right))
    if left.kind == right.kind == "truth":
        return Value("truth", left.cells == right.cells, _gaps(left, right))
    return _order(np.equal, name, left, right)


def _unequal(name: str, left: Value, right: Value) -> Value:
    """Like every comparison, this is false for a missing value."""
    equal = _equal(name, left, right)
    return equal._replace(cells=~(equal.cells | equal.gaps))


def _matches(name: str, text: Value, pattern: Value) -> Value:
    _require(name, "text", text, pattern)
    compiled = {each: pattern_of(each) for each in pattern.texts}
    pairs, cells = _distinct_pairs(text, pattern)
    found = np.array([bool(compiled[second].fullmatch(first)) for first, second in pairs], bool)
    return Value("truth", found[cells], _gaps(text, pattern))


def _not(name: str, value: Value) -> Value:
    _require(name, "truth", value)
    return value._replace(cells=~value.cells)


def _and_or(name: str, left: Value, right: Value) -> Value:
    _require(name, "truth", left, right)
    reads_right = left.cells if name == "and" else ~left.cells
    return Value("truth", np.where(reads_right, right.cells, left.cells), left.gaps | (reads_right & right.gaps))


def _if_else(name: str, test: Value, yes: Value, no: Value) -> Value:
    _require(name, "truth", test)
    kind = "number" if {yes.kind, no.kind} == {"number", "date"} else yes.kind
    _require(name, kind, no)
    texts, first, second = _in_one_list(yes, no) if kind == "text" else ((), yes.cells, no.cells)
    gaps = test.gaps | np.where(test.cells, yes.gaps, no.gaps)
    return Value(kind, np.where(test.cells, first, second), gaps, texts, yes.is_listed and no.is_listed)


def _is_missing(name: str, value: Value) -> Value:
    return Value("truth", value.gaps | np.isnan(value.cells))


def _date_part(unit: str, within: str, name: str, value: Value) -> Value:
    _require(name, "date", value)
    known = np.abs(value.cells) < _LATEST_DATE
    moments = np.floor(np.where(known, value.cells, 0)).astype(np.int64).astype("datetime64[ms]")
    counted = moments.astype(f"datetime64[{unit}]")
    part = (counted - moments.astype(f"datetime64[{within}]") if within else counted).astype(np.int64)
    return Value("number", np.where(known, part + (1 if within else 1970), np.nan), value.gaps)


_OF_ONE = ("abs", "sqrt", "log", "log10", "exp", "sin", "cos", "tan", "rint", "floor", "ceil")
_OF_TWO = {"-": "subtract", "*": "multiply", "/": "divide", "^": "power", "pow": "power"}
_OF_TWO |= {"min": "minimum", "max": "maximum"}
_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
# By name and number of values.
_OPERATIONS: dict[tuple[str, int], Callable[..., Value]] = {
    **{(name, 1): partial(_arithmetic, getattr(np, name)) for name in _OF_ONE},
    **{(name, 2): partial(_arithmetic, getattr(np, function)) for name, function in _OF_TWO.items()},
    **{(name, 2): partial(_order, function) for name, function in _ORDERS.items()},
    ("-", 1): partial(_arithmetic, np.negative),
    ("+", 1): partial(_arithmetic, np.positive),
    ("+", 2): _plus,
    ("=", 2): _equal,
    ("is", 2): _equal,
    ("!=", 2): _unequal,
    ("regexp", 2): _matches,
    ("not", 1): _not,
    ("and", 2): _and_or,
    ("or", 2): _and_or,
    ("ifelse", 3): _if_else,
    ("ismissing", 1): _is_missing,
    ("year", 1): partial(_date_part, "Y", ""),
    ("month", 1): partial(_date_part, "M", "Y"),
    ("day", 1): partial(_date_part, "D", "M"),
}
