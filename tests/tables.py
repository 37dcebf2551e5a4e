"""Seeded tables for tests."""

import io

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.formats.arff.reader import read_arff


def from_arff(text):
    return next(read_arff(io.BytesIO(text.encode()), "test.arff"))


def mixed_table(rows=90, seed=0, nominal_class=True, missing=0.0):
    """Three numeric and two nominal inputs, most of which bear on the class, and then the class."""
    random = np.random.default_rng(seed)
    group = np.arange(rows) % 3
    inputs = [
        (Attribute("length"), np.round(3 * group + random.normal(size=rows), 3)),
        (Attribute("width"), np.round(10 + 4 * (group == 1) + random.normal(size=rows), 3)),
        (Attribute("noise"), np.round(random.random(rows), 3)),
        (Attribute("colour", "nominal", ("red", "green", "blue")), (group + (random.random(rows) < 0.2)) % 3),
        (Attribute("ripe", "nominal", ("no", "yes")), random.integers(2, size=rows)),
    ]
    inputs = [(a, np.where(random.random(rows) < missing, np.nan, values)) for a, values in inputs]
    target = (Attribute("kind", "nominal", ("a", "b", "c")), group)
    if not nominal_class:
        target = (Attribute("price"), np.round(5 * group + random.normal(size=rows) / 2, 3))
    return Dataset.from_columns("mixed", [*inputs, target]).with_class(5)
