"""Expressions on new rows for a model. The reader leaves columns that the model does not know as text."""

from itertools import compress, islice, product

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import AmbiguousDate, DataError, UsageError, excerpt
from wekalike.core.expressions.formula import Formula
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.cells import CODE, COMMA, LONG, POINT, TEXT, scan_each
from wekalike.formats.typed.retyping import converted

_MOST_TRIES = 64


def formula_on_new_rows(text: str, data: Dataset, like: Header, options: ReadOptions) -> tuple[Formula, Dataset]:
    """The formula, and the rows to compute it on.

    There, text that holds numbers or dates counts as those, unless the formula fits only the text. Columns that
    training or an option made text, such as ids, are tried as text first, and so are codes such as 007.
    """
    choices, ambiguous = {}, {}
    for index in Formula(text, data.header, names_first=True, checks_types=False).columns:
        attribute = data.attributes[index]
        try:
            typed = _typed(data, index, options) if attribute.is_string else []
        except AmbiguousDate as problem:  # which matters only if the formula takes the column as dates
            typed, ambiguous[index] = [(Attribute(attribute.name, "date"), data.column(index))], problem
        except DataError:
            continue
        if typed:
            (place,) = positions_by_name([attribute.name], like.names)
            is_unknown = attribute.inferred and (place is None or like.attributes[place].is_blank)
            choices[index] = [*typed, None] if is_unknown and not _holds_codes(attribute) else [None, *typed]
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
        return formula, rows
    raise failures[0]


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
