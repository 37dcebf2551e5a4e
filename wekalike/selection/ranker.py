"""Columns in order of their scores."""

import numpy as np

from wekalike.core.data import Header
from wekalike.core.numbers import field
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import columns, integer, real
from wekalike.selection.contract import NO_THRESHOLD, FittedEvaluator, Search, Selection, candidates


class Ranker(Search):
    """Rank the columns by their own scores, and keep the best."""

    example = 'wekalike select InfoGainAttributeEval datasets/vote.arff -s "Ranker -N 5"'

    skip: str | None = columns("-P", None, "Columns to leave out of the ranking.")
    threshold: float = real("-T", NO_THRESHOLD, "Keep only columns that score above this.")
    count: int = integer("-N", -1, "Keep at most this many columns. -1 for all.", low=-1)

    def run(self, evaluator: FittedEvaluator, header: Header) -> Selection:
        ranked, skipped = candidates(header), header.find_columns(self.skip or "")
        ranked[skipped] = False
        positions = np.flatnonzero(ranked)
        ranking = positions[weka_order(evaluator.scores[positions])[::-1]]
        kept = ranking[evaluator.scores[ranking] > self.threshold][: self.count if self.count > 0 else None]
        lines = ["Attribute ranking."]
        if skipped:
            lines.append("Ignored attributes: " + ",".join(str(column + 1) for column in sorted(skipped)))
        if self.threshold != NO_THRESHOLD:
            lines.append(f"Threshold for discarding attributes: {field(self.threshold, 8, 4)}")
        return Selection(kept, evaluator.scores, ranking, lines, {})
