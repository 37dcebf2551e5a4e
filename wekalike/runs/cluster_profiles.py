"""What sets each cluster apart from the other rows, measured on the file's own columns, before any filter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, starts_of

_MOST_TRAITS = 3
_LEAST_GAP = 0.2  # in standard deviations of the column, which is Cohen's "small" effect
_MOST_TALLIES = 10_000_000


class Trait(NamedTuple):
    """The mean of a numeric column, or the share of one label."""

    attribute: Attribute
    label: str | None
    inside: float
    elsewhere: float


class Tallies(NamedTuple):
    """Sums that add up over the parts of a table. They have a column for each of `_features`."""

    weights: Floats  # of the known values in each cluster
    sums: Floats
    squares: Floats  # over all clusters

    @staticmethod
    def of(data: Dataset, clusters: Ints, count: int) -> Tallies | None:
        """None when there would be too many."""
        if count * (len(data.attributes) + len(_features(data.header))) > _MOST_TALLIES:
            return None
        weights, sums, squares = _column_tallies(data, clusters, count)
        plain = [index for index, attribute in enumerate(data.attributes) if _is_one_feature(attribute)]
        found = [(weights[:, plain], sums[:, plain], squares[plain])]
        for index, attribute in enumerate(data.attributes):
            if attribute.is_nominal and (size := len(attribute.labels)) > 2:
                slots = clusters * (size + 1) + np.nan_to_num(data.column(index), nan=size).astype(np.int64)
                table = (
                    np.bincount(slots, data.weights, count * (size + 1)).astype(np.float64).reshape(count, -1)[:, :size]
                )
                found.append((np.repeat(weights[:, [index]], size, axis=1), table, table.sum(axis=0)))
        return Tallies(*(np.concatenate(each, axis=-1) for each in zip(*found, strict=True)))

    @staticmethod
    def joined(parts: Sequence[Tallies | None]) -> Tallies | None:
        tallies = [part for part in parts if part]
        return Tallies(*(np.sum(each, axis=0) for each in zip(*tallies, strict=True))) if tallies else None

    def traits(self, header: Header) -> list[list[Trait]]:
        """For each cluster, the columns in which it differs most from the other rows, in standard deviations."""
        features, weight, total = _features(header), self.weights.sum(axis=0), self.sums.sum(axis=0)
        with np.errstate(all="ignore"):
            inside, elsewhere = self.sums / self.weights, (total - self.sums) / (weight - self.weights)
            variance = self.squares / weight - np.square(total / weight)
            gaps = (inside - elsewhere) / np.sqrt(np.where(variance > 1e-14 * self.squares / weight, variance, np.inf))
            gaps *= self.weights / self.weights.max(
                axis=1, keepdims=True, initial=0
            )  # a mostly missing column says less
        # Of many labels, the one that a cluster is full of says more than one that it lacks.
        is_signed = np.array([label is not None for _, label in features], bool)
        gaps = np.nan_to_num(np.where(is_signed, gaps, np.abs(gaps)), posinf=0).round(9)
        found = []
        for cluster, own in enumerate(gaps):
            traits: dict[str, Trait] = {}
            for place in np.argsort(-own, kind="stable")[: np.count_nonzero(own >= _LEAST_GAP)].tolist():
                trait = _trait(features[place], float(inside[cluster, place]), float(elsewhere[cluster, place]))
                traits.setdefault(trait.attribute.name, trait)
                if len(traits) == _MOST_TRAITS:
                    break
            found.append(list(traits.values()))
        return found


def _is_one_feature(attribute: Attribute) -> bool:
    """The mean code of a column of two labels is the share of the second."""
    return attribute.is_numeric or (attribute.is_nominal and len(attribute.labels) == 2)


def _features(header: Header) -> list[tuple[Attribute, str | None]]:
    many = [attribute for attribute in header.attributes if attribute.is_nominal and len(attribute.labels) > 2]
    whole: list[tuple[Attribute, str | None]] = [(each, None) for each in header.attributes if _is_one_feature(each)]
    return whole + [(attribute, label) for attribute in many for label in attribute.labels]


def _trait(feature: tuple[Attribute, str | None], inside: float, elsewhere: float) -> Trait:
    attribute, label = feature
    if attribute.is_numeric or label is not None:
        return Trait(attribute, label, inside, elsewhere)
    if inside > elsewhere:
        return Trait(attribute, attribute.labels[1], inside, elsewhere)
    return Trait(attribute, attribute.labels[0], 1 - inside, 1 - elsewhere)


def _column_tallies(data: Dataset, clusters: Ints, count: int) -> tuple[Floats, Floats, Floats]:
    """All columns come from one product. Only those with missing values are added up again."""
    cells, order = data.cells, np.argsort(clusters.astype(np.min_scalar_type(count)), kind="stable")
    starts = starts_of(np.bincount(clusters, minlength=count))
    sums = SparseRows(starts, order.astype(np.int32), data.weights[order], len(data)) @ cells
    weights = np.repeat(np.bincount(clusters, data.weights, count).astype(np.float64)[:, None], sums.shape[1], axis=1)
    if isinstance(cells, SparseRows):
        squared = data.weights[cells.entry_rows()] * np.square(cells.values)
        squares = np.bincount(cells.columns, squared, cells.width).astype(np.float64)
    else:
        squares = np.einsum("ij,ij->j", cells * data.weights[:, None] if data.is_weighted else cells, cells)
    for index in np.flatnonzero(np.isnan(squares)).tolist():
        values = data.column(index)
        known, values = data.weights * ~np.isnan(values), np.nan_to_num(values)
        weights[:, index], sums[:, index] = (np.bincount(clusters, each, count) for each in (known, known * values))
        squares[index] = known @ np.square(values)
    return weights, sums, squares
