"""The one itemset miner. It goes size by size, and asks each part of the rows for nothing but counts."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekalike.associations.counting import (
    Baskets,
    count_sets,
    index_baskets,
    project_pairs,
    propose_pairs,
    runs_costing,
)
from wekalike.associations.items import Items
from wekalike.associations.lattice_loops import join, list_members
from wekalike.core.errors import WekalikeError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Ints, SmallInts, starts_of
from wekalike.core.parallel.parts import Parts
from wekalike.core.parallel.threads import parallel_map

_COMMON_SHARE = 1 / 8
_BLOCK_CANDIDATES = 2**16


class TooManyItemsets(WekalikeError):
    pass


class Level(NamedTuple):
    """The frequent itemsets of one size, sorted by their items."""

    last: SmallInts  # each set's last item
    subsets: SmallInts  # column p: the set without its item p, as a position in the level before
    counts: Ints
    redundant: Bools  # a subset is in the very same rows

    def take(self, kept: Bools) -> Level:
        return self if kept.all() else Level._make(np.compress(kept, array, axis=0) for array in self)


class Lattice(NamedTuple):
    """Frequent itemsets. Levels number the items from the rarest; `item_ids` turns those into `Items`'."""

    levels: list[Level]
    item_ids: SmallInts

    def ranks(self, size: int, nodes: Ints | SmallInts, width: int | None = None) -> SmallInts:
        """The items of some sets of one size, in the first columns of a matrix."""
        found, cursors = np.zeros((len(nodes), width or size), np.int32), nodes.astype(np.int64)
        for level in reversed(self.levels[:size]):
            list_members(level.subsets, level.last, cursors, found)
        return found

    def holding(self, wanted: Bools) -> list[Bools]:
        """For each level, which sets hold one of the wanted items."""
        found, by_rank = [np.zeros(1, bool)], wanted[self.item_ids]
        for level in self.levels:
            found.append(found[-1][level.subsets[:, -1]] | by_rank[level.last])
        return found[1:]


