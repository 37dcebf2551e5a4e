"""Folds and splits that keep each group of rows whole, so that no model is tested on a group that it has met."""

import numpy as np

from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom


def group_count(groups: Ints) -> int:
    return int(np.count_nonzero(np.bincount(groups)))


def deal_groups(groups: Ints, classes: Floats | None, count: int, random: JavaRandom) -> Ints:
    """The fold of each row. With at least `count` groups, no fold is empty.

    Groups are lined up by their rarest class and then by size. Each run of `count` neighbours goes to different
    folds, so the folds come out alike in both.
    """
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    strata = np.zeros(len(sizes), np.int64)
    if classes is not None:
        codes = np.nan_to_num(classes + 1).astype(np.int64)
        rarity = np.argsort(np.argsort(np.bincount(codes), kind="stable"))
        strata += len(rarity)
        np.minimum.at(strata, members, rarity[codes])
    line = np.lexsort((random.permutation(len(sizes)), -sizes, strata))
    hands = random.doubles(-(-len(sizes) // count) * count).reshape(-1, count).argsort(axis=1)
    folds = np.empty(len(sizes), np.int64)
    folds[line] = hands.ravel()[: len(sizes)]
    return folds[members]


def leading_groups(groups: Ints, share: float, random: JavaRandom | None) -> Bools:
    """The rows of the first groups, as near to `share` of the rows as leaves a group on either side.

    The groups are shuffled. Without a generator they come in the order of their first rows.
    """
    _, firsts, members, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    order = random.permutation(len(sizes)) if random else np.argsort(firsts)
    cut = 1 + np.abs(np.cumsum(sizes[order])[:-1] - share * len(groups)).argmin()
    return np.isin(members, order[:cut])
