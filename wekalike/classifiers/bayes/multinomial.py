"""Naive Bayes for counts, such as those of words."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from wekalike.classifiers.bayes.posterior import check_class_weights, odds_of, posterior
from wekalike.core.data import Dataset, Header, laplace_shares
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows
from wekalike.core.numerics.cell_maps import with_values
from wekalike.core.options.declarations import integer
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape

_MOST_DECIMALS = 30
_BLOCK_CELLS = 500_000


class NaiveBayesMultinomial(Classifier):
    """Bayes' rule for columns that count things, such as words.

    Every input must be a number that is not negative. A missing value counts as 0.
    """

    example = 'wekalike classify NaiveBayesMultinomial datasets/messages.arff --filter "StringToWordVector -C"'
    prints_counts: ClassVar[bool] = False

    decimals: int | None = integer(
        "-num-decimal-places", None, "The decimals in the printed model. 2 unless given.", low=0, high=_MOST_DECIMALS
    )

    def accepts(self) -> Accepts:
        return Accepts(nominal_inputs=False, negative_values=False, numeric_class=False)

    def train(self, data: Dataset) -> MultinomialModel:
        header = data.header
        totals = class_totals(_known(data.cells), data.targets().astype(np.int64), data.weights, header.output_count)
        decimals = 2 if self.decimals is None else self.decimals
        return MultinomialModel(data.class_weights(), totals[header.inputs] + 1, decimals, self.prints_counts)


class NaiveBayesMultinomialUpdateable(NaiveBayesMultinomial):
    """NaiveBayesMultinomial, under the name of Weka's form that learns row by row.

    It predicts the same, and prints the count of each class where the other prints its probability.
    """

    example = "wekalike classify NaiveBayesMultinomialUpdateable datasets/iris.arff"
    prints_counts = True


def class_totals(cells: Rows, classes: Ints, weights: Floats, count: int) -> Floats:
    """The weighted sum of each column within each class, with a row for each column."""
    width = cells.shape[1]
    require_memory(24 * width * count, f"A table of {width} words by {count} classes")
    if not isinstance(cells, SparseRows):
        members = SparseRows.from_entries(classes, np.arange(len(cells)), weights, (count, len(cells)))
        return np.ascontiguousarray((members @ cells).T)
    rows = cells.entry_rows()
    sums = np.bincount(cells.columns * np.int64(count) + classes[rows], cells.values * weights[rows], width * count)
    return sums.astype(np.float64).reshape(width, count)


def multinomial_posterior(amounts: Rows, log_shares: Floats, class_weights: Floats) -> Floats:
    """`log_shares` has a row for each column of `amounts`. Each class starts with a weight of 1."""
    result, log_priors = np.empty((len(amounts), len(class_weights))), np.log(class_weights + 1)

    def score(part: slice) -> None:
        result[part] = posterior(odds_of(_known(amounts[part]) @ log_shares + log_priors), class_weights)
        step.advance(part.stop - part.start)

    row_cost = len(class_weights) + (0 if isinstance(amounts, SparseRows) else amounts.shape[1])
    with progress("Applying Bayes' rule", len(amounts)) as step:
        parallel_map(score, blocks(len(amounts), _BLOCK_CELLS // row_cost + 1))
    return result


def _known(cells: Rows) -> Rows:
    values = cells.values if isinstance(cells, SparseRows) else cells
    if not (missing := np.isnan(values)).any():
        return cells
    return (
        with_values(cells, np.where(missing, 0, values))
        if isinstance(cells, SparseRows)
        else np.where(missing, 0, values)
    )


class MultinomialModel(ClassifierModel, tag="multinomial"):
    class_weights: Floats
    totals: Floats  # a row for each input and a column for each class, starting from 1
    decimals: int
    prints_counts: bool

    def check(self, header: Header) -> None:
        check_class_weights(self.class_weights, header)
        require_shape(self.totals, (len(header.inputs), header.output_count), "the table of counts")
        require(np.isfinite(self.totals).all() and (self.totals >= 1).all(), "a count is impossible")
        require(0 <= self.decimals <= _MOST_DECIMALS, "there are too many decimals")

    def predict(self, data: Dataset) -> Floats:
        log_shares = np.insert(np.log(self._shares()), data.header.target_index, 0, axis=0)
        return multinomial_posterior(data.cells, log_shares, self.class_weights)

    def _shares(self) -> Floats:
        return self.totals / self.totals.sum(axis=0)

    def describe(self, header: Header) -> str:
        facts, labels = self.facts(header), header.target.labels
        text, figures = "The independent probability of a class\n" + "-" * 38, facts["priors"]
        if self.prints_counts:
            text, figures = "The class counts (including Laplace correction)\n" + "-" * 47, self.class_weights + 1
        lines = [text, *(f"{label}\t{short(each, self.decimals)}" for label, each in zip(labels, figures, strict=True))]
        lines += ["", "The probability of a word given the class", "-" * 41, "\t".join(["", *labels, ""])]
        shown = {share: short(share, self.decimals) for share in np.unique(facts["probabilities"]).tolist()}
        for name, row in zip(facts["columns"], facts["probabilities"].tolist(), strict=True):
            lines.append("\t".join([name, *map(shown.__getitem__, row), ""]))
        return "\n".join(lines) + "\n"

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "classes": header.target.labels,
            "priors": laplace_shares(self.class_weights),
            "columns": [header.attributes[index].name for index in header.inputs],
            "probabilities": self._shares(),
        }
