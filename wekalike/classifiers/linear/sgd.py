"""Linear models by stochastic gradient descent."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.linear.model import LinearModel, sparse_if_many_labels, two_class_shares
from wekalike.classifiers.linear.online_loops import run_epochs
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.monitor import progress
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, flag, integer, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Accepts, Classifier, Filter
from wekalike.core.schemes.model import require
from wekalike.filters.chain import fit_chain
from wekalike.filters.columns.nominal_to_binary import SupervisedToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues
from wekalike.filters.columns.scaling import Normalize

_TITLES = {
    "hinge": "Hinge loss (SVM)",
    "log": "Log loss (logistic regression)",
    "squared": "Squared loss (linear regression)",
    "epsilon": "Epsilon insensitive loss (SVM regression)",
    "huber": "Huber loss (robust regression)",
}
_LOSS_NUMBERS = {name: str(number) for number, name in enumerate(_TITLES)}
_FOR_LABELS = ("hinge", "log")
_CELLS_IN_A_CALL = 2**26
_SPARSE_SHARE = 0.15  # of the cells; emptier rows are quicker to walk by their stored values


class SGD(Classifier):
    """Fit a linear model by stochastic gradient descent: an SVM, a logistic model, or a regression.

    The hinge and log losses need two classes. The others need a numeric class.
    """

    example = "wekalike classify SGD datasets/diabetes.arff -F log -E 100"

    loss: str = choice("-F", "hinge", "The loss function.", _LOSS_NUMBERS)
    rate: float = real("-L", 0.01, "The learning rate.", above=0, high=1e100)
    penalty: float = real("-R", 1e-4, "How strongly the weights shrink.", low=0, high=1e100)
    epochs: int = integer("-E", 500, "Passes over the rows.", low=0, high=10**9)
    margin: float = real("-C", 0.001, "Errors below this are ignored (epsilon) or squared (huber).", low=0)
    no_scaling: bool = flag("-N", "Do not scale the columns to the range 0 to 1.")
    no_filling: bool = flag("-M", "Count a missing value as 0, and not as the mean or the commonest label.")
    seed: int = integer("-S", 1, "The seed that shuffles the rows.")

    def accepts(self) -> Accepts:
        has_labels = self.loss in _FOR_LABELS
        return Accepts(nominal_class=has_labels, numeric_class=not has_labels, many_classes=False, weights=False)

    def check_data(self, data: Dataset) -> None:
        if data.header.class_index is not None and (target := data.header.target).is_nominal != (
            self.loss in _FOR_LABELS
        ):
            held, losses = (
                ("labels", "hinge or -F log") if target.is_nominal else ("numbers", "squared, epsilon or huber")
            )
            raise DataError(
                f"SGD's {self.loss} loss does not suit '{target.name}', which holds {held}. Use -F {losses}."
            )
        super().check_data(data)

    def train(self, data: Dataset) -> DescentModel:
        filters: list[Filter] = [*[ReplaceMissingValues()] * (not self.no_filling), SupervisedToBinary()]
        preparation, data = fit_chain([*filters, *[Normalize()] * (not self.no_scaling)], sparse_if_many_labels(data))
        data = data.take(JavaRandom(self.seed).permutation(len(data)))
        targets = 2 * data.targets() - 1 if self.loss in _FOR_LABELS else data.targets()
        inputs = data.inputs()  # a copy, so that missing values can become 0 in place
        values = np.nan_to_num(inputs.stored_values(), copy=False)
        is_sparse = np.count_nonzero(values) < _SPARSE_SHARE * len(data) * len(inputs.attributes)
        rows = SparseRows.of(inputs.cells) if is_sparse else inputs.matrix()
        weights, decay = np.zeros(rows.shape[1] + 1), 1 - self.rate * self.penalty / len(data)
        with progress("Training", self.epochs) as step:
            for part in blocks(self.epochs, 1 + _CELLS_IN_A_CALL // (values.size + 20 * len(data))):
                count, loss = part.stop - part.start, int(_LOSS_NUMBERS[self.loss])
                run_epochs(rows, targets, weights, count, loss, self.rate, decay, self.margin)
                if not np.abs(weights).max() < 1e150:
                    advice = "Lower the rate -L" + ", or leave out -N" * self.no_scaling
                    raise DataError(f"SGD's weights grew without bound. {advice}.")
                step.advance(count)
        formula = np.array(data.header.inputs, np.int64), weights[:-1, None].copy(), weights[-1:].copy()
        return DescentModel(preparation, *formula, 4, self.loss, not self.no_scaling)


class DescentModel(LinearModel, tag="descent-model"):
    """With two classes, the sum speaks for the second."""

    loss: str
    is_scaled: bool

    def check(self, header: Header) -> None:
        require(self.loss in _TITLES and header.target.is_nominal == (self.loss in _FOR_LABELS), "the loss is wrong")
        require(header.output_count in (1, 2), "there are more than two classes")
        self.check_sums(header, 1)

    def predict(self, data: Dataset) -> Floats:
        sums = self.sums(data)
        if self.loss not in _FOR_LABELS:
            return sums
        if self.loss == "log" or data.header.output_count == 1:
            return two_class_shares(sums, data.header.output_count)
        return np.hstack([sums <= 0, sums > 0]).astype(np.float64)

    def describe(self, header: Header) -> str:
        terms = [
            f"{' + ' if place else '   '}{field(weight, 12, 4)} {'(normalized) ' * self.is_scaled}{name}\n"
            for place, (name, weight) in enumerate(zip(self.names(header), self.coefficients[:, 0], strict=True))
        ]
        bias = f" {'+' if self.intercepts[0] > 0 else '-'} {field(abs(self.intercepts[0]), 12, 4)}"
        return f"Loss function: {_TITLES[self.loss]}\n\n{header.target.name} = \n\n{''.join(terms)}{bias}"

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "loss": self.loss,
            "scaled": self.is_scaled,
            "columns": self.names(header),
            "coefficients": self.coefficients[:, 0],
            "intercept": self.intercepts[0],
        }
