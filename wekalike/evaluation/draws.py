"""The draws by which Weka's trees and ensembles seed themselves and sample rows."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, running_sum
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.draws_loops import fill_alias_table, java_hash
from wekalike.formats.arff.writer import row_lines


def row_seeded_random(data: Dataset, seed: int) -> JavaRandom:
    """A generator seeded by `seed` and by the text of one row, which `seed` picks."""
    row = JavaRandom(seed).below(len(data))
    return JavaRandom(java_row_hashes(data.take(slice(row, row + 1)))[0] + seed)


def java_row_hashes(data: Dataset) -> list[int]:
    """Java's string hash of each row, written as a line of ARFF without the columns that --id names."""
    ids = [index for index in data.header.text_columns if data.attributes[index].named_id]
    lines = row_lines(_with_used_labels(data.without(ids)))
    return list(map(java_hash, lines))


def _with_used_labels(data: Dataset) -> Dataset:
    """The same rows, with long lists of labels cut to those in use: the writer prepares every label."""
    changes = {}
    for index, attribute in enumerate(data.attributes):
        if len(attribute.labels) > 2 * len(data) + 50:
            codes = data.column(index)
            used = np.unique(np.append(codes[codes > 0], 0))  # 0 stays 0, which a sparse row leaves out
            labels = tuple(attribute.labels[int(code)] for code in used)
            changes[index] = replace(attribute, labels=labels), np.where(codes > 0, np.searchsorted(used, codes), codes)
    return data.with_columns(changes)


def weighted_draws(weights: Floats, count: int, random: JavaRandom) -> Ints:
    """`count` row numbers, drawn with replacement and in proportion to `weights`."""
    return RowDrawer(weights).draw(count, random)


def drawn_by_weight(data: Dataset, random: JavaRandom) -> Dataset:
    """As many rows of weight 1, for a scheme that cannot use weights."""
    if (data.weights != data.weights[0]).any():
        data = data.take(weighted_draws(data.weights, len(data), random))
    return data.with_weights(np.ones(len(data)))


class RowDrawer:
    """Walker's alias table, built once for any number of samples."""

    def __init__(self, weights: Floats) -> None:
        self._size = len(weights)
        self._is_uniform = bool((weights == weights[0]).all())
        if not self._is_uniform:
            heights = len(weights) * (weights / running_sum(weights))
            low = np.flatnonzero(heights < 1)
            self._aliases = np.arange(len(weights))
            fill_alias_table(
                heights, np.concatenate([low, np.flatnonzero(heights >= 1)[::-1]]), len(low), self._aliases
            )
            self._limits = heights + np.arange(len(weights))

    def draw(self, count: int, random: JavaRandom) -> Ints:
        places = self._size * random.doubles(count)
        rows = places.astype(np.int64)
        return rows if self._is_uniform else np.where(places < self._limits[rows], rows, self._aliases[rows])
