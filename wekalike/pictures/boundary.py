"""Where a classifier changes its answer, over two columns."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.statistics import means_and_modes
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import choices, predict
from wekalike.pictures import marks, plane
from wekalike.pictures.gallery import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GRID_SIDE = 200
_MOST_GRID_CELLS = 4_000_000
_MOST_CLASSES = 40
_MOST_POINTS = 2000
_SLICE_TELLS_UP_TO = 4  # inputs; with more, a slice is drawn only on request


def boundary_picture(trained: Trained, data: Dataset, columns: str | None) -> Picture | None:
    """`data` is what the model was trained on."""
    if not 0 < len(data.header.target.labels) <= _MOST_CLASSES:
        return None
    labelled = np.flatnonzero(~np.isnan(data.targets()))
    rows = labelled[marks.some_rows(len(labelled), _MOST_POINTS)]
    sample = data.take(rows)
    pair = plane.choose_axes(sample, sample.targets(), columns)
    if len(pair) < 2 or any(np.isnan(sample.column(index)).all() for index in pair):
        return None
    # A filter may reorder the rows, and a machine's row numbers would then point at others.
    supporting = np.flatnonzero(np.isin(rows, () if trained.scheme.sees_text else trained.innermost().support_rows()))
    caption = "The shade is the predicted class, and the points are training rows."
    if (input_count := len(data.header.without_text().inputs)) > 2:
        caption += " The other columns are held at their mean or commonest label, so this is one slice of the model."
    caption += marks.sample_note(len(labelled), most=_MOST_POINTS)
    in_page = bool(columns) or input_count <= _SLICE_TELLS_UP_TO
    return Picture("boundary", "Decision boundary", partial(_draw, trained, sample, pair, supporting), caption, in_page)


def _draw(trained: Trained, sample: Dataset, pair: list[int], supporting: Ints, figure: Figure) -> None:
    from matplotlib.colors import to_rgb

    labels, axes = sample.header.target.labels, figure.add_subplot()
    x, y = (plane.positions(sample, index) for index in pair)
    side = int(np.clip(np.sqrt(_MOST_GRID_CELLS / len(sample.attributes)), 8, _GRID_SIDE))
    across, up = _steps(x, side), _steps(y, side)
    cells = np.tile(means_and_modes(sample), (side * side, 1))
    cells[:, [i for i, attribute in enumerate(sample.attributes) if attribute.is_string]] = np.nan
    for index, values in zip(pair, np.meshgrid(across, up), strict=True):
        count = len(sample.attributes[index].labels)
        cells[:, index] = np.clip(np.rint(values.ravel()), 0, count - 1) if count else values.ravel()
    predicted = predict(trained, Dataset(sample.header, cells, np.ones(len(cells))))
    chosen = choices(trained.classifier, predicted, nominal=True)
    regions = np.nan_to_num(chosen, nan=-1).astype(np.int64).reshape(side, side)
    shades = np.array([*(0.82 + 0.18 * np.array(to_rgb(marks.colour(i))) for i in range(len(labels))), (1, 1, 1)])
    extent = across[0], across[-1], up[0], up[-1]
    axes.imshow(shades[regions], origin="lower", extent=extent, aspect="auto", interpolation="bilinear")
    for label in np.unique(regions)[1:]:
        axes.contour(across, up, regions == label, [0.5], colors="#555555", linewidths=0.6)
    handles, names = marks.scatter_groups(axes, x, y, sample.targets(), len(labels)), list(map(marks.label, labels))
    if len(supporting):
        size = 3.2 * marks.point_size(len(x))
        handles.append(axes.scatter(x[supporting], y[supporting], size, "none", edgecolors="black", linewidths=0.5))
        names.append("Support vector")
    plane.name_axes(axes, *(sample.attributes[index] for index in pair))
    marks.legend_below(figure, handles, names)


def _steps(values: Floats, count: int) -> Floats:
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.05 * (high - low or abs(low) or 1)
    return np.linspace(low - margin, high + margin, count)
