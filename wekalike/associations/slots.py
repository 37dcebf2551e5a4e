"""A table seen as slots: one for each value that each column can hold. Items are chosen among them."""

from __future__ import annotations

import numpy as np

from wekalike.associations.item_loops import ItemCells
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map

_BLOCK_CELLS = 2**19


def slot_labels(attribute: Attribute) -> tuple[str, ...]:
    """Of numbers, only 0 and 1 can be items. Text gives none."""
    return attribute.labels if attribute.kind == "nominal" else ("0", "1") if attribute.kind == "numeric" else ()


def first_slots(header: Header) -> Ints:
    """Where each column's slots begin. After its labels comes one more slot, for everything else."""
    return starts_of(np.array([len(slot_labels(attribute)) + 1 for attribute in header.attributes], np.int64))


def count_slots(data: Dataset, firsts: Ints) -> Ints:
    """The rows in each slot."""
    cells = _cells(data, firsts)
    counts = np.zeros(firsts[-1], np.int64)
    for found in parallel_map(lambda rows: cells.count_slots(rows.start, rows.stop), _row_blocks(data, firsts)):
        counts += found
    if len(counts):  # a cell that a sparse row leaves out holds the first label
        counts[firsts[:-1]] += len(data) - np.add.reduceat(counts, firsts[:-1])
    return counts


def list_codes(data: Dataset, firsts: Ints, codes: SmallInts, slack: int = 0) -> tuple[Ints, SmallInts]:
    """Where each row starts, and the codes of its slots. A slot whose code is negative is left out."""
    cells = _cells(data, firsts)
    implied = np.flatnonzero((codes[firsts[:-1]] >= 0) & data.is_sparse)
    advice = "Sparse rows hold every first label that they leave out. Drop those items with -Z, or raise -M."
    require_memory(8 * len(data) * len(implied), "Listing the items of each row", advice)
    found = parallel_map(
        lambda rows: cells.list_codes(rows.start, rows.stop, codes, implied), _row_blocks(data, firsts)
    )
    lengths, listed = zip(*found, strict=True)
    return starts_of(np.concatenate(lengths)), np.concatenate([*listed, np.zeros(slack, np.int32)])


def non_binary_columns(data: Dataset, columns: list[int]) -> list[int]:
    """Those of the numeric columns that hold anything but 0, 1 and missing values."""
    if not columns:
        return []
    values = data.stored_values()
    other = (values != 0) & (values != 1) & ~np.isnan(values)
    if isinstance(data.cells, SparseRows):
        found = np.bincount(data.cells.columns[other], minlength=data.cells.width) > 0
    else:
        found = other.reshape(data.cells.shape).any(axis=0)
    return [column for column in columns if found[column]]


def _cells(data: Dataset, firsts: Ints) -> ItemCells:
    if isinstance(data.cells, SparseRows):
        return ItemCells(data.cells.starts, data.cells.columns, data.cells.values, firsts)
    return ItemCells(np.arange(len(data) + 1) * len(data.attributes), None, data.stored_values(), firsts)


def _row_blocks(data: Dataset, firsts: Ints) -> list[slice]:
    """At least one block. Each makes tables as long as the slots, so it must hold more cells than that."""
    cells_per_row = data.stored_values().size // max(1, len(data)) + 1
    return blocks(len(data), max(_BLOCK_CELLS, 16 * int(firsts[-1])) // cells_per_row + 1) or [slice(0, 0)]
