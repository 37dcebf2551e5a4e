"""Least squares with a ridge, and a search for the columns worth keeping."""

from typing import Any

import numpy as np

from wekalike.classifiers.linear.least_squares import LeastSquares
from wekalike.classifiers.linear.model import BlockwiseLinear, analysis_facts, decimals_for, decimals_option
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import Step, notice, progress
from wekalike.core.numbers import field, short
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import choice, flag, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.filters.chain import fit_chain
from wekalike.filters.columns.nominal_to_binary import SupervisedToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_COLLINEAR_STRENGTH = 1.5
_RUINOUS_GROWTH = 10  # of the mean squared error
_FEWEST_SPARE_ROWS = 3  # with fewer, such growth can be chance


class LinearRegression(Classifier):
    """Predict a number as a weighted sum of the columns.

    Columns that repeat others or add too little are dropped, unless -C and -S 1 are given.
    """

    example = "wekalike classify LinearRegression datasets/cpu.arff"
    ignored = HOUSEKEEPING | {"-minimal": 0, "-use-qr": 0}

    selection: str = choice(
        "-S",
        "m5",
        "How to drop columns: smallest effect first, not at all, or by best fit.",
        {"m5": "0", "none": "1", "greedy": "2"},
    )
    keep_collinear: bool = flag("-C", "Keep columns that nearly repeat others.")
    ridge: float = real("-R", 1e-8, "Penalty on the squared coefficients of standardised columns.", low=0, high=1e100)
    additional_stats: bool = flag("-additional-stats", "Print standard errors, t, R^2 and F.")
    decimals: int = decimals_option()

    def accepts(self) -> Accepts:
        return Accepts(nominal_class=False, weights=not self.additional_stats)

    def train(self, data: Dataset) -> "RegressionModel":
        preparation, data = fit_chain([SupervisedToBinary(), ReplaceMissingValues()], data)
        fit = LeastSquares(data, self.ridge)
        with progress("Choosing columns", len(fit.columns)) as step:
            if not self.keep_collinear:
                _drop_collinear(fit, step)
            if self.selection != "none" and fit.spare_rows > 0:
                _drop_weak(fit, self.selection == "greedy", step)
            elif self.selection != "none" and fit.kept.any():
                notice("LinearRegression has too few rows to choose among its columns. A larger ridge may help: -R 1.")
        columns, coefficients, intercept = fit.formula()
        errors, r_squared = fit.analysis() if self.additional_stats else (np.zeros(0), 0.0)
        formula = columns, coefficients[:, None], np.array([intercept])
        return RegressionModel(preparation, *formula, self.decimals, errors, r_squared, fit.spare_rows)


def _first_least(values: Floats) -> Ints:
    """Columns that repeat each other tie, apart from the rounding noise of a nearly singular system."""
    return np.flatnonzero(values <= values.min() + 1e-4 * abs(values.min()))[:1]


def _drop_collinear(fit: LeastSquares, step: Step) -> None:
    """Outsize coefficients mark columns that cancel each other. They stay if their difference is the signal."""
    most = np.inf
    if fit.spare_rows >= _FEWEST_SPARE_ROWS:
        most = _RUINOUS_GROWTH * fit.error / fit.spare_rows
    while np.abs(fit.strengths).max(initial=0) > _COLLINEAR_STRENGTH:
        strongest = _first_least(-np.abs(fit.strengths))
        if most < np.inf and fit.errors_without(strongest)[0] > most * (fit.spare_rows + 1):
            return
        fit.drop(int(strongest[0]))
        step.advance()


def _drop_weak(fit: LeastSquares, greedy: bool, step: Step) -> None:
    """A column goes while that lowers Mallows' Cp, in which a parameter costs twice the first fit's error variance."""
    cost = 2 * fit.error / fit.spare_rows
    while len(candidates := np.flatnonzero(fit.kept)):
        if not greedy:
            candidates = candidates[_first_least(np.abs(fit.strengths[candidates]))]
        errors = fit.errors_without(candidates)
        if errors.min() >= fit.error + cost:
            return
        fit.drop(int(candidates[errors.argmin()]))
        step.advance()


class RegressionModel(BlockwiseLinear, tag="regression-model"):
    standard_errors: Floats  # of the coefficients and then the intercept, or empty when not asked for
    r_squared: float
    degrees_of_freedom: int

    def check(self, header: Header) -> None:
        require(header.target.is_numeric, "the class is not numeric")
        self.check_sums(header, 1)
        require(self.standard_errors.shape in ((0,), (len(self.columns) + 1,)), "the standard errors do not fit")

    def outputs(self, sums: Floats) -> Floats:
        return sums

    def describe(self, header: Header) -> str:
        facts, decimals = self.facts(header), decimals_for(header, self.decimals)
        terms = [
            f"{field(value, 12, decimals(name, value))} * {name}"
            for name, value in zip(facts["columns"], facts["coefficients"], strict=True)
        ]
        formula = " +\n".join([*(terms or [""]), field(facts["intercept"], 12, self.decimals)])
        text = f"\nLinear Regression Model\n\n{header.target.name} =\n\n{formula}"
        return text + self._analysis_text(facts) if len(self.standard_errors) else text

    def _analysis_text(self, facts: dict[str, Any]) -> str:
        width = max(map(len, ["Variable", *facts["columns"]]))
        values = [*facts["coefficients"], facts["intercept"]]
        rows = zip([*facts["columns"], "const"], values, facts["standard_errors"], facts["t_statistics"], strict=True)
        table = "".join(
            name.ljust(width) + "".join("   " + field(number, 12, self.decimals) for number in numbers) + "\n"
            for name, *numbers in rows
        )
        return (
            f"\n\nRegression Analysis:\n\n{'Variable':{width}}     Coefficient     SE of Coef        t-Stat\n{table}\n"
            f"Degrees of freedom = {self.degrees_of_freedom}\n"
            f"R^2 value = {short(self.r_squared, self.decimals)}\n"
            f"Adjusted R^2 = {short(facts['adjusted_r_squared'], 5)}\n"
            f"F-statistic = {short(facts['f_statistic'], self.decimals)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        coefficients = self.coefficients[:, 0]
        facts = {"columns": self.names(header), "coefficients": coefficients, "intercept": self.intercepts[0]}
        if not len(self.standard_errors):
            return facts
        estimates = np.append(coefficients, self.intercepts)
        return facts | analysis_facts(estimates, self.standard_errors, self.r_squared, self.degrees_of_freedom)
