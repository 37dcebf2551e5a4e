"""A search among subsets that makes the best single change until none helps."""

import numpy as np

from wekalike.core.data import Header
from wekalike.core.monitor import progress
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Bools
from wekalike.core.options.declarations import columns, flag, integer, real
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.selection.contract import NO_THRESHOLD, FittedEvaluator, Search, Selection, candidates, flipped, start_set

_RANKED_FORWARDS = [
    "Ranking is the order that attributes were added, starting ",
    "with no attributes. The merit scores in the left column",
    "are the goodness of the subset after the adding the",
    "corresponding attribute in the right column to the subset.",
]
_RANKED_BACKWARDS = [
    "The attribute that was removed last ranks first. Its score is",
    "the merit of the subset from which it was removed.",
]


class GreedyStepwise(Search):
    """Add the column that helps most, or remove the one that is missed least, until no change helps."""

    example = 'wekalike select CfsSubsetEval datasets/glass.arff -s "GreedyStepwise -B"'
    needs_subsets = True
    ignored = {**HOUSEKEEPING, "-D": 0}

    conservative: bool = flag("-C", "Going forwards, also add a column that leaves the merit as it is.")
    backwards: bool = flag("-B", "Start from all the columns, and remove them.")
    start: str | None = columns("-P", None, "The subset to start from.")
    ranks: bool = flag("-R", "Go on to the end, and rank the columns by the order of the changes.")
    threshold: float = real("-T", NO_THRESHOLD, "With -R, keep the columns whose merit is above this.")
    count: int = integer("-N", -1, "With -R, keep at most this many columns. -1 for all.", low=-1)

    def run(self, evaluator: FittedEvaluator, header: Header) -> Selection:
        allowed, start = candidates(header), start_set(header, self.start, self.backwards)
        members, moves, merits = self._search(evaluator, allowed, start)
        named = ",".join(str(column + 1) for column in np.flatnonzero(start).tolist())
        lines = [
            f"Greedy Stepwise ({'backwards' if self.backwards else 'forwards'}).",
            "Start set: " + (named if self.start else "all attributes" if self.backwards else "no attributes"),
        ]
        if not self.ranks:
            lines.append(f"Merit of best subset found: {field(abs(merits[-1]), 8, 3)}")
            chosen = np.flatnonzero(evaluator.completed(members))
            return Selection(chosen, evaluator.scores, None, lines, {"merit": merits[-1]})
        scores, ranking = np.zeros(len(allowed)), np.array(moves[::-1] if self.backwards else moves, np.int64)
        scores[moves] = merits[:-1] if self.backwards else merits[1:]
        lines += ["", *(_RANKED_BACKWARDS if self.backwards else _RANKED_FORWARDS)]
        if self.threshold != NO_THRESHOLD:
            lines.append(f"Threshold for discarding attributes: {field(self.threshold, 8, 4)}")
        count = self.count if self.count > 0 else np.count_nonzero(scores[ranking] > self.threshold)
        return Selection(ranking[:count], scores, ranking, lines, {})

    def _search(
        self, evaluator: FittedEvaluator, allowed: Bools, members: Bools
    ) -> tuple[Bools, list[int], list[float]]:
        """The last subset, the changed columns in order, and the merit at the start and after each change."""
        moves, merits = [], [evaluator.neighbour_merits(members, np.zeros_like(members))[0]]
        takes_ties = self.backwards or self.conservative
        with progress("Searching subsets", int(allowed.sum())) as step:
            while (movable := allowed & (members == self.backwards)).any():
                after = np.where(movable, evaluator.neighbour_merits(members, movable)[1], np.nan)
                best = float(np.nanmax(after))
                if not (self.ranks or best > merits[-1] or (takes_ties and best == merits[-1])):
                    break
                moves.append(int(np.flatnonzero(after == best)[-1 if takes_ties else 0]))
                merits.append(best)
                members = flipped(members, moves[-1])
                step.advance()
        return members, moves, merits
