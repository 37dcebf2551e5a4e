"""inputs.py SHAPE SCALE IS_TEST PATH writes one seeded table. A test table has a quarter of the rows."""

import sys

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.generators import baskets
from wekalike.core.data.labels import text_column
from wekalike.core.numerics.arrays import SparseRows
from wekalike.formats.writing import write


def nominal(name, count):
    return Attribute(name, "nominal", tuple(f"v{i}" for i in range(count)))


def clouds(random, rows, width, classes=3):
    """Three overlapping clouds for each class, so that no class is linearly separable."""
    cloud = random.integers(3 * classes, size=rows)
    centres = np.random.default_rng(width).normal(size=(3 * classes, width))
    points = np.round(centres[cloud] + random.normal(size=(rows, width)) * max(1.2, width**0.25 / 2), 4)
    columns = [(Attribute(f"x{i}"), values) for i, values in enumerate(points.T)]
    return [*columns, (nominal("class", classes), cloud % classes)]


def regression(random, rows):
    *inputs, _ = clouds(random, rows, 20)
    x = [values for _, values in inputs]
    return [*inputs, (Attribute("y"), np.round(x[0] * x[1] + 2 * np.sin(x[2]) + x[3] + random.normal(size=rows), 4))]


def labels(random, rows, width, count, numeric=0, missing=0.0):
    *inputs, target = clouds(random, rows, width)
    columns = inputs[:numeric]
    for attribute, values in inputs[numeric:]:
        columns.append((nominal(attribute.name, count), np.clip(np.floor((values / 7 + 0.5) * count), 0, count - 1)))
    return [*((a, np.where(random.random(rows) < missing, np.nan, values)) for a, values in columns), target]


def words(random, rows, vocabulary, length):
    """Word numbers with Zipf's law, some of them shifted by the class."""
    classes = random.integers(3, size=rows)
    common = (vocabulary ** random.random((rows, length))).astype(int) - 1
    return (common + classes[:, None] * 7 * (random.random((rows, length)) < 0.3)) % vocabulary, classes


def sparse(random, rows, width=5000):
    drawn, classes = words(random, rows, width, 40)
    cells, counts = np.unique(np.arange(rows)[:, None] * width + drawn, return_counts=True)
    entries = np.append(cells // width, np.arange(rows)), np.append(cells % width, np.full(rows, width))
    header = Header("sparse", (*(Attribute(f"w{i}") for i in range(width)), nominal("class", 3)))
    values = np.append(counts, classes).astype(float)
    return Dataset(header, SparseRows.from_entries(*entries, values, (rows, width + 1)), np.ones(rows))


def text(random, rows):
    drawn, classes = words(random, rows, 30_000, 100)
    documents = [" ".join(f"word{number}" for number in row) for row in drawn.tolist()]
    return [text_column("text", documents), (nominal("class", 3), classes)]


def bought(random, rows, items=500):
    order, item = baskets(rows, int(random.integers(2**31)), items).cells.T.astype(np.int64)
    header = Header("baskets", tuple(Attribute(f"item{i}", "nominal", ("f", "t")) for i in range(items)))
    return Dataset(header, SparseRows.from_entries(order - 1, item, np.ones(len(item)), (rows, items)), np.ones(rows))


def series(random, rows):
    steps = np.arange(rows)
    return [(Attribute("y"), np.round(100 + steps / 50 + 10 * np.sin(steps * np.pi / 6) + random.normal(size=rows), 3))]


def many_series(random, rows):
    """Ten years of months for each, with its own size, season and wandering level."""
    count, steps = rows // 120, np.arange(120)
    wave = np.sin(steps * np.pi / 6 + random.uniform(0, 7, (count, 1))) * random.uniform(0, 0.3, (count, 1))
    level = random.normal(0.002, 0.02, (count, 120)).cumsum(axis=1) + random.uniform(4, 9, (count, 1))
    values = np.round(np.exp(level + wave + random.normal(0, 0.05, (count, 120))), 2)
    return [(Attribute("series"), np.repeat(np.arange(count), 120)), (Attribute("y"), values.ravel())]


# The rows of each table, and what makes it.
SHAPES = {
    "small": (300, lambda random, rows: clouds(random, rows, 8)),
    "small-numeric": (300, regression),
    "medium": (4000, lambda random, rows: clouds(random, rows, 20)),
    "medium-numeric": (2000, regression),
    "usual": (20_000, lambda random, rows: clouds(random, rows, 20)),
    "two-class": (20_000, lambda random, rows: clouds(random, rows, 20, 2)),
    "narrow": (100_000, lambda random, rows: clouds(random, rows, 5)),
    "hundred-thousand": (100_000, lambda random, rows: clouds(random, rows, 30)),
    "usual-numeric": (20_000, regression),
    "mixed": (100_000, lambda random, rows: labels(random, rows, 20, 5, numeric=10, missing=0.02)),
    "nominal": (20_000, lambda random, rows: labels(random, rows, 20, 3)),
    "tall": (1_000_000, lambda random, rows: clouds(random, rows, 10)),
    "wide": (400, lambda random, rows: clouds(random, rows, 5000)),
    "sparse": (5000, sparse),
    "many-class": (5000, lambda random, rows: clouds(random, rows, 20, 100)),
    "many-label": (5000, lambda random, rows: labels(random, rows, 10, 200)),
    "text": (10_000, text),
    "baskets": (50_000, bought),
    "series": (2000, series),
    "many-series": (120_000, many_series),
}


if __name__ == "__main__":
    shape, scale, is_test, path = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
    rows, make = SHAPES[shape]
    made = make(np.random.default_rng([scale, is_test]), rows * scale // (4 if is_test else 1))
    write(made if isinstance(made, Dataset) else Dataset.from_columns(shape, made), path)
