"""The work on one part of the rows: indexing it, proposing pairs, and counting itemsets.

Items are numbered from the rarest. A common item has a bit for every row. The sets that start with a rare
item are counted in bits that cover only that item's rows, which keeps wide, sparse data cheap.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wekalike.associations import counting_loops
from wekalike.associations.slots import list_codes
from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Ints, SmallInts, starts_of
from wekalike.core.parallel.threads import parallel_map

Bits: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]

_BLOCK_ROWS = 2**16  # whole words, so that no two threads write to one
_BLOCK_HOLDERS = 2**17
_BLOCK_WORDS = 2**22


class Baskets(NamedTuple):
    """The items of each row, and the rows of each item."""

    starts: Ints
    items: SmallInts
    holder_starts: Ints
    holders: SmallInts
    common_bits: Bits

    @property
    def item_count(self) -> int:
        return len(self.holder_starts) - 1 + len(self.common_bits)

    def lists(self) -> tuple[Ints, SmallInts, Ints, SmallInts]:
        return self.starts, self.items, self.holder_starts, self.holders

    def root_blocks(self, first: int) -> list[tuple[int, int]]:
        """Runs of the rare items from `first` on."""
        runs = runs_costing(np.diff(self.holder_starts[first:]), _BLOCK_HOLDERS)
        return [(first + run.start, first + run.stop) for run in runs]


class PairBits(NamedTuple):
    """All that counting needs."""

    widths: Ints  # the words in each bit set of a root
    pair_starts: Ints
    partners: SmallInts
    bit_starts: Ints
    bits: Bits
    common_bits: Bits


def runs_costing(costs: Ints, budget: int) -> list[slice]:
    """Consecutive slices, each of which costs about `budget`."""
    totals = np.cumsum(costs)
    cuts = np.searchsorted(totals, np.arange(budget, totals[-1], budget)).tolist() if len(costs) else []
    return [slice(*run) for run in pairwise(sorted({0, *cuts, len(costs)}))]


def index_baskets(data: Dataset, firsts: Ints, codes: SmallInts, item_count: int, rare_count: int) -> Baskets:
    starts, items = list_codes(data, firsts, codes, counting_loops.SLACK)
    block_rows = _BLOCK_ROWS * (1 + item_count // 2**17)
    runs = list(pairwise([*range(0, len(data), block_rows), len(data)]))
    counts = np.zeros((len(runs) + 1, item_count), np.int64)
    entries = [items[starts[first] : starts[end]] for first, end in runs]
    parallel_map(lambda run: counting_loops.tally(entries[run], counts[run + 1]), range(len(runs)))
    before = np.cumsum(counts[:, :rare_count], axis=0)
    holder_starts = starts_of(before[-1])
    holders = np.empty(holder_starts[-1], np.int32)
    common_bits = np.zeros((item_count - rare_count, len(data) // 64 + 1), np.uint64)

    def invert(run: int) -> None:
        counting_loops.invert(starts, items, *runs[run], holder_starts[:-1] + before[run], holders, common_bits)

    parallel_map(invert, range(len(runs)))
    return Baskets(starts, items, holder_starts, holders, common_bits)


def propose_pairs(baskets: Baskets, first_root: int, most: int, needed: int) -> Ints:
    """The pairs with a rare root that `needed` rows hold, as root * items + partner. Stops past `most`."""
    sizes: list[int] = []

    def propose(roots: tuple[int, int]) -> Ints:
        out = np.empty(max(0, min((roots[1] - roots[0]) * baskets.item_count, most + 1 - sum(sizes))), np.int64)
        found = counting_loops.find_pairs(*baskets.lists(), *roots, baskets.item_count, needed, out) if len(out) else 0
        sizes.append(found)
        return out[:found].copy()

    return np.concatenate([np.empty(0, np.int64), *parallel_map(propose, baskets.root_blocks(first_root))])


def project_pairs(baskets: Baskets, first_root: int, pairs: SmallInts) -> PairBits:
    """Bits for the sorted pairs that have a rare root."""
    common_count, row_words = baskets.common_bits.shape
    rare_widths = (np.diff(baskets.holder_starts) + 63) // 64
    pair_counts = np.bincount(pairs[:, 0], minlength=baskets.item_count)
    bit_starts = starts_of(rare_widths * pair_counts[: len(rare_widths)])
    require_memory(8 * bit_starts[-1], f"Counting {len(pairs)} pairs of items", "Raise the minimum support, -M.")
    layout = starts_of(pair_counts), pairs[:, 1].copy(), bit_starts, np.empty(bit_starts[-1] + 1, np.uint64)
    parallel_map(
        lambda roots: counting_loops.project(*baskets.lists(), *roots, *layout), baskets.root_blocks(first_root)
    )
    return PairBits(np.append(rare_widths, np.full(common_count, row_words)), *layout, baskets.common_bits)


def count_sets(bits: PairBits, sets: SmallInts) -> Ints:
    """The rows that hold each set. Sets are sorted, and their root pairs with each other item in `bits`."""
    counts = np.empty(len(sets), np.int64)
    runs = runs_costing(bits.widths[sets[:, 0]], _BLOCK_WORDS)
    parallel_map(lambda run: counting_loops.count_sets(sets[run], *bits, counts[run]), runs)
    return counts
