"""The one rule builder: the best rules of a lattice, in a scheme's order, in bounded memory."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wekalike.associations.miner import Lattice
from wekalike.associations.rule_loops import Splitter, measure
from wekalike.core.errors import WekalikeError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Ints, SmallInts, starts_of

NO_ITEM = np.iinfo(np.int32).max  # pads a row of items, and sorts last
_FIRST_BATCH, _LARGEST_BATCH = 2**10, 2**18


class Rules(NamedTuple):
    members: SmallInts  # each rule's items as places in print order, rising, then NO_ITEM
    in_premise: Bools
    counts: Ints  # the rows that hold the premise, the consequent, and both

    def take(self, rows: Ints) -> Rules:
        return Rules._make(array.take(rows, axis=0) for array in self)

    @property
    def sizes(self) -> Ints:
        return (self.members != NO_ITEM).sum(axis=1)

    @property
    def premise_totals(self) -> Ints:
        """The sum over the premise when a rule's items are worth 1, 2, 4 and so on."""
        return self.in_premise @ (1 << np.arange(self.members.shape[1]))

    def side(self, *, premise: bool) -> SmallInts:
        """The premises or the consequents, padded like `members`."""
        chosen = np.sort(np.where(self.in_premise == premise, self.members, NO_ITEM), axis=1)
        return np.ascontiguousarray(chosen[:, : (chosen != NO_ITEM).any(axis=0).sum()])


class Ranking(NamedTuple):
    """A scheme's order for items, and for rules of equal score."""

    places: SmallInts  # of each item
    by_count: bool  # more rows come first; after that, always, shorter rules
    ties: Callable[[Rules], list[np.ndarray[Any, Any]]]  # the remaining sort keys, the weightiest first


class Demands(NamedTuple):
    """What makes a rule. Each side, and the whole, must hold one of the items marked for it."""

    metric: str
    least: float
    highest_count: int
    for_premise: Bools
    for_consequent: Bools
    mentioned: list[Bools]
    longest_consequent: int
    prunes: bool
    significance: float = -1

    def eligible(self, lattice: Lattice) -> list[Bools]:
        """For each level, the itemsets that may be shown."""
        found = [level.counts <= self.highest_count for level in lattice.levels]
        for group in self.mentioned:
            found = [kept & holds for kept, holds in zip(found, lattice.holding(group), strict=True)]
        return found


class RuleBuilder:
    """Keeps the best `wanted` rules. With `counts_all`, `passed` is the number of all that meet the demands."""

    def __init__(
        self, demands: Demands, ranking: Ranking, row_count: int, wanted: int | None, counts_all: bool, most: int
    ) -> None:
        self.demands, self.ranking, self.row_count = demands, ranking, row_count
        self.wanted, self.counts_all, self.most = wanted or math.inf, counts_all, most

    def build(self, lattice: Lattice) -> tuple[Rules, int]:
        """The rules in order, and how many passed. Without `counts_all`, counting may stop at `wanted`."""
        width = len(lattice.levels)
        pool = [Rules(np.empty((0, width), np.int32), np.empty((0, width), bool), np.empty((0, 3), np.int64))]
        if width < 2:
            return pool[0], 0
        splitter, eligible = self._splitter(lattice), self.demands.eligible(lattice)
        worst: Rules | None = None
        batch = _FIRST_BATCH
        with progress("Making rules", sum(map(np.count_nonzero, eligible[1:]))) as step:
            for size in range(2, width + 1):
                nodes = np.flatnonzero(eligible[size - 1])
                while len(nodes := self._in_reach(lattice.levels[size - 1].counts, nodes, worst)):
                    done, found = splitter.run(size, nodes, self._bars(worst, size), batch)
                    nodes, batch = nodes[done:], min(2 * batch, _LARGEST_BATCH)
                    pool.append(self._spelled_out(lattice, size, found))
                    held = sum(len(rules.counts) for rules in pool)
                    self._require_room(held)
                    if held >= 2 * self.wanted:
                        pool = [self._best(pool)]
                        worst = pool[0].take(np.array([-1]))
                    step.advance(done)
        return self._best(pool), splitter.passed

    def _splitter(self, lattice: Lattice) -> Splitter:
        demands, levels = self.demands, lattice.levels
        roles = (demands.for_premise + 2 * demands.for_consequent).astype(np.uint8)[lattice.item_ids]
        arrays = (
            np.concatenate([level.counts for level in levels]),
            np.concatenate([roles[level.last] for level in levels]),
            np.concatenate([level.subsets.reshape(-1) for level in levels]),
            starts_of(np.array([0, *(len(level.counts) for level in levels)])),
            starts_of(np.array([0, *(level.subsets.size for level in levels)])),
        )
        limits = demands.significance, demands.longest_consequent, demands.prunes
        return Splitter(arrays, self.row_count, demands.metric, *limits)

    def _bars(self, worst: Rules | None, size: int) -> tuple[float, float, int]:
        """The least score to count, the least to keep, and the rows needed to keep a rule at just that score."""
        if worst is None:
            return self.demands.least, -math.inf, 0
        cut = measure(self.demands.metric, worst.counts, self.row_count)[0]
        is_longer = size > worst.sizes[0]
        rows = worst.counts[0, 2] + is_longer if self.ranking.by_count else is_longer * (self.row_count + 1)
        return self.demands.least if self.counts_all else cut, cut, int(rows)

    def _in_reach(self, counts: Ints, nodes: Ints, worst: Rules | None) -> Ints:
        """Once every rule kept has confidence 1, only a set in as many rows can still give a better one."""
        if worst is None or self.counts_all or self.demands.metric != "confidence" or not self.ranking.by_count:
            return nodes
        premise_rows, _, rows = worst.counts[0]
        return nodes[counts[nodes] >= rows] if premise_rows == rows else nodes

    def _spelled_out(self, lattice: Lattice, size: int, found: Ints) -> Rules:
        places = self.ranking.places[lattice.item_ids][lattice.ranks(size, found[:, 3])]
        flagged = np.sort(2 * places + (found[:, 4:] >> np.arange(size) & 1).astype(np.int32), axis=1)
        shape = len(found), len(lattice.levels)
        rules = Rules(np.full(shape, NO_ITEM, np.int32), np.zeros(shape, bool), found[:, :3].copy())
        rules.members[:, :size], rules.in_premise[:, :size] = flagged >> 1, flagged & 1
        return rules

    def _best(self, pool: list[Rules]) -> Rules:
        rules = Rules._make(map(np.concatenate, zip(*pool, strict=True)))
        scores = measure(self.demands.metric, rules.counts, self.row_count)
        if len(scores) > self.wanted:  # sorting by every key is dear, so first drop the plain losers
            kept = np.flatnonzero(scores >= np.partition(scores, -int(self.wanted))[-int(self.wanted)])
            rules, scores = rules.take(kept), scores[kept]
        by_count = [-rules.counts[:, 2]] if self.ranking.by_count else []
        keys = [-scores, *by_count, rules.sizes, *self.ranking.ties(rules)]
        return rules.take(np.lexsort(keys[::-1])[: int(min(self.wanted, len(scores)))])

    def _require_room(self, held: int) -> None:
        if min(held, self.wanted) > self.most:
            raise WekalikeError(
                f"The search passed the limit of {self.most} rules. Raise the minimum support (-M) or metric (-C), "
                "keep fewer with --prune, --max-items or --max-consequent, or raise --max-rules if memory allows."
            )
