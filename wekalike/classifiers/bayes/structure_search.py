"""Searches for the arcs of a Bayesian network. A structure is the list of each node's parents, in order of arrival."""

from __future__ import annotations

import math
from collections.abc import Sequence
from graphlib import TopologicalSorter

import numpy as np

from wekalike.classifiers.bayes.network_loops import scores_with_each
from wekalike.core.data import Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, SparseRows
from wekalike.core.parallel.threads import blocks, parallel_map

Structure = list[list[int]]
_BLOCK_CELLS = 1_000_000
_MOST_CLASS_COMBINATIONS = 1024


def label_sizes(header: Header) -> Ints:
    return np.array([max(len(attribute.labels), 1) for attribute in header.attributes], np.int64)


def label_codes(data: Dataset) -> SmallInts:
    """The labels of a table that has only those, with a row for each column. A missing one counts as the first."""
    cells = data.cells
    require_memory(4 * len(data) * len(data.attributes), f"A network of {len(data.attributes)} columns")
    codes = np.zeros(cells.shape[::-1], np.int32)
    if isinstance(cells, SparseRows):
        codes[cells.columns, cells.entry_rows()] = np.fmax(cells.values, 0)
    else:
        for part in blocks(len(cells), 1024):  # turning a block at a time keeps it in the cache
            codes[:, part] = np.fmax(cells[part], 0).T
    return codes


def combination(codes: SmallInts, sizes: Ints, columns: Sequence[int]) -> SmallInts:
    """Each row's number among the combinations of those columns' labels, the first being the most significant."""
    numbers = np.zeros(codes.shape[1], np.int32)
    for column in columns:
        numbers *= int(sizes[column])
        numbers += codes[column]
    return numbers


