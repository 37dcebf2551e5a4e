"""Which column is the class, and which columns are only carried along as ids."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.ids import is_id, is_prose, suspects_among
from wekalike.core.data.labels import as_labels
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.monitor import notice
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.table_loops import largest_size
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Classifier, Filter, Learner
from wekalike.core.schemes.derived_roles import refuse_derived_class
from wekalike.core.schemes.spoiled_class import refuse_spoiled_class

MOST_WHOLE_CLASS_VALUES = 20
_CHECKED_CELLS = 2**20  # by one thread at a time
# The mean number of words from which text that seldom repeats counts as prose, and not as an id.
# The bar is lower for a filter of text, since the user asked for it by name.
_WORDS_FOR_A_FILTER = 1.5
_WORDS_FOR_A_LEARNER = 2.5
_WHY_AN_ID = {
    "numeric": ("numbers that only identify the rows", "--numeric"),
    "nominal": ("labels that almost never repeat", "--nominal"),
    "string": ("free text, or a different value in every row", "--nominal or --filter StringToWordVector"),
}

Changes = dict[int, tuple[Attribute, Floats]]


def assign_roles(
    data: Dataset, scheme: Learner | Sequence[Learner], target: str | None, ids: str | None = None
) -> Dataset:
    """The same columns in the same places, ready for one scheme or several: the class is set and ids are marked.

    An empty `target` means the last column that is not an id; None means no class.
    """
    header = data.header
    class_index = None if target is None else find_class(header, target, ids)
    if (
        class_index is not None
        and not target
        and header.attributes[class_index].is_numeric
        and is_id(data, class_index)
    ):
        raise _unlikely_class(header.attributes[class_index], "looks like an id")
    schemes = [scheme] if isinstance(scheme, Learner) else scheme
    if class_index is not None and any(isinstance(each, Classifier) for each in schemes):
        refuse_spoiled_class(data, class_index)
    named = _find_ids(header, ids, class_index)
    taken = {class_index, *named}
    suspects = [index for index in suspects_among(header.attributes) if index not in taken]
    changes = _unnamed_ids(data, suspects, schemes) | _blank_columns(data, taken)
    for index in named:
        changes[index] = _as_text(data, index, carried=True, named_id=True)
    if class_index is not None and (labelled := _class_as_labels(data, class_index, schemes)):
        changes[class_index] = labelled
    prepared = data.with_columns(changes).with_class(class_index)
    if any(isinstance(part, Classifier) and part.allows_absent for each in schemes for part in each.parts()):
        prepared = prepared.with_header(allows_absent=True)
    if class_index is not None:
        refuse_derived_class(prepared.header)
        _mention_zero_one_class(prepared, schemes)
    require_finite(prepared)
    return prepared


def _unnamed_ids(data: Dataset, columns: list[int], schemes: Sequence[Learner]) -> Changes:
    """Columns whose values show that they are ids, and free text unless a scheme reads it."""
    readers = [part for each in schemes for part in each.parts() if part.reads_text]
    fewest_words = _WORDS_FOR_A_FILTER if any(isinstance(part, Filter) for part in readers) else _WORDS_FOR_A_LEARNER
    changes: Changes = {}
    found: dict[str, list[str]] = {}
    for index in columns:
        attribute = data.attributes[index]
        if attribute.carried or not ((attribute.is_string and not readers) or is_id(data, index)):
            continue
        if not (readers and attribute.labels and is_prose(attribute, fewest_words)):
            changes[index] = _as_text(data, index, carried=True)
            found.setdefault(attribute.kind, []).append(attribute.name)
        elif attribute.is_nominal:
            changes[index] = _as_text(data, index, carried=False)
    for kind, names in found.items():
        reason, remedy = _WHY_AN_ID[kind]
        remedy = "--nominal or --string" if readers and kind == "string" else remedy
        notice(
            f"These columns are treated as ids and not learned from, because they hold {reason}: {listing(names)}. "
            f"To learn from such a column, use {remedy}."
        )
    return changes


def _blank_columns(data: Dataset, spared: set[int | None]) -> Changes:
    """A column without any value has no known kind, so new rows may hold anything in it."""
    if not len(data):
        return {}
    first, attributes = data.take(slice(1)).matrix()[0], data.attributes
    gaps = np.flatnonzero(np.isnan(first)).tolist()
    suspects = [i for i in gaps if i not in spared and attributes[i].inferred and not attributes[i].stated]
    blank = [index for index in suspects if np.isnan(data.column(index)).all()]
    if blank:
        notice(f"Empty columns are not learned from: {listing(attributes[index].name for index in blank)}.")
    return {index: _as_text(data, index, carried=True, is_blank=True) for index in blank}


def _as_text(data: Dataset, index: int, **roles: Any) -> tuple[Attribute, Floats]:
    attribute, codes = as_labels(data.attributes[index], data.column(index), "string")
    return replace(attribute, **roles), codes


def assign_filter_roles(data: Dataset, scheme: Filter, target: str | None, ids: str | None = None) -> Dataset:
    """For a filter whose output is the result: only what the user names becomes the class or an id."""
    index = data.header.find_column(target) if target else None
    learns_from_text = index in data.header.text_columns and any(step.is_supervised for step in scheme.steps())
    needs_labels = learns_from_text or not scheme.accepts().numeric_class
    if index is not None and needs_labels and (labelled := _class_as_labels(data, index, [scheme])):
        data = data.with_columns({index: labelled})
    header = replace(data.header, class_index=index)
    for column in _find_ids(header, ids, index):
        header = header.with_attribute(column, replace(header.attributes[column], carried=True))
    if any(step.computes for step in scheme.steps()):
        require_finite(data)
    return replace(data, header=header)


def _find_ids(header: Header, ids: str | None, class_index: int | None) -> list[int]:
    columns = header.find_columns(ids or "")
    if class_index in columns:
        raise UsageError(f"'{header.names[class_index]}' cannot be both the class and an id. Change -c or --id.")
    return columns


def find_class(header: Header, target: str, ids: str | None) -> int:
    if target:
        return header.find_column(target)
    index = max(header.underived(header.find_columns(ids or "", invert=True)), default=0)
    last = header.attributes[index]
    is_stray = last.inferred and last.name == f"att{index + 1}" and not header.attributes[0].name.startswith("att")
    if last.is_string or is_stray:
        raise _unlikely_class(
            last, "holds free text or a different value in every row" if last.is_string else "has no name in the file"
        )
    return index


def _unlikely_class(last: Attribute, problem: str) -> DataError:
    return DataError(
        f"The last column, '{last.name}', {problem}, so it is probably not the class. Name the class with -c."
    )


def _class_as_labels(data: Dataset, index: int, schemes: Sequence[Learner]) -> tuple[Attribute, Floats] | None:
    attribute = data.attributes[index]
    if attribute.is_string:
        return as_labels(attribute, data.column(index), "nominal")
    scheme = next((each for each in schemes if not each.accepts().numeric_class), None)
    if attribute.kind != "numeric" or not (scheme or (_prefer_labels(schemes) and not attribute.stated)):
        return None
    labelled = whole_numbers_as_labels(attribute, data.column(index))
    if labelled is None or not (labels := labelled[0].labels) or (scheme is None and len(labels) != 2):
        return None
    taken = f"the numbers in '{attribute.name}' are taken as the labels {listing(labels)}."
    if scheme:
        notice(f"{'This run' if scheme.yields_options else scheme.name} predicts labels, so {taken}")
    else:
        notice(f"The class has two values, so {taken} To predict a number, add --numeric {attribute.name}.")
    return labelled


def _prefer_labels(schemes: Sequence[Learner]) -> bool:
    asked = any(isinstance(part, Classifier) and part.prefers_labels for each in schemes for part in each.parts())
    return asked and all(each.accepts().nominal_class for each in schemes)


def whole_numbers_as_labels(attribute: Attribute, values: Floats) -> tuple[Attribute, Floats] | None:
    """The column as labels, if it holds only a few whole numbers."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) > MOST_WHOLE_CLASS_VALUES or (distinct != np.rint(distinct)).any():
        return None
    return as_labels(replace(attribute, given_as=attribute.given_as or "int"), values, "nominal")


