"""Which column is the class, and which columns are only carried along as ids."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import as_labels
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Classifier, Filter, Learner

MOST_WHOLE_CLASS_VALUES = 20


def assign_roles(
    data: Dataset, scheme: Learner | Sequence[Learner], target: str | None, ids: str | None = None
) -> Dataset:
    """The same columns in the same places, ready for one scheme or several: the class is set and ids are marked.

    An empty `target` means the last column that is no id; None means no class.
    """
    header = data.header
    class_index = None if target is None else find_class(header, target, ids)
    schemes = [scheme] if isinstance(scheme, Learner) else scheme
    named = _find_ids(header, ids, class_index)
    id_columns = list(named)
    if not any(part.reads_text for each in schemes for part in each.parts()):
        text = [i for i, a in enumerate(header.attributes) if a.is_string and i not in (*id_columns, class_index)]
        if names := [header.attributes[i].name for i in text if not header.attributes[i].carried]:
            notice(
                f"Carried as ids and not learned from, being free text or all different: {listing(names)}. "
                "To learn from such a column, use --nominal or --filter StringToWordVector."
            )
        id_columns += text
    changes = {}
    for index in id_columns:
        attribute, codes = as_labels(header.attributes[index], data.column(index), "string")
        changes[index] = replace(attribute, carried=True, named_id=index in named), codes
    if class_index is not None and (labelled := _class_as_labels(data, class_index, schemes)):
        changes[class_index] = labelled
    prepared = data.with_columns(changes).with_class(class_index)
    if class_index is not None:
        _mention_zero_one_class(prepared, schemes)
    require_finite(prepared)
    return prepared


def assign_filter_roles(data: Dataset, scheme: Filter, target: str | None, ids: str | None = None) -> Dataset:
    """For a filter whose output is the result: only what the user names becomes the class or an id."""
    index = data.header.find_column(target) if target else None
    if (
        index is not None
        and not scheme.accepts().numeric_class
        and (labelled := _class_as_labels(data, index, [scheme]))
    ):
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
    index = max(header.find_columns(ids or "", invert=True), default=0)
    last = header.attributes[index]
    is_stray = last.inferred and last.name == f"att{index + 1}" and not header.attributes[0].name.startswith("att")
    if last.is_string or is_stray:
        problem = "is free text or all different" if last.is_string else "has no name in the file"
        raise DataError(
            f"The last column, '{last.name}', {problem}, so it is hardly the class. Name the class with -c."
        )
    return index


def _class_as_labels(data: Dataset, index: int, schemes: Sequence[Learner]) -> tuple[Attribute, Floats] | None:
    attribute = data.attributes[index]
    if attribute.is_string:
        return as_labels(attribute, data.column(index), "nominal")
    scheme = next((each for each in schemes if not each.accepts().numeric_class), None)
    if attribute.kind != "numeric" or scheme is None:
        return None
    labelled = whole_numbers_as_labels(attribute, data.column(index))
    if labelled is None or not labelled[0].labels:
        return None
    notice(
        f"{scheme.name} predicts labels, so the numbers in '{attribute.name}' are taken as "
        f"the labels {listing(labelled[0].labels)}."
    )
    return labelled


def whole_numbers_as_labels(attribute: Attribute, values: Floats) -> tuple[Attribute, Floats] | None:
    """The column as labels, if it holds only a few whole numbers."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) > MOST_WHOLE_CLASS_VALUES or (distinct != np.rint(distinct)).any():
        return None
    return as_labels(attribute, values, "nominal")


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


def require_finite(data: Dataset) -> None:
    values = data.stored_values()
    if np.fmax.reduce(values, initial=0) <= LARGEST_NUMBER >= -np.fmin.reduce(values, initial=0):
        return
    for index, attribute in enumerate(data.attributes):
        column = data.column(index)
        for row in np.flatnonzero(np.abs(column) > LARGEST_NUMBER)[:1]:
            raise DataError(
                f"Row {row + 1} has {column[row]:g} in column '{attribute.name}', and schemes take numbers up to "
                f"{LARGEST_NUMBER:g} in size. Rescale the column, or write ? for a missing value."
            )
