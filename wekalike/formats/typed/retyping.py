"""The options that change columns, applied to a table whose format declares their kinds."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import as_labels, recode
from wekalike.core.errors import AmbiguousDate, DataError, LocatedError, excerpt, listing
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.overrides import wanted_kinds
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.cells import NUMBER, TEXT, scan_each
from wekalike.formats.text.date_spellings import SPELLINGS
from wekalike.formats.text.date_survey import AMBIGUOUS, DateSurvey


def retyped(data: Dataset, file: str, options: ReadOptions, like: Header | None) -> Dataset:
    """With `like`, kinds are left for the matching of columns to change."""
    if options.missing:
        data = _without(data, options.missing)
    wanted = wanted_kinds(data.header.names, options, like)
    changes = {}
    for index, attribute in wanted.items():
        found = data.attributes[index]
        if attribute and like is None and (attribute.kind != found.kind or attribute.labels):
            try:
                changes[index] = converted(found, data.column(index), attribute, options)
            except DataError as problem:
                raise LocatedError(str(problem), file, None, found.name) from None
    return data.with_columns(changes).without({index for index, attribute in wanted.items() if attribute is None})


def _without(data: Dataset, missing: tuple[str, ...]) -> Dataset:
    numbers, findings = scan_each(missing, ord("."))
    changes = {}
    for index, attribute in enumerate(data.attributes):
        values = data.column(index)
        if attribute.is_numeric:
            if (gone := np.isin(values, numbers[findings & NUMBER != 0])).any():
                changes[index] = attribute, np.where(gone, np.nan, values)
        elif not (kept := np.array([label not in missing for label in attribute.labels], np.bool_)).all():
            labels = tuple(label for label in attribute.labels if label not in missing)
            changes[index] = (
                replace(attribute, labels=labels),
                recode(values, np.where(kept, kept.cumsum() - 1, np.nan)),
            )
    return data.with_columns(changes)


def converted(found: Attribute, values: Floats, wanted: Attribute, options: ReadOptions) -> tuple[Attribute, Floats]:
    if found.kind == "date" and wanted.kind == "numeric":
        return wanted, values
    text, codes = as_labels(found, values, "string")
    labels = list(text.labels)
    if wanted.kind == "numeric":
        numbers, findings = scan_each(labels, ord("," if options.decimal_mark == "comma" else "."))
        for position in np.flatnonzero(findings & TEXT)[:1]:
            raise DataError(f"'{excerpt(labels[position])}' is not a number. Correct it, or add it with --missing.")
        return wanted, recode(codes, numbers)
    if wanted.kind == "date":
        dates = DateSurvey([options.date_format] if options.date_format else [], options.date_order, True)
        readings = dates.add(labels)
        if dates.misfit:
            raise DataError(f"'{excerpt(dates.misfit)}' is not clearly a date. Give its format with --date-format.")
        if dates.doubtful:
            raise AmbiguousDate(f"'{excerpt(dates.doubtful)}' {AMBIGUOUS}")
        spelling, moments = next(iter(readings.items()), (wanted.date_format, np.full(len(labels), np.nan)))
        return replace(wanted, date_format=dates.pattern if spelling in SPELLINGS else spelling), recode(codes, moments)
    if not wanted.labels:
        return replace(wanted, labels=text.labels), codes
    positions = {label: i for i, label in enumerate(wanted.labels)}
    for code in np.unique(codes[~np.isnan(codes)]).astype(int):
        if labels[code] not in positions:
            raise DataError(f"'{excerpt(labels[code])}' is not among {listing(positions)}. Add it to --labels.")
    return wanted, recode(codes, [positions.get(label, np.nan) for label in labels])
