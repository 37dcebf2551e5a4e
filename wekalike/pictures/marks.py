"""Colours, shapes and labels that stay readable with many classes, long names and many rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes and dashes repeat what they say.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#444444")
GREY = "#b4b4b4"
_MARKERS = "os^Dv<P>Xp"
_DASHES = ("-", "--", "-.", ":")
MOST_POINTS = 4000
_MOST_IN_LEGEND = 40


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def line(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": _DASHES[index % len(_DASHES)]}


def label(text: str, most: int = 26) -> str:
    """Shortened in the middle, since long labels tend to differ at either end."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most // 2] + "…" + text[len(text) - (most - 1) // 2 :]


def some_rows(count: int, most: int = MOST_POINTS) -> Ints:
    """All rows, or a seeded sample where more would only overprint."""
    return np.arange(count) if count <= most else np.sort(JavaRandom(1).permutation(count)[:most])


def sample_note(count: int, what: str = "rows", most: int = MOST_POINTS) -> str:
    return f" A sample of {most:,} of the {count:,} {what} is shown." if count > most else ""


def point_size(count: int) -> float:
    return float(np.clip(5000 / max(count, 1), 7, 26))


def scatter_groups(axes: Axes, x: Floats, y: Floats, groups: Floats | Ints, count: int) -> list[Any]:
    """Points with a colour and shape for each group. Returns a legend handle for each."""
    style: dict[str, Any] = {"s": point_size(len(x)), "linewidths": 0, "alpha": 0.8, "rasterized": len(x) > 1000}
    return [axes.scatter(x[groups == i], y[groups == i], c=colour(i), marker=marker(i), **style) for i in range(count)]


def legend_below(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """The figure grows to make room, so that the legend never covers or squeezes the data."""
    from matplotlib.collections import PathCollection

    if not names or len(names) > _MOST_IN_LEGEND:
        return
    width, height = figure.get_size_inches()
    columns = max(1, min(len(names), int(width / (0.6 + 0.068 * max(map(len, names))))))
    figure.set_size_inches(width, height + 0.2 * -(-len(names) // columns))
    legend = figure.legend(handles, names, loc="outside lower center", ncols=columns, columnspacing=1.2)
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes([36])
            handle.set_rasterized(False)


def show_dates(axis: Axis) -> None:
    """For an axis whose values are milliseconds since 1970."""
    from matplotlib.ticker import MaxNLocator

    low, high = axis.get_data_interval()
    length = len("2024-01-31T12:00" if high - low < 4 * 86_400_000 else "2024-01-31")
    axis.set_major_locator(MaxNLocator(3))
    axis.set_major_formatter(lambda value, _: str(np.datetime64(int(value), "ms"))[:length].replace("T", "\n"))


def panels(figure: Figure, count: int, columns: int, height: float, width: float = 3.2) -> list[Axes]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure.set_size_inches(max(6.4, width * columns), 0.4 + height * rows)
    return [figure.add_subplot(rows, columns, position + 1) for position in range(count)]
