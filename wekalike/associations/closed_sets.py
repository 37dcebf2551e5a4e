"""The closed or maximal itemsets, which a condensed lattice stands for."""

import numpy as np

from wekalike.associations.lattice_loops import ClosureTree
from wekalike.associations.miner import Lattice
from wekalike.associations.model import Itemsets
from wekalike.associations.rules import Demands, Ranking
from wekalike.associations.search import commonest_first, placed_members
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import starts_of


def closed_itemsets(
    lattice: Lattice, row_count: int, ranking: Ranking, demands: Demands, longest: int | None, *, maximal: bool
) -> list[Itemsets]:
    """For each size that has any, the sets by falling count. `lattice` must go one size beyond `longest`."""
    levels = lattice.levels
    level_starts = starts_of(np.array([1, *(len(level.counts) for level in levels)])).tolist()
    root = np.zeros(1, np.int32)
    last = np.concatenate([root, *(level.last for level in levels)])
    parents = np.concatenate(
        [root, *(a.subsets[:, -1] + start for a, start in zip(levels, level_starts, strict=False))]
    )
    counts = np.concatenate([[row_count], *(level.counts for level in levels)])
    tree = ClosureTree(last, parents, counts)
    nodes, sizes = tree.search(maximal, longest or len(lattice.item_ids), demands.highest_count)
    require_memory(8 * int(sizes.sum()), f"Listing {len(nodes)} itemsets", "Raise the minimum support, -M.")
    mentioned = [group[np.argsort(ranking.places)] for group in demands.mentioned]

    def of_size(size: int) -> Itemsets:
        chosen = nodes.compress(sizes == size)
        chosen = chosen.take(commonest_first(counts.take(chosen)))
        members = placed_members(lattice, ranking, len(chosen), size, lambda rows: tree.members(chosen[rows], size))
        kept = np.all([group[members].any(axis=1) for group in mentioned], axis=0) if mentioned else slice(None)
        return Itemsets(members[kept], counts.take(chosen[kept]))

    return [sets for sets in map(of_size, np.flatnonzero(np.bincount(sizes)).tolist()) if len(sets.counts)]
