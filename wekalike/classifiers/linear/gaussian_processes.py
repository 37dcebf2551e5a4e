"""Regression by the mean of a Gaussian process."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from wekalike.classifiers.linear.covariance import Covariance
from wekalike.classifiers.svm.kernel_scheme import ScalingName, prepare_scaled, scaler_for, scaling_option
from wekalike.classifiers.svm.kernel_space import KernelSpace
from wekalike.classifiers.svm.kernels import Kernel
from wekalike.classifiers.svm.preparation import checked_width, input_names, inputs_of, scaled_targets
from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.monitor import progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Rows, SparseRows, as_dense
from wekalike.core.options.declarations import real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING, nested
from wekalike.filters.chain import Chain

_SCALING_TEXTS = {
    "normalize": "Normalize training data",
    "standardize": "Standardize training data",
    "none": "No normalization/standardization",
}


class GaussianProcesses(Classifier):
    """Predict a number by a Gaussian process, which is linear unless given another kernel.

    With another kernel, memory grows as the square of the rows, and time as the cube.
    """

    example = 'wekalike classify GaussianProcesses datasets/cpu.arff -L 0.1 -K "RBFKernel -G 1"'
    ignored = {**HOUSEKEEPING, "-S": 1}

    noise: float = real(
        "-L", 1.0, "The standard deviation of the noise, in units of the scaled class.", low=0, high=1e100
    )
    scaling: ScalingName = scaling_option("How the columns and the class are scaled.")
    kernel: Kernel = nested("-K", "PolyKernel", "The kernel with its options.", "kernel")

    def accepts(self) -> Accepts:
        return Accepts(nominal_class=False)

    def advice_when_weak(self) -> str:
        return 'Try less noise with -L 0.1, or a kernel such as -K "RBFKernel -G 1".'

    def train(self, data: Dataset) -> ProcessMean:
        filters, data, rows, _ = prepare_scaled(data, self.scaling)
        targets, origin, unit = scaled_targets(data, scaler_for(self.scaling))
        mean, roots = running_sum(targets * data.weights) / running_sum(data.weights), np.sqrt(data.weights)
        covariance, gaps = Covariance.of(self.kernel.function(), rows, roots, self.noise), roots * (targets - mean)
        factors = covariance.solve(gaps)
        weights = covariance.linear_weights(gaps)
        if weights is None:
            weights = (roots * factors) @ rows if self.kernel.function().is_linear else np.zeros(0)
        return ProcessMean(
            filters, self.kernel, self.scaling, self.noise, rows, roots, factors, weights, mean, origin, unit
        )


class ProcessMean(ClassifierModel, tag="process-mean"):
    """The prediction is origin + unit·(mean + Σ root·factor·kernel(row, x))."""

    filters: Chain
    kernel: Kernel
    scaling: ScalingName
    noise: float
    rows: Rows
    roots: Floats  # of the row weights
    factors: Floats
    weights: Floats  # under the linear kernel, the same sum as a coefficient for each column
    mean: float
    origin: float
    unit: float

    def check(self, header: Header) -> None:
        require(header.target.is_numeric and 0 <= self.noise <= 1e100, "the class or the noise is wrong")
        count, width = self.roots.size, checked_width(self.filters, header)
        require(count and self.rows.shape == (count, width), "the training rows do not fit")
        require_shape(self.roots, (count,), "the row weights")
        require_shape(self.factors, (count,), "the factors")
        require_shape(self.weights, (width * self.kernel.function().is_linear,), "the coefficients")
        values = self.rows.values if isinstance(self.rows, SparseRows) else self.rows
        require(np.isfinite(values).all() and np.isfinite(self.roots).all(), "a training row is not finite")

    def predict(self, data: Dataset) -> Floats:
        rows, kernel = inputs_of(self.filters, data), self.kernel.function()
        if kernel.is_linear:
            return self.origin + self.unit * (self.mean + rows @ self.weights[:, None])
        rows, space = (
            SparseRows.of(rows) if isinstance(self.rows, SparseRows) else as_dense(rows),
            KernelSpace(kernel, self.rows),
        )
        with progress("Predicting", 1):
            sums = space.sums(space.place(rows), space.place(self.rows), (self.roots * self.factors)[:, None])
        return self.origin + self.unit * (self.mean + sums)

    @cached_property
    def _inverse_range(self) -> tuple[float, float]:
        """This costs more than training and only the printed model needs it, so the folds skip it."""
        return Covariance.of(self.kernel.function(), self.rows, self.roots, self.noise).inverse_range()

    def describe(self, header: Header) -> str:
        def extremes(lowest: float, highest: float) -> str:
            return f"    Lowest Value = {full(lowest)}\n    Highest Value = {full(highest)}\n"

        return (
            f"Gaussian Processes\n\nKernel used:\n  {self.kernel.formula()}\n\n"
            f"All values shown based on: {_SCALING_TEXTS[self.scaling]}\n\nAverage Target Value : {full(self.mean)}\n"
            f"Inverted Covariance Matrix:\n{extremes(*self._inverse_range)}"
            f"Inverted Covariance Matrix * Target-value Vector:\n{extremes(self.factors.min(), self.factors.max())} \n"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "kernel": self.kernel.formula(),
            "scaling": self.scaling,
            "class_origin": self.origin,
            "class_unit": self.unit,
            "mean": self.mean,
            "columns": input_names(self.filters, header),
            "coefficients": self.weights if self.kernel.function().is_linear else None,
            "row_factors": self.roots * self.factors,
        }
