"""Made-up tables for trying things out. A seed gives the same rows on every machine."""

import numpy as np

from wekalike.core.data.dataset import Dataset
from wekalike.core.data.header import Attribute
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom

# The least and greatest wheels, chassis length and passengers.
_VEHICLES = {
    "Bike": [(1, 1), (1, 1), (1, 1)],
    "Car": [(4, 5), (1, 4), (1, 4)],
    "Bus": [(4, 9), (12, 23), (10, 39)],
    "Truck": [(18, 18), (20, 29), (1, 2)],
}
_BUNDLE_SIZE = 4
_BUNDLE_ITEM_CHANCE = 0.9
_LOOSE_ITEMS = 3


def vehicles(rows: int, seed: int) -> Dataset:
    """Four equally likely kinds of vehicle, which a linear model can tell apart."""
    draws = _draws(JavaRandom(seed), rows, 4)
    kinds = (draws[:, 0] * len(_VEHICLES)).astype(np.int64)
    low, high = np.moveaxis(np.array(list(_VEHICLES.values()))[kinds], 2, 0)
    values = low + np.floor(draws[:, 1:] * (high - low + 1))
    columns = [(Attribute(name), values[:, i]) for i, name in enumerate(("wheels", "chassis", "pax"))]
    return Dataset.from_columns("vehicles", [*columns, (Attribute("vtype", "nominal", tuple(_VEHICLES)), kinds)])


def blobs(rows: int, seed: int, columns: int, clusters: int, spread: float) -> Dataset:
    """Round normal clouds about centres between 0 and 20, and the cloud of each row."""
    random = JavaRandom(seed)
    centres = 20 * _draws(random, clusters, columns)
    draws = _draws(random, rows, 1 + 2 * columns)
    blob = (draws[:, 0] * clusters).astype(np.int64)
    normal = np.sqrt(-2 * np.log1p(-draws[:, 1::2])) * np.cos(2 * np.pi * draws[:, 2::2])  # Box and Muller
    points = np.round(centres[blob] + spread * normal, 4)
    labels = Attribute("blob", "nominal", tuple(f"b{i + 1}" for i in range(clusters)))
    return Dataset.from_columns(
        "blobs", [*((Attribute(f"x{i + 1}"), x) for i, x in enumerate(points.T)), (labels, blob)]
    )


def baskets(count: int, seed: int, items: int) -> Dataset:
    """Receipts, one item a row. A basket is most of one bundle of items that sell together, and a few others."""
    random = JavaRandom(seed)
    bundles = (_draws(random, max(2, items // 10), _BUNDLE_SIZE) * items).astype(np.int64)
    draws = _draws(random, count, 1 + _BUNDLE_SIZE + _LOOSE_ITEMS)
    # Raising a bound to a uniform power makes low numbers popular, as in real sales.
    bundle = bundles[((len(bundles) + 1) ** draws[:, 0]).astype(np.int64) - 1]
    loose = ((items + 1) ** draws[:, -_LOOSE_ITEMS:]).astype(np.int64) - 1
    bought = np.sort(np.hstack([np.where(draws[:, 1:-_LOOSE_ITEMS] < _BUNDLE_ITEM_CHANCE, bundle, -1), loose]))
    orders, places = np.nonzero(np.diff(bought, prepend=-1))
    item = Attribute("item", "nominal", tuple(f"item{i + 1}" for i in range(items)))
    return Dataset.from_columns("baskets", [(Attribute("order"), orders + 1), (item, bought[orders, places])])


def _draws(random: JavaRandom, rows: int, width: int) -> Floats:
    require_memory(40 * rows * width, f"Generating {rows} rows", "Ask for fewer with --rows.")
    return random.doubles(rows * width).reshape(rows, width)
