"""Expressions on new rows for a model. The reader leaves columns that the model does not know as text."""

from itertools import compress, islice, product

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header, Kind
from wekalike.core.data.labels import recode
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import AmbiguousDate, DataError, UsageError, excerpt
from wekalike.core.expressions.formula import Formula
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.overrides import named_columns
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.cells import CODE, COMMA, LONG, POINT, TEXT, scan_each
from wekalike.formats.typed.retyping import converted

_MOST_TRIES = 64


def formula_on_new_rows(
    text: str, data: Dataset, like: Header, options: ReadOptions, kinds: dict[str, Kind]
) -> tuple[Formula, Dataset]:
    """The formula, and the rows to compute it on.

    There, text that holds numbers or dates counts as those, unless the formula fits only the text. Columns that
    training or an option made text, such as ids, are tried as text first, and so are codes such as 007.
    `kinds` remembers how each column was taken, so that all the blocks of a file are read alike.
    """
    choices, ambiguous, asked_as_numbers = {}, {}, named_columns(data.header.names, options.numeric)
    for index in Formula(text, data.header, names_first=True, checks_types=False).columns:
        attribute = data.attributes[index]
        try:
            typed = _typed(data, index, options) if attribute.is_string else []
        except AmbiguousDate as problem:  # which matters only if the formula takes the column as dates
            typed, ambiguous[index] = [(Attribute(attribute.name, "date"), data.column(index))], problem
        except DataError:
            typed = []
        if attribute.is_string:
            (place,) = positions_by_name([attribute.name], like.names)
            is_unknown = attribute.inferred and (place is None or like.attributes[place].is_blank)
            is_text_first = not is_unknown or _holds_codes(attribute) or kinds.get(attribute.name) == "string"
            choices[index] = [None, *typed] if is_text_first and index not in asked_as_numbers else [*typed, None]
    failures = []
    for picked in islice(product(*choices.values()), _MOST_TRIES):
        changes = {index: each for index, each in zip(choices, picked, strict=True) if each}
        rows = data.with_columns(changes)
        try:
            formula = Formula(text, rows.header, names_first=True)
        except UsageError as failure:
            failures.append(failure)
            continue
        for index in sorted(changes.keys() & ambiguous):
            raise DataError(f"In the column '{excerpt(rows.attributes[index].name)}', {ambiguous[index]}")
        for index in choices:
            _remember_kind(rows.attributes[index], rows.column(index), kinds)
        return formula, rows
    raise failures[0]


def _remember_kind(column: Attribute, values: Floats, kinds: dict[str, Kind]) -> None:
    if not np.isnan(values).all() and kinds.setdefault(column.name, column.kind) != column.kind:
        raise DataError(
            f"The column '{excerpt(column.name)}' holds one kind of value in its first rows, and another further on. "
            "Correct it, or add --string to take it all as text, or --numeric to take codes such as 007 as numbers."
        )


def _holds_codes(attribute: Attribute) -> bool:
    """Whether a number would lose its leading zeros or its last digits."""
    findings = scan_each(attribute.labels)[1]
    return any(label.isdecimal() for label in compress(attribute.labels, findings & (CODE | LONG)))


def _typed(data: Dataset, index: int, options: ReadOptions) -> list[tuple[Attribute, Floats]]:
    """The column as numbers or as dates. An empty column can be either, and other text raises a DataError."""
    attribute, codes = data.attributes[index], data.column(index)
    if np.isnan(codes).all():
        return [(Attribute(attribute.name), codes), (Attribute(attribute.name, "date"), codes)]
    shown = np.bitwise_or.reduce(scan_each(attribute.labels)[1])
    has_commas = shown & COMMA or (not shown & POINT and any(each.spelling == "," for each in data.attributes))
    mark = options.decimal_mark or ("comma" if has_commas else "point")
    numbers, findings = scan_each(attribute.labels, ord("," if mark == "comma" else "."))
    if not (findings & TEXT).any():
        return [(Attribute(attribute.name), recode(codes, numbers))]
    return [converted(attribute, codes, Attribute(attribute.name, "date"), options)]
