"""What weka.core.Instances prints about tables: a summary of one, and how the headers of two differ."""

from collections.abc import Iterator

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows

_NAME_WIDTH = 25


def summary_text(data: Dataset) -> Iterator[str]:
    """Rows are counted whatever their weights."""
    rows, width = len(data), len(data.attributes)

    def percent(count: int) -> str:
        return f"{(200 * count + rows) // (2 * rows or 1):3}%"

    yield f"Relation Name:  {data.header.relation}\nNum Instances:  {rows}\nNum Attributes: {width}\n\n"
    yield f"     {'Name':{_NAME_WIDTH}} Type  Nom  Int Real     Missing      Unique  Dist\n"
    for number, (attribute, (values, counts)) in enumerate(zip(data.attributes, _tallies(data), strict=True), 1):
        known, unique = int(counts.sum()), int((counts == 1).sum())
        whole = int(counts[(values == np.rint(values)) & (values >= -(2**31)) & (values < 2**31)].sum())
        kinds = (0, whole, known - whole) if attribute.is_numeric else (known, 0, 0)
        yield (
            f"{number:{len(str(width))}} {attribute.name:{_NAME_WIDTH}.{_NAME_WIDTH}}  {attribute.kind[:3].title()} "
            f"{' '.join(map(percent, kinds))} {rows - known:5} /{percent(rows - known)} "
            f"{unique:5} /{percent(unique)} {len(values):5} \n"
        )
    yield "\n"


def _tallies(data: Dataset) -> Iterator[tuple[Floats, Ints]]:
    """Each column's distinct known values, and how often each occurs."""
    cells = data.cells
    if isinstance(cells, SparseRows):
        order = np.argsort(cells.columns, kind="stable")
        columns = iter(np.split(cells.values[order], np.searchsorted(cells.columns[order], np.arange(1, cells.width))))
    else:
        columns = map(data.column, range(len(data.attributes)))
    for stored in columns:
        values, counts = np.unique(stored[~np.isnan(stored) & (stored != 0)], return_counts=True)
        zeros = len(data) - np.count_nonzero(stored)
        yield (np.append(values, 0), np.append(counts, zeros)) if zeros else (values, counts)


def header_difference(first: Header, second: Header) -> str | None:
    """The first difference. The relations' names do not count."""
    if len(first.attributes) != len(second.attributes):
        return f"Different number of attributes: {len(first.attributes)} != {len(second.attributes)}"
    for number, pair in enumerate(zip(first.attributes, second.attributes, strict=True), 1):
        if difference := _attribute_difference(*pair):
            return f"Attributes differ at position {number}:\n{difference}"
    return None


def _attribute_difference(first: Attribute, second: Attribute) -> str | None:
    if first.name != second.name:
        return f"Names differ: {first.name} != {second.name}"
    if first.kind != second.kind:
        return f"Types differ: {first.kind} != {second.kind}"
    if not first.is_nominal:
        return None
    if len(first.labels) != len(second.labels):
        return f"Different number of labels: {len(first.labels)} != {len(second.labels)}"
    pairs = enumerate(zip(first.labels, second.labels, strict=True), 1)
    return next((f"Labels differ at position {number}: {a} != {b}" for number, (a, b) in pairs if a != b), None)
