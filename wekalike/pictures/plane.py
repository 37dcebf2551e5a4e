"""Two columns as the axes of a picture of points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.pictures.marks import label, show_dates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CANDIDATES = 2000
_MOST_TICKS = 30


def choose_axes(sample: Dataset, groups: Floats | Ints, named: str | None) -> list[int]:
    """The named columns, or else the two that best tell the groups apart. Numeric ones come first."""
    usable = [i for i in sample.header.inputs if not sample.attributes[i].is_string]
    if named:
        chosen = sample.header.find_columns(named)
        if len(chosen) != 2 or not set(chosen) <= set(usable):
            raise UsageError(f"--plot-columns must name two input columns, as in 1,2, not '{named}'.")
        return chosen
    known = ~np.isnan(groups)
    codes = groups[known].astype(np.int64)

    def merit(index: int) -> tuple[bool, float]:
        values = sample.column(index)[known]
        present = ~np.isnan(values)
        if not present.any() or not np.ptp(values[present]):
            return False, -1
        gaps = values[present] - values[present].mean()
        gaps /= np.abs(gaps).max()
        between = np.bincount(codes[present], gaps) ** 2 / np.maximum(np.bincount(codes[present]), 1)
        return sample.attributes[index].is_numeric, float(between.sum() / (gaps @ gaps))

    return sorted(sorted(usable[:_MOST_CANDIDATES], key=merit, reverse=True)[:2])


def positions(sample: Dataset, index: int) -> Floats:
    """Labels are spread a little about their place, so that rows do not hide each other."""
    values = sample.column(index)
    if sample.attributes[index].is_nominal:
        values += (JavaRandom(index).doubles(len(values)) - 0.5) / 2
    return values


def name_axes(axes: Axes, across: Attribute, up: Attribute) -> None:
    for axis, attribute in ((axes.xaxis, across), (axes.yaxis, up)):
        axis.set_label_text(label(attribute.name, 50))
        if attribute.is_nominal and len(attribute.labels) <= _MOST_TICKS:
            slanted: Any = {"rotation": 40, "ha": "right"} if axis is axes.xaxis and len(attribute.labels) > 4 else {}
            axis.set_ticks(range(len(attribute.labels)), [label(text, 16) for text in attribute.labels], **slanted)
        elif attribute.kind == "date":
            show_dates(axis)