class Miner:
    """Mines the same rows at any count from `lowest_count` up, and indexes them only once.

    A `condensed` lattice never builds on a set whose last item is in every row of its prefix. It is often far smaller,
    and still shows the closed sets.
    """

    def __init__(self, items: Items, lowest_count: int, most_itemsets: int, *, condensed: bool = False) -> None:
        self._items, self._most, self._condensed = items, most_itemsets, condensed
        counts = items.counts()
        order = np.argsort(counts, kind="stable")
        self._item_ids = order[counts[order] >= lowest_count].astype(np.int32)
        self._counts = counts[self._item_ids]
        self._rare_count = int(np.searchsorted(self._counts, _COMMON_SHARE * items.row_count))

    @cached_property
    def _baskets(self) -> Parts[Baskets]:
        survey, ranks = self._items.survey, np.full(len(self._items.names), -1)
        ranks[self._item_ids] = np.arange(len(self._item_ids))
        codes = self._items.slot_codes(ranks)
        return survey.rows.parts.derive(index_baskets, survey.firsts, codes, len(self._item_ids), self._rare_count)

    def mine(self, needed: int, longest: int | None = None) -> Lattice:
        """The sets of at most `longest` items that `needed` rows hold."""
        first = int(np.searchsorted(self._counts, needed))
        counts = self._counts[first:]
        longest = min(longest or len(counts), len(counts))
        # The empty set implies the items that are in every row.
        end = int(np.searchsorted(self._counts, self._items.row_count)) if self._condensed else len(self._counts)
        self._refuse_if_hopeless(self._counts[first:end], needed, longest)
        singles = np.arange(first, len(self._counts), dtype=np.int32)
        level = Level(singles, np.zeros((len(counts), 1), np.int32), counts, counts == self._items.row_count)
        lattice = Lattice([level] if len(counts) else [], self._item_ids)
        if longest < 2:
            return lattice
        pairs = self._candidate_pairs(first, needed)
        pairs = pairs if end == len(self._counts) else pairs[pairs[:, 1] < end]
        bits = self._baskets.derive(project_pairs, first, pairs)

        def count(sets: SmallInts) -> Ints:
            return np.sum(bits.map(count_sets, sets), axis=0) if len(sets) else np.empty(0, np.int64)

        found = count(pairs)
        level = Level(pairs[:, 1].copy(), pairs[:, ::-1] - first, found, found == self._counts[pairs[:, 0]])
        level = level.take(found >= needed)
        while len(level.counts):
            lattice.levels.append(level)
            self._require_room(sum(len(each.counts) for each in lattice.levels), needed)
            if len(lattice.levels) == longest:
                break
            level = self._next_level(lattice, needed, count)
        return lattice

    def _candidate_pairs(self, first: int, needed: int) -> SmallInts:
        """Every pair of common items, and the other pairs that are frequent within some part.

        A pair that falls short of its share of `needed` in every part cannot reach it in all.
        """
        width, first_common = len(self._counts), max(first, self._rare_count)
        self._require_room(math.comb(width - first_common, 2) // 4, needed)
        roots, partners = np.triu_indices(width - first_common, 1)
        proposals = [(roots + first_common) * width + partners + first_common]
        if first < self._rare_count:
            shares = [max(1, -(-needed * size // self._items.row_count)) for size in self._items.survey.rows.sizes]
            proposals += self._baskets.map(propose_pairs, first, self._most, each=shares)
            self._require_room(max(map(len, proposals[1:])), needed)
        keys = np.sort(np.concatenate(proposals))
        return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], width)).astype(np.int32)

    def _next_level(self, lattice: Lattice, needed: int, count: Callable[[SmallInts], Ints]) -> Level:
        level, size = lattice.levels[-1], len(lattice.levels)
        prefixes = level.subsets[:, -1]
        family_starts = starts_of(np.bincount(prefixes, minlength=len(lattice.levels[-2].counts)))
        later_siblings = family_starts[1:][prefixes] - np.arange(1, len(prefixes) + 1)
        barren = np.zeros(len(prefixes), bool)
        if self._condensed:
            barren = level.counts == lattice.levels[-2].counts[prefixes]
            later_siblings[barren] = 0
        totals = [len(each.counts) for each in lattice.levels]

        def extend(run: slice) -> Level:
            known = level.last, level.subsets, level.counts, level.redundant.view(np.uint8), barren.view(np.uint8)
            subsets, bounds, inherits = join(*known, family_starts, run.start, run.stop, later_siblings[run].sum())
            last = level.last[subsets[:, -2]]
            # Where an item adds nothing to a subset, it adds nothing here: the count is the least subset's.
            unknown = np.flatnonzero(~inherits)
            sets = lattice.ranks(size, subsets[unknown, -1], size + 1)
            sets[:, -1] = last[unknown]
            counts = bounds.copy()
            counts[unknown] = count(sets)
            found = Level(last, subsets, counts, counts == bounds).take(counts >= needed)
            totals.append(len(found.counts))
            self._require_room(sum(totals), needed)
            step.advance(run.stop - run.start)
            return found

        with progress(f"Counting sets of {size + 1} items", len(prefixes)) as step:
            pieces = parallel_map(extend, runs_costing(later_siblings, _BLOCK_CANDIDATES))
        return Level._make(map(np.concatenate, zip(*pieces, strict=True)))

    def _refuse_if_hopeless(self, counts: Ints, needed: int, longest: int) -> None:
        """Items that few rows lack, taken together, are frequent in every combination."""
        rows = self._items.row_count
        certain = int(np.searchsorted(np.cumsum(rows - counts[::-1]), rows - needed, side="right"))
        self._require_room(sum(math.comb(certain, size) for size in range(1, min(longest, 32) + 1)), needed)

    def _require_room(self, itemsets: int, needed: int) -> None:
        if itemsets > self._most:
            rows = self._items.row_count
            raise TooManyItemsets(
                f"The search passed the limit of {self._most} itemsets at support {needed / rows:.3g} "
                f"({needed} of {rows} rows). Raise the minimum support (-M), shorten the sets with --max-items, "
                "or raise --max-itemsets if memory allows."
            )
