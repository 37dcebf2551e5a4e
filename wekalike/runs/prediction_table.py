"""Predictions as a plain table: ids or the row number, then `predicted`, then probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.evaluation.scoring import Scores

Column = tuple[Attribute, Floats | Ints]


def identifying_columns(data: Dataset, row_numbers: Ints) -> list[Column]:
    """The id columns that have any value, or else the row numbers, which count from 1."""
    ids: list[Column] = [(a, data.column(i)) for i, a in enumerate(data.attributes) if a.is_id and a.labels]
    return ids or [(Attribute("row", given_as="position"), row_numbers)]


def class_columns(target: Attribute, predicted: Floats, chosen: Floats) -> list[Column]:
    columns: list[Column] = [(replace(target, name="predicted"), chosen)]
    return columns + [(Attribute(f"p_{label}"), predicted[:, i]) for i, label in enumerate(target.labels)]


def cluster_columns(clusters: Ints, memberships: Floats | None) -> list[Column]:
    shares = [] if memberships is None else list(memberships.T)
    return [
        (Attribute("predicted", given_as="position"), clusters),
        *((Attribute(f"p_{i}"), share) for i, share in enumerate(shares)),
    ]


def table_of(columns: Sequence[Column]) -> Dataset:
    """A name that is already taken gains `_2`, so that no column hides another."""
    named: dict[str, Column] = {}
    for attribute, values in columns:
        name = attribute.name
        while name in named:
            name += "_2"
        named[name] = replace(attribute, name=name), values
    return Dataset.from_columns("predictions", list(named.values()))


def scores_table(scores: Scores) -> Dataset:
    """The tested rows in file order, followed by their actual class and, under cross-validation, their fold."""
    order = np.argsort(scores.rows)
    data, target = scores.data.take(scores.rows[order]), scores.data.header.target
    columns = identifying_columns(data, scores.data.row_numbers()[scores.rows[order]]) + class_columns(
        target, scores.predicted[order], scores.chosen[order]
    )
    if not np.isnan(actual := data.targets()).all():
        columns.append((replace(target, name="actual"), actual))
    if scores.tested == "cross-validation":
        columns.append((Attribute("fold", given_as="position"), scores.folds[order] + 1))
    return table_of(columns)
