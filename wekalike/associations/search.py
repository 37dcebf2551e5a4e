"""The stages of a search, and its results turned into `Findings`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wekalike.associations.items import Items
from wekalike.associations.miner import Lattice
from wekalike.associations.model import Findings, Itemsets, RuleMeasure
from wekalike.associations.rules import Ranking, Rules
from wekalike.core.numerics.arrays import Bools, Ints, SmallInts
from wekalike.core.parallel.threads import blocks, parallel_map

_BLOCK_SETS = 2**12


class Support(NamedTuple):
    share: float
    rows: int

    @staticmethod
    def at_least(share: float, row_count: int) -> Support:
        """The slack keeps 0.07 of 100 rows at 7, though the product in doubles is just above it."""
        return Support(share, max(1, math.ceil(share * row_count * (1 - 1e-12))))


class Cycle(NamedTuple):
    """What one level of support gave."""

    number: int
    support: Support
    lattice: Lattice
    rules: Rules
    passed: int


def chosen_itemsets(lattice: Lattice, ranking: Ranking, size: int, chosen: Bools, *, by_count: bool) -> Itemsets:
    """Some sets of one size, with their items as places in print order."""
    nodes, counts = np.flatnonzero(chosen), lattice.levels[size - 1].counts
    if by_count:
        nodes = nodes[commonest_first(counts[nodes])]
    members = placed_members(lattice, ranking, len(nodes), size, lambda rows: lattice.ranks(size, nodes[rows]))
    return Itemsets(members, counts[nodes])


def commonest_first(counts: Ints) -> Ints:
    """A stable order. numpy sorts narrow integers by radix."""
    most = counts.max()
    return np.argsort((most - counts).astype(np.min_scalar_type(most)), kind="stable")


def placed_members(
    lattice: Lattice, ranking: Ranking, count: int, size: int, ranks: Callable[[slice], SmallInts]
) -> SmallInts:
    """Each set's items as rising places in print order. `ranks` gives the lattice's numbers for some sets."""
    members, places = np.empty((count, size), np.int32), ranking.places[lattice.item_ids]

    def fill(rows: slice) -> None:
        places.take(ranks(rows), out=members[rows], mode="clip")
        members[rows].sort(axis=1)

    parallel_map(fill, blocks(count, _BLOCK_SETS))
    return members


def findings_of(
    items: Items,
    ranking: Ranking,
    support: Support,
    metric: tuple[RuleMeasure, float],
    rules: Rules | None,
    itemsets: list[Itemsets],
) -> Findings:
    """The findings keep only the items that they mention, so `itemsets` are renumbered in place."""
    has_rules = rules is not None and len(rules.counts) > 0
    sides = [rules.side(premise=side) if rules and has_rules else np.empty((0, 1), np.int32) for side in (True, False)]
    used = np.zeros(len(items.names) + 1, bool)
    matrices = (*sides, *(sets.members for sets in itemsets))
    pieces = [members[rows] for members in matrices for rows in blocks(len(members), _BLOCK_SETS)]
    for piece in pieces:
        used[np.minimum(piece, len(items.names), dtype=np.intp)] = True
    positions = np.append(np.cumsum(used[:-1]) - 1, -1).astype(np.int32)
    kept = np.argsort(ranking.places)[used[:-1]].tolist()
    parallel_map(lambda piece: positions.take(piece, out=piece, mode="clip"), pieces)
    return Findings(
        items.row_count,
        *support,
        *metric,
        tuple(items.names[item] for item in kept),
        tuple(items.header.attributes[column].name for column in items.columns[kept].tolist()),
        tuple(items.labels[item] for item in kept),
        np.bincount(items.columns)[items.columns[kept]] == 1,
        sides[0],
        sides[1],
        rules.counts if rules else np.empty((0, 3), np.int64),
        tuple(itemsets),
    )
