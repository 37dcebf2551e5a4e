"""Items that people typed in several ways, such as `Tea` and `tea`, made one."""

import unicodedata
from collections import defaultdict
from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import SparseRows
from wekalike.formats.baskets import BasketRun, basket_table, is_basket_column


def merge_spellings(baskets: Dataset) -> Dataset:
    """Names that differ only in letter case, Unicode form, spacing or a final dot take the commonest spelling."""
    cells, names = baskets.cells, baskets.header.names
    alike: dict[str, list[int]] = defaultdict(list)
    for column, name in enumerate(names):
        alike[" ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")].append(column)
    if (
        len(alike) == len(names)
        or not isinstance(cells, SparseRows)
        or not all(map(is_basket_column, baskets.attributes))
    ):
        return baskets
    counts = np.bincount(cells.columns, minlength=len(names)).tolist()
    groups = [columns for columns in alike.values() if len(columns) > 1]
    shown = (" = ".join(names[column] for column in columns) for columns in groups)
    notice(
        f"These spellings are treated as one item: {listing(shown, 5)}. To keep such names apart, add --exact-items."
    )
    for columns in groups:
        commonest = names[max(columns, key=counts.__getitem__)]
        for column in columns:
            names[column] = commonest
    merged = basket_table(baskets.header.relation, [BasketRun(np.diff(cells.starts), cells.columns, names)])
    return replace(merged, weights=baskets.weights)
