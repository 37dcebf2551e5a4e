"""A test file for a classifier. Its rows keep a class that is not in the training data, and count as wrong answers."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.labels import as_labels
from wekalike.core.data.matching import conform, label_positions, positions_by_name
from wekalike.core.errors import DataError, listing
from wekalike.core.limits import MOST_CLASSES
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.reading import ReadOptions, Source, read


def read_tested(source: Source, options: ReadOptions, header: Header) -> Dataset:
    """The rows in the shape of `header`, with any new class labels after those of training."""
    data = read(source, options, header)
    target = header.target
    if new := _new_classes(data, header):
        header = header.with_attribute(header.target_index, replace(target, labels=(*target.labels, *new)))
    return conform(data, header)


def _new_classes(data: Dataset, header: Header) -> list[str]:
    target = header.target
    (source,) = positions_by_name([target.name], data.header.names)
    if source is None or not target.is_nominal:
        return []
    found, codes = as_labels(data.attributes[source], data.column(source), "nominal")
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(found.labels))
    places = label_positions(found.labels, target.labels)
    new = {label: int(n) for label, n, place in zip(found.labels, counts, places, strict=True) if n and place is None}
    if new and (sum(new.values()) == counts.sum() or len(new) > MOST_CLASSES):
        raise DataError(
            f"The test rows' class '{target.name}' holds {listing(new)}, but in training it held "
            f"{listing(target.labels)}. Make the labels agree, or write ? for a class that is not known."
        )
    if new:
        total = sum(new.values())
        rows = "1 test row has" if total == 1 else f"{total} test rows have"
        notice(f"{rows} a class that training never saw, which counts as a wrong answer: {listing(new)}.")
    return list(new)


def with_new_classes(costs: Floats | None, class_count: int) -> Floats | None:
    """A row of a class that the costs lack is charged the most that its predicted class can cost."""
    if costs is None or len(costs) == class_count:
        return costs
    widened = np.zeros((class_count, class_count))
    widened[:, : len(costs)] = costs.max(axis=0)
    widened[: len(costs), : len(costs)] = costs
    return widened
