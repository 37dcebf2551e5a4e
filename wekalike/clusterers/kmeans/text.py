"""The table of centres, in Weka's layout."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from wekalike.clusterers.centred import number_width, value_texts
from wekalike.core.data import Attribute, Header, running_sum
from wekalike.core.numbers import full, short
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.text.row_text import Field, RowFormat


def centroid_table(header: Header, centres: Floats, sizes: Floats, spread: list[Floats] | None) -> Iterator[str]:
    """`centres` and `spread` begin with the whole data's."""
    names = [9, *map(len, header.names), *(len(label) + 1 for a in header.attributes for label in a.labels)]
    name_width, width = max(names) + 2, _cell_width(header, centres[1:], sizes, spread) + 1
    totals = [running_sum(sizes), *sizes]

    def line(name: str, cells: Iterable[str], indent: bool = False) -> str:
        # Weka lets cells that are too wide run together, which is harmless only for those that end in a bracket.
        spaced = [
            f" {cell}" if len(cell) >= width and i and not cell.endswith(")") else cell.rjust(width)
            for i, cell in enumerate(cells)
        ]
        return name.ljust(name_width + indent) + "".join(spaced)

    yield "Cluster#".rjust(name_width + 2 * width)
    yield line("Attribute", ["Full Data", *map(str, range(len(sizes)))])
    yield line("", (f"({full(total)})" for total in totals))
    yield "=" * (name_width + width * len(centres))
    fields = [Field(decimals=4, missing="missing", after=" ")] * len(centres)
    numbers = b"".join(RowFormat(fields).render(centres.T)).decode().split()
    for index, attribute in enumerate(header.attributes):
        if attribute.kind == "numeric":
            yield line(attribute.name, numbers[index * len(centres) : (index + 1) * len(centres)])
        else:
            yield line(attribute.name, value_texts(attribute, centres[:, index], partial(short, decimals=4), "missing"))
        if spread:
            for name, shown in _spread_lines(attribute, centres[:, index], spread[index]):
                yield line(name, shown, attribute.is_nominal)
            yield ""


def _spread_lines(attribute: Attribute, centres: Floats, spread: Floats) -> Iterator[tuple[str, list[str]]]:
    if attribute.is_numeric:
        yield "", ["--" if c != c else f"+/-{short(d, 4)}" for c, d in zip(centres, spread, strict=True)]
        return
    totals = np.maximum(np.cumsum(spread, axis=0)[-1], 1e-300)
    rows = list(zip(attribute.labels, spread, strict=False))
    for label, weights in [*rows, ("missing", spread[-1])] if spread[-1, 0] > 0 else rows:
        shares = weights / totals * 100
        yield f"  {label}", [f"{full(w)} ({int(share):3}%)" for w, share in zip(weights, shares, strict=True)]


def _cell_width(header: Header, centres: Floats, sizes: Floats, spread: list[Floats] | None) -> int:
    numeric = np.array([attribute.is_numeric for attribute in header.attributes])
    numbers = np.abs(np.nan_to_num(centres[:, numeric]))
    # A number below 1 gets more room than one below 10, so the largest alone does not decide.
    width = max(number_width(numbers.max(initial=0)), number_width(numbers[numbers < 1].max(initial=0)))
    for index in np.flatnonzero(~numeric).tolist():
        labels = header.attributes[index].labels
        width = max([width, *(len(labels[int(code)]) for code in centres[:, index].tolist() if code == code)])
    for weights in spread or []:
        if weights.ndim == 2 and (length := len(full(weights[:-1, 0].max()))) + 6 > width:
            width = length + 1
    width = max(width, *(len(full(size)) + 2 for size in sizes))
    if spread and any(attribute.is_numeric for attribute in header.attributes):
        width += 3
    return width if width >= 9 else 10
