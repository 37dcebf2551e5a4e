"""Classes to clusters: the one-to-one mapping that gets the most rows right."""

import heapq
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Ints


class ClassMatch(NamedTuple):
    target: Attribute
    counts: Ints  # rows by cluster and class
    classes: Ints  # the class of each cluster, or -1
    errors: int

    @staticmethod
    def of(target: Attribute, counts: Ints) -> "ClassMatch":
        classes = best_classes(counts)
        matched = np.flatnonzero(classes >= 0)
        return ClassMatch(target, counts, classes, int(counts.sum() - counts[matched, classes[matched]].sum()))


def best_classes(counts: Ints) -> Ints:
    """Of the best mappings, the first in the order of clusters, with no class before the first class.

    This is an assignment problem, solved by shortest augmenting paths. The tie rule is part of the cost: below the
    count of rows, each cluster has a digit of a long integer, which holds its class.
    """
    cluster_count, class_count = counts.shape
    bits = class_count.bit_length()
    held = [np.flatnonzero(row).tolist() for row in counts]

    def costs(cluster: int) -> dict[int, int]:
        """Places from `class_count` on stand for no class, one for each cluster."""
        row, digit = counts[cluster].tolist(), bits * (cluster_count - 1 - cluster)
        found = {c: ((c + 1) << digit) - (row[c] << bits * cluster_count) for c in held[cluster]}
        return found | {class_count + cluster: 0}

    prices = [0] * (class_count + cluster_count)
    owners: dict[int, int] = {}
    places = [-1] * cluster_count
    for newcomer in np.argsort(-counts.max(axis=1, initial=0), kind="stable").tolist():
        queue = [(cost - prices[place], place, newcomer) for place, cost in costs(newcomer).items()]
        heapq.heapify(queue)
        reached: dict[int, tuple[int, int]] = {}
        while True:
            length, place, source = heapq.heappop(queue)
            if place in reached:
                continue
            reached[place] = length, source
            if place not in owners:
                break
            choices = costs(owners[place])
            base = length - choices[place] + prices[place]
            for other, cost in choices.items():
                if other not in reached:
                    heapq.heappush(queue, (base + cost - prices[other], other, owners[place]))
        for other, (shorter, _) in reached.items():
            prices[other] += shorter - length
        while place >= 0:
            owners[place] = source = reached[place][1]
            places[source], place = place, places[source]
        stop_if_abandoned()
    return np.array([place if place < class_count else -1 for place in places], np.int64)