class NodeScorer:
    """Scores count rows, and not their weights."""

    def __init__(self, codes: SmallInts, sizes: Ints, kind: str) -> None:
        self.codes, self.sizes, self._kind = codes, sizes, kind

    def with_each(self, node: int, parents: list[int], candidates: Sequence[int]) -> Floats:
        """The node's score with each of the candidates as its last parent."""
        cells, tried = combination(self.codes, self.sizes, [*parents, node]), np.array(candidates, np.int64)
        shape = math.prod(self.sizes[parents].tolist()), self.sizes[node]
        scores = parallel_map(
            lambda part: scores_with_each(cells, *shape, self.codes, self.sizes, tried[part], self._kind),
            blocks(len(tried), _BLOCK_CELLS // len(cells) + 1),
        )
        return np.concatenate([np.zeros(0), *scores])

    def score(self, node: int, parents: list[int]) -> float:
        """A further parent of one label changes nothing."""
        cells, shape = combination(self.codes, self.sizes, [*parents, node]), self.sizes[[*parents, node]].tolist()
        constant = np.zeros((1, len(cells)), np.int32), np.ones(1, np.int64), np.zeros(1, np.int64)
        return float(scores_with_each(cells, math.prod(shape[:-1]), shape[-1], *constant, self._kind)[0])

    def gains(self, node: int, parents: list[int]) -> Floats:
        """What each other node would add as one more parent; −∞ for the node and its parents."""
        others = np.delete(np.arange(len(self.sizes)), [node, *parents])
        gains = np.full(len(self.sizes), -np.inf)
        gains[others] = self.with_each(node, parents, others.tolist()) - self.score(node, parents)
        return gains


def k2(scorer: NodeScorer, structure: Structure, order: list[int], most: int) -> None:
    """Each node takes the best of those before it as a parent, for as long as that raises its score."""

    def extend(place: int) -> None:
        node, parents = order[place], structure[order[place]]
        present = scorer.score(node, parents) if len(parents) < most else math.inf
        while len(parents) < most and (candidates := [each for each in order[:place] if each not in parents]):
            scores = scorer.with_each(node, parents, candidates)
            if not scores.max() > present:
                break
            parents.append(candidates[scores.argmax()])
            present = scores.max()
        step.advance()

    with progress("Choosing parents", len(order) - 1) as step:
        parallel_map(extend, range(1, len(order)))


def augmenting_tree(scorer: NodeScorer, structure: Structure, inputs: list[int]) -> None:
    """Friedman, Geiger and Goldszmidt's TAN: a spanning tree of greatest gain over the inputs, by Prim's method."""

    def gains_of(node: int) -> Floats:
        step.advance()
        return scorer.gains(node, structure[node])[inputs]

    if len(inputs) < 2:
        return
    with progress("Scoring pairs of columns", len(inputs)) as step:
        gains = np.stack(parallel_map(gains_of, inputs))
    gains = np.minimum(gains, np.where(-np.inf < gains.T, np.inf, -np.inf))  # an arc may end up pointing either way
    in_tree, has_parent = np.zeros((2, len(inputs)), bool)
    reachable = gains.copy()
    while reachable.max() > -np.inf:
        first, second = divmod(int(reachable.argmax()), len(inputs))
        parent, child = (second, first) if has_parent[second] else (first, second)
        structure[inputs[child]].append(inputs[parent])
        if not in_tree.any():
            reachable[:] = -np.inf
        has_parent[child] = in_tree[first] = in_tree[second] = True
        for node in (first, second):
            reachable[node], reachable[:, node] = np.where(in_tree, -np.inf, [gains[node], gains[:, node]])


def hill_climb(scorer: NodeScorer, structure: Structure, most: int, reverses: bool) -> None:
    """Add, remove or reverse the arc that gains most, for as long as one gains."""
    count = len(structure)
    additions = np.empty((count, count))  # by child and then by parent
    removals: list[list[float]] = [[] for _ in structure]

    def rescore(node: int) -> None:
        parents, present = structure[node], scorer.score(node, structure[node])
        additions[node] = scorer.gains(node, parents) if len(parents) < most else -np.inf
        removals[node] = [scorer.score(node, [p for p in parents if p != gone]) - present for gone in parents]
        step.advance(step.done < step.total - 1)

    visited = set()  # rounding could lead round a circle of moves that each seem to gain
    with progress("Searching for arcs", count * (1 + min(most, 3))) as step:
        parallel_map(rescore, range(count))
        while (state := hash(tuple(map(tuple, structure)))) not in visited:
            visited.add(state)
            is_ancestor = ancestors(structure)
            allowed = np.where(is_ancestor.T, -np.inf, additions)
            arcs = [(child, parent) for child in range(count) for parent in structure[child]]
            losses = [gain for gains in removals for gain in gains]
            turns = [
                -np.inf if is_ancestor[structure[child], parent].any() else loss + additions[parent, child]
                for (child, parent), loss in zip(arcs, losses, strict=True)
                if reverses
            ]
            gains = np.array([allowed.max(), *losses, *turns])
            if not gains[move := int(gains.argmax())] > 0:
                break
            child, parent = arcs[(move - 1) % len(arcs)] if move else divmod(int(allowed.argmax()), count)
            (structure[child].remove if move else structure[child].append)(parent)
            rescore(child)
            if move > len(arcs):
                structure[parent].append(child)
                rescore(parent)


def ancestors(structure: Structure) -> Bools:
    """For each node, the nodes from which arcs lead to it."""
    found = np.zeros((len(structure), len(structure)), bool)
    for node in TopologicalSorter(dict(enumerate(structure))).static_order():
        for parent in structure[node]:
            found[node] |= found[parent]
            found[node, parent] = True
    return found


def complete_markov_blanket(structure: Structure, target: int, sizes: Ints) -> None:
    """Join each input that could not change a prediction to the class."""
    is_ancestor = ancestors(structure)[target]
    blanket = {target, *structure[target]}
    for node, parents in enumerate(structure):
        if target in parents:
            blanket |= {node, *parents}
    for node, parents in enumerate(structure):
        if node in blanket:
            continue
        if not is_ancestor[node]:
            parents.append(target)
            blanket |= set(parents)
        elif math.prod(sizes[structure[target]].tolist()) < _MOST_CLASS_COMBINATIONS:
            structure[target].append(node)
