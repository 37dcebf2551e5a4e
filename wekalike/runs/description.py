"""What each column of a table holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import as_labels
from wekalike.core.errors import UsageError, excerpt
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.options.declarations import Options, columns, group
from wekalike.core.parallel.threads import parallel_map
from wekalike.formats.reading import ReadOptions, Source, read

BINS = 10
MOST_LABELS_LISTED = 20
MOST_GROUPS = 100
_MOST_COLOURS = 40


@dataclass(frozen=True)
class ColumnSummary:
    """`missing` and `distinct` count rows. The rest takes the rows' weights into account. Dates are milliseconds."""

    name: str
    kind: str
    missing: int
    distinct: int
    counts: Floats  # of each bin, or of each of `labels`
    class_counts: Floats  # one row of such counts for each class
    edges: Floats  # of the bins, one more than `counts`; empty for text
    labels: tuple[str, ...] = ()  # the commonest, and the commonest first
    minimum: float = nan
    maximum: float = nan
    mean: float = nan
    deviation: float = nan
    class_means: tuple[float, ...] = ()


@dataclass(frozen=True)
class Description:
    relation: str
    instances: int
    columns: tuple[ColumnSummary, ...]
    class_name: str | None = None
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Values:
    """A column's cells, with each one's weight and class. Class 0 is the unknown one."""

    values: Floats
    weights: Floats
    groups: Ints


def describe(data: Dataset) -> Description:
    """With a class set, each histogram is also split by class."""
    classes, groups = _groups(data)
    values_of = _column_values(data, groups, len(classes) + 1)

    def summarise(index: int) -> ColumnSummary:
        step.advance()
        return _summary(data.attributes[index], values_of(index), len(classes) + 1)

    with progress("Describing", len(data.attributes)) as step:
        columns = tuple(parallel_map(summarise, range(len(data.attributes))))
    class_name = None if data.header.class_index is None else data.header.target.name
    return Description(data.header.relation, len(data), columns, class_name, classes)


def _groups(data: Dataset) -> tuple[tuple[str, ...], Ints]:
    if data.header.class_index is None:
        return (), np.zeros(len(data), np.int64)
    target, codes = as_labels(data.header.target, data.targets(), "nominal")
    if len(target.labels) > MOST_GROUPS:
        raise UsageError(
            f"'{excerpt(target.name)}' has {len(target.labels)} values, and -c splits by at most {MOST_GROUPS}. "
            "Choose a column of labels."
        )
    return target.labels, np.nan_to_num(codes + 1).astype(np.int64)


def _column_values(data: Dataset, groups: Ints, group_count: int) -> Callable[[int], _Values]:
    cells = data.cells
    if not isinstance(cells, SparseRows):
        return lambda index: _Values(data.column(index), data.weights, groups)
    order = np.argsort(cells.columns, kind="stable")
    starts, entry_rows = np.searchsorted(cells.columns[order], np.arange(cells.width + 1)), cells.entry_rows()
    sizes, totals = np.bincount(groups, minlength=group_count), np.bincount(groups, data.weights, group_count)

    def sparse_values(index: int) -> _Values:
        """The zeros that are left out become one cell for each class."""
        entries = order[starts[index] : starts[index + 1]]
        weights, stored = data.weights[entry_rows[entries]], groups[entry_rows[entries]]
        zeros = np.flatnonzero(np.bincount(stored, minlength=group_count) < sizes)
        zero_weights = (totals - np.bincount(stored, weights, group_count))[zeros]
        values = np.append(cells.values[entries], np.zeros(len(zeros)))
        return _Values(values, np.append(weights, zero_weights), np.append(stored, zeros))

    return sparse_values


def _summary(attribute: Attribute, column: _Values, group_count: int) -> ColumnSummary:
    known = ~np.isnan(column.values)
    missing = len(known) - int(np.count_nonzero(known))
    if missing:
        column = _Values(column.values[known], column.weights[known], column.groups[known])
    none = np.empty(0)
    summary = ColumnSummary(attribute.name, attribute.kind, missing, 0, none, np.empty((group_count - 1, 0)), none)
    if not len(column.values):
        return summary
    if attribute.is_numeric:
        return _numeric_summary(summary, column, group_count)
    codes = column.values.astype(np.int64)
    commonest = np.argsort(-np.bincount(codes, column.weights), kind="stable")
    commonest = commonest[np.bincount(codes)[commonest] > 0]
    ranks = np.full(len(attribute.labels), MOST_LABELS_LISTED)
    listed = commonest[:MOST_LABELS_LISTED]
    ranks[listed] = np.arange(len(listed))
    table = _count_table(ranks[codes], column, group_count, MOST_LABELS_LISTED + 1)[:, : len(listed)]
    labels = tuple(attribute.labels[code] for code in listed.tolist())
    return replace(summary, distinct=len(commonest), labels=labels, counts=table.sum(axis=0), class_counts=table[1:])


def _numeric_summary(summary: ColumnSummary, column: _Values, group_count: int) -> ColumnSummary:
    values, weights = column.values, column.weights
    ordered = np.sort(values)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    edges = _edges(distinct[np.isfinite(distinct)])
    table = _count_table(np.searchsorted(edges[1:-1], values, side="right"), column, group_count, len(edges) - 1)
    with np.errstate(all="ignore"):  # infinite values and empty classes leave a figure undefined
        total = weights.sum()
        mean = (values * weights).sum() / total
        variance = ((values - mean) ** 2 * weights).sum() / (total - 1) if total > 1 else nan
        class_means = np.bincount(column.groups, values * weights, group_count)[1:] / table[1:].sum(axis=1)
    return replace(
        summary,
        distinct=len(distinct),
        counts=table.sum(axis=0),
        class_counts=table[1:],
        edges=edges,
        minimum=float(distinct[0]),
        maximum=float(distinct[-1]),
        mean=float(mean),
        deviation=float(np.sqrt(variance)),
        class_means=tuple(class_means.tolist()),
    )


def _edges(distinct: Floats) -> Floats:
    """Bins of equal width. A short run of whole numbers gets a bin for each."""
    low, high = (float(distinct[0]), float(distinct[-1])) if len(distinct) else (0.0, 0.0)
    if low == high or (high - low < BINS and (distinct == np.rint(distinct)).all()):
        return low - 0.5 + np.arange(int(high - low) + 2, dtype=np.float64)
    return 2 * np.linspace(low / 2, high / 2, BINS + 1, dtype=np.float64)  # halves, so that the range cannot overflow


def _count_table(bins: Ints, column: _Values, group_count: int, bin_count: int) -> Floats:
    counts = np.bincount(column.groups * bin_count + bins, column.weights, group_count * bin_count)
    return counts.astype(np.float64).reshape(group_count, bin_count)


class Describing(Options):
    target: str | None = columns(
        "-c", None, "Split each histogram by this column. Pictures use the last one unless given.", long="--class"
    )
    reading: ReadOptions = group(ReadOptions)

    def describe(self, source: Source, for_pictures: bool) -> tuple[Description, Description | None]:
        """Where no class is named, pictures get a second description, which is split by the last column's labels."""
        data = read(source, self.reading)
        if self.target:
            return describe(data.with_class(data.header.find_column(self.target))), None
        is_coloured = for_pictures and 1 < len(data.attributes[-1].labels) <= _MOST_COLOURS
        return describe(data), describe(data.with_class(len(data.attributes) - 1)) if is_coloured else None
