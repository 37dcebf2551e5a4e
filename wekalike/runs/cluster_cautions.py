"""A notice for clusters that say nothing which a few columns of labels did not say already."""

import shlex

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats, Ints

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 100, 2000, 100_000
# The share of a numeric column's variance that lies between the clusters: the mean of all columns, and the greatest.
_SLIGHT_MEAN, _SLIGHT_MOST = 0.1, 0.25
_MOST_DECIDING = 4
_ROWS_PER_COMBINATION = 8  # with fewer, any labels would seem to decide the clusters
_UNEXPLAINED = 0.1  # of the rows outside the largest cluster
_MOST_IGNORED = 12


def mention_repeated_labels(data: Dataset, clusters: Ints) -> None:
    """Two labels are as far apart as the ends of a numeric column, so labels and 0/1 columns can drown the numbers."""
    if data.is_sparse or len(data) < _FEWEST_ROWS:
        return
    wanted = min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // len(data.attributes)))
    rows = np.linspace(0, len(data) - 1, min(wanted, len(data))).astype(np.int64)
    cells, clusters = data.matrix()[rows], np.unique(clusters[rows], return_inverse=True)[1]
    low, high = np.fmin.reduce(cells), np.fmax.reduce(cells)
    is_used = (low < high) & np.array([not attribute.is_string for attribute in data.attributes])
    is_number = np.array([attribute.is_numeric for attribute in data.attributes])
    is_number &= ((cells > low) & (cells < high)).any(axis=0)
    labelled, numeric = np.flatnonzero(is_used & ~is_number).tolist(), is_used & is_number
    if not labelled or not numeric.any() or not 0 < clusters.max() < len(rows) / _ROWS_PER_COMBINATION:
        return
    shares = _variance_between((cells[:, numeric] - low[numeric]) / (high - low)[numeric], clusters)
    if shares.mean() > _SLIGHT_MEAN or shares.max() > _SLIGHT_MOST:
        return
    if deciding := _deciding_columns(cells, labelled, clusters):
        # Without only the deciding columns, the next columns of labels would take their place.
        names, ignored = data.header.names, labelled if len(labelled) <= _MOST_IGNORED else deciding
        left_out = [name for _, name in data.header.hidden if name] + [names[index] for index in ignored]
        notice(
            f"The clusters only repeat the labels in {listing(names[index] for index in deciding)}, and hardly differ "
            f"in the numeric columns. To cluster by the numbers, use --ignore {shlex.quote(','.join(left_out))}"
        )


def _variance_between(numbers: Floats, clusters: Ints) -> Floats:
    """Eta squared for each column, with a missing value as the mean."""
    centred = np.nan_to_num(numbers - np.nanmean(numbers, axis=0))
    members = np.eye(clusters.max() + 1)[clusters].T
    return (np.square(members @ centred) / members.sum(axis=1)[:, None]).sum(axis=0) / np.square(centred).sum(axis=0)


def _deciding_columns(cells: Floats, candidates: list[int], clusters: Ints) -> list[int]:
    """A few columns whose labels together tell the cluster of nearly every row, picked greedily. Else none."""
    count = clusters.max() + 1

    def errors(groups: Ints) -> int:
        """The rows that are not in the commonest cluster of their group."""
        table = np.bincount(groups * count + clusters, minlength=(groups.max() + 1) * count).reshape(-1, count)
        return len(clusters) - int(table.max(axis=1).sum())

    def split(groups: Ints, column: int) -> Ints:
        labels = np.unique(cells[:, column], return_inverse=True)[1]
        return np.unique(groups * len(labels) + labels, return_inverse=True)[1]

    groups, chosen = np.zeros(len(clusters), np.int64), []
    allowed = _UNEXPLAINED * errors(groups)
    for _ in range(_MOST_DECIDING):
        splits = {column: split(groups, column) for column in candidates if column not in chosen}
        fair = [column for column, each in splits.items() if each.max() < len(each) / _ROWS_PER_COMBINATION]
        if not fair:
            break
        candidates = sorted(fair, key=lambda column: errors(splits[column]))[:_MOST_IGNORED]
        chosen.append(candidates[0])
        if errors(groups := splits[candidates[0]]) <= allowed:
            return chosen
    return []
