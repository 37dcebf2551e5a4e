"""Freund and Schapire's voted perceptron."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from wekalike.classifiers.linear.model import two_class_shares
from wekalike.classifiers.linear.online_loops import add_votes
from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace
from wekalike.classifiers.svm.preparation import checked_width, input_names, inputs_of, prepare
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, as_dense
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, real
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.filters.chain import Chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_TRAINING_BLOCK = 128
_TILE = 256


class VotedPerceptron(Classifier):
    """Separate two classes by a vote of all the perceptrons that arose during training.

    Each gets one vote for every row that it got right before it was changed. The columns are not scaled.
    """

    example = "wekalike classify VotedPerceptron datasets/vote.arff -I 3 -E 2"

    passes: int = integer("-I", 1, "Passes over the rows.", low=0, high=10**6)
    exponent: float = real("-E", 1.0, "The power of the polynomial kernel.", low=0, high=1000)
    seed: int = integer("-S", 1, "The seed that shuffles the rows.")
    most_mistakes: int = integer("-M", 10000, "Stop after this many mistakes.", low=1)

    def reseeded(self, draw: Callable[[], int], *, keep_chosen: bool = False) -> Self:
        """As in Weka, an outer scheme leaves this seed alone."""
        return self

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False, many_classes=False, weights=False)

    def advice_when_weak(self) -> str:
        return "Try --filter Standardize, or more passes with -I."

    def train(self, data: Dataset) -> PerceptronRun:
        prepared, order = (
            prepare(data, [ReplaceMissingValues(), NominalToBinary()]),
            JavaRandom(self.seed).permutation(len(data)),
        )
        rows, signs = prepared.rows[order], 2 * prepared.data.targets()[order] - 1
        mistakes, seen = self._mistakes(_space(self.exponent, rows), rows, signs)
        wrong, counts = mistakes % len(data), np.diff(mistakes, prepend=0, append=seen).astype(np.float64)
        return PerceptronRun(prepared.filters, self.exponent, rows[wrong], signs[wrong], counts)

    def _mistakes(self, space: KernelSpace, rows: Rows, signs: Floats) -> tuple[Ints, int]:
        """When each mistake was made, counting rows over all passes, and how many rows were seen."""
        points, count, mistakes = space.place(rows), len(signs), list[int]()
        factors = np.zeros(count)  # each row's sign, times the mistakes made on it
        weights = np.zeros(rows.shape[1])
        with progress("Training", self.passes * count) as step, np.errstate(all="ignore"):
            for seen, block in ((n * count, b) for n in range(self.passes) for b in blocks(count, _TRAINING_BLOCK)):
                own, before = points.take(block), factors[block].copy()
                if self.exponent == 1:
                    outputs = (own.rows @ weights[:, None])[:, 0] + factors.sum()
                else:
                    outputs = space.sums(own, points.take(used := np.flatnonzero(factors)), factors[used])
                kernel, is_positive, row = space.matrix(own, own), signs[block] > 0, 0
                while len(wrong := ((outputs[row:] >= 0) != is_positive[row:]).nonzero()[0]):
                    row += int(wrong[0])
                    mistakes.append(seen + block.start + row)
                    if len(mistakes) == self.most_mistakes:
                        return np.array(mistakes), mistakes[-1] + 1
                    outputs += signs[block.start + row] * kernel[row]
                    factors[block.start + row] += signs[block.start + row]
                    row += 1
                weights += (factors[block] - before) @ own.rows
                step.advance(len(outputs))
        return np.array(mistakes, np.int64), self.passes * count


def _space(exponent: float, rows: Rows) -> KernelSpace:
    return KernelSpace(KernelFunction("polynomial", 1.0, 1.0, exponent), rows)


class PerceptronRun(ClassifierModel, tag="perceptron-run"):
    """Perceptron k sums sign·(x·row + 1)^exponent over the first k mistakes."""

    filters: Chain
    exponent: float
    rows: Rows  # of the mistakes, in order
    signs: Floats
    counts: Floats  # the votes of each perceptron, from the one before any mistake

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and header.output_count in (1, 2), "there are not two classes")
        require_shape(self.signs, (self.signs.size,), "the signs of the mistakes")
        require_shape(self.counts, (len(self.signs) + 1,), "the votes")
        require(self.rows.shape == (len(self.signs), checked_width(self.filters, header)), "the mistakes do not fit")

    def predict(self, data: Dataset) -> Floats:
        rows, space = inputs_of(self.filters, data), _space(self.exponent, self.rows)
        is_sparse, votes = isinstance(self.rows, SparseRows), np.zeros((len(data), 1))
        mistakes = space.place(self.rows)

        def vote(block: slice) -> None:
            points = space.place(SparseRows.of(rows[block]) if is_sparse else as_dense(rows[block]))
            outputs, totals = np.zeros(len(points.norms)), np.full(len(points.norms), self.counts[0])
            for tile in blocks(len(self.signs), _TILE * (16 if is_sparse else 1)):
                add_votes(
                    space.matrix(mistakes.take(tile), points), self.signs[tile], self.counts[1:][tile], outputs, totals
                )
            votes[block, 0] = totals
            step.advance(len(totals))

        with progress("Predicting", len(data)) as step:
            parallel_map(vote, blocks(len(data), _TILE))
        return two_class_shares(votes, data.header.output_count)

    def describe(self, header: Header) -> str:
        return f"VotedPerceptron: Number of perceptrons={len(self.signs)}"

    def facts(self, header: Header) -> dict[str, Any]:
        """Under the exponent 1, the coefficients are those of the perceptrons averaged by their votes."""
        facts = {"perceptrons": len(self.signs), "exponent": self.exponent, "votes": self.counts}
        if self.exponent != 1:
            return facts
        factors = self.signs * np.cumsum(self.counts[:0:-1])[::-1] / max(1, self.counts.sum())
        names = input_names(self.filters, header)
        return facts | {"columns": names, "mean_coefficients": factors @ self.rows, "mean_intercept": factors.sum()}
