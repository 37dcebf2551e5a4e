"""A search among subsets that changes one column at a time, and backtracks when it stalls."""

import numpy as np

from wekalike.core.data import Header
from wekalike.core.monitor import progress
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, columns, integer
from wekalike.selection.contract import FittedEvaluator, Search, Selection, candidates, flipped, start_set

_WORTH_A_COLUMN = 1e-5


class BestFirst(Search):
    """Grow or shrink the best subset found so far by one column at a time."""

    example = 'wekalike select CfsSubsetEval datasets/glass.arff -s "BestFirst -D both"'
    needs_subsets = True

    start: str | None = columns(
        "-P",
        None,
        "The subset to start from. Unless given, a forward search starts empty and a backward one with every column.",
    )
    direction: str = choice(
        "-D", "forward", "Add columns, remove them, or try both.", {"backward": "0", "forward": "1", "both": "2"}
    )
    patience: int = integer(
        "-N", 5, "Stop after expanding this many subsets in a row without finding a better one.", low=1
    )
    cache_size: int | None = integer(
        "-S",
        None,
        "The size of Weka's cache of subsets, as a multiple of the number of columns. "
        "It changes only the reported count of subsets. 1 unless given.",
        low=0,
    )

    def remembered_subsets(self, column_count: int) -> int:
        return column_count * (1 if self.cache_size is None else self.cache_size)

    def run(self, evaluator: FittedEvaluator, header: Header) -> Selection:
        allowed, start = candidates(header), start_set(header, self.start, self.direction == "backward")
        counter = _SubsetCounter(start, self.remembered_subsets(len(allowed)))
        best, merit = self._search(evaluator, allowed, start, counter)
        numbers = ",".join(str(column + 1) for column in np.flatnonzero(start).tolist())
        lines = [
            "Best first.",
            "Start set: " + (numbers + "," * (not self.start) if numbers else "no attributes"),
            "Search direction: " + self.direction.replace("both", "bi-directional"),
            f"Stale search after {self.patience} node expansions",
            f"Total number of subsets evaluated: {counter.count}",
            f"Merit of best subset found: {field(abs(merit), 8, 3)}",
        ]
        facts = {"merit": merit, "subsets_evaluated": counter.count}
        return Selection(np.flatnonzero(evaluator.completed(best)), evaluator.scores, None, lines, facts)

    def _search(
        self, evaluator: FittedEvaluator, allowed: Bools, start: Bools, counter: "_SubsetCounter"
    ) -> tuple[Bools, float]:
        best, (best_merit, _) = start, evaluator.neighbour_merits(start, np.zeros_like(start))
        queue, stale = [(best_merit, start)], 0
        moves = {"forward": [True], "backward": [False], "both": [True, False]}[self.direction]
        with progress("Searching subsets", len(allowed)) as step:
            while queue and stale < self.patience:
                _, members = queue.pop(0)
                _, merits = evaluator.neighbour_merits(members, allowed & np.isin(~members, moves))
                stale += 1
                for adds in moves:
                    tried = np.flatnonzero(allowed & (members != adds))
                    counter.visit(members, tried)
                    smaller = not adds and members.sum() - 1 < best.sum()
                    if (winner := _winner(merits, tried, best_merit, adds, smaller)) is not None:
                        best, best_merit, stale = flipped(members, winner), float(merits[winner]), 0
                    leaders = tried[np.argsort(-merits[tried], kind="stable")[: self.patience]].tolist()
                    queue += [(merits[column], flipped(members, column)) for column in leaders]
                    queue = sorted(queue, key=lambda entry: -entry[0])[: self.patience]
                step.advance()
        return best, best_merit


def _winner(merits: Floats, tried: Ints, best: float, adds: bool, wins_ties: bool) -> int | None:
    """The last column, taken in file order, whose change gave a new best subset."""
    winner = None
    for column in tried[merits[tried] >= best].tolist():
        if merits[column] - best > _WORTH_A_COLUMN * adds or (wins_ties and merits[column] == best):
            winner, best, wins_ties = column, merits[column], False
    return winner


class _SubsetCounter:
    """Weka's count of subsets: the misses in a cache that is emptied whenever it has grown past a limit.

    A subset is known by the exclusive-or of a random 53-bit key for each of its columns.
    """

    def __init__(self, start: Bools, limit: int) -> None:
        self.count = int(start.any())
        self._keys = (JavaRandom(1).doubles(len(start)) * 2**53).astype(np.int64)
        self._cached = np.array([np.bitwise_xor.reduce(self._keys[start])])
        self._inserted, self._limit = 0, limit

    def visit(self, members: Bools, changed: Ints) -> None:
        subsets = np.bitwise_xor.reduce(self._keys[members]) ^ self._keys[changed]
        misses = np.flatnonzero(~np.isin(subsets, self._cached))
        room = self._limit + 1 - self._inserted
        if len(misses) <= room:
            self._cached = np.append(self._cached, subsets[misses])
            self._inserted += len(misses)
            self.count += len(misses)
            return
        after_emptying = len(subsets) - int(misses[room])
        self._inserted = (after_emptying - 1) % (self._limit + 1) + 1
        self._cached = subsets[-self._inserted :]
        self.count += room + after_emptying