def _mention_zero_one_class(data: Dataset, schemes: Sequence[Learner]) -> None:
    """Schemes that can do both predict such a class as a number, which is seldom what is meant."""
    target = data.header.target
    can_do_both = all(
        isinstance(each, Classifier) and each.accepts().numeric_class and each.accepts().nominal_class
        for each in schemes
    )
    if target.kind == "numeric" and target.inferred and can_do_both:
        values = data.targets()
        zeros, ones = values == 0, values == 1
        if zeros.any() and ones.any() and (zeros | ones | np.isnan(values)).all():
            notice(f"'{target.name}' is predicted as a number. For the labels 0 and 1, add --nominal {target.name}.")


def require_finite(data: Dataset, rows_before: int = 0) -> None:
    values = data.stored_values()
    sizes = parallel_map(lambda part: largest_size(values[part]), blocks(len(values), _CHECKED_CELLS))
    if max(sizes, default=0) <= LARGEST_NUMBER:
        return
    for index, attribute in enumerate(data.attributes):
        column = data.column(index)
        for row in np.flatnonzero(np.abs(column) > LARGEST_NUMBER)[:1]:
            number = rows_before + row + 1
            if np.isinf(column[row]):
                raise DataError(
                    f"Row {number} has an infinite value in column '{attribute.name}', which no scheme can use. "
                    f"To read it as missing, add --missing with its spelling, such as --missing {full(column[row])}."
                )
            raise DataError(
                f"Row {number} has {column[row]:g} in column '{attribute.name}', and schemes take numbers up to "
                f"{LARGEST_NUMBER:g} in size. Rescale the column, or write ? for a missing value."
            )
