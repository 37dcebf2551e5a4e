"""The least-squares line on the one column that fits best."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.linear.model import analysis_facts, decimals_for
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numbers import field, full, short
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.options.declarations import flag
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require

_BLOCK_CELLS = 2**18


class SimpleLinearRegression(Classifier):
    """Predict a number by a straight line on the one column that fits best."""

    example = "wekalike classify SimpleLinearRegression datasets/cpu.arff -additional-stats"

    additional_stats: bool = flag("-additional-stats", "Print standard errors, t, R^2 and F.")

    def accepts(self) -> Accepts:
        return Accepts(nominal_inputs=False, nominal_class=False, weights=not self.additional_stats)

    def train(self, data: Dataset) -> LineModel:
        mean, inputs = float(data.class_prior()[0]), np.array(data.header.inputs, np.int64)
        targets, lines = data.targets() - mean, [np.zeros((4, 0))]
        columns = data.cells.T
        with progress("Fitting lines", len(inputs)) as step:
            for part in blocks(len(inputs), max(1, _BLOCK_CELLS // len(data))):
                cells = columns[inputs[part]]
                lines.append(_lines(cells.dense() if isinstance(cells, SparseRows) else cells, targets, data.weights))
                step.advance(len(cells))
        gains, slopes, intercepts, if_missing = np.hstack(lines)
        if not (gains >= 0).any():
            return LineModel(-1, 0.0, mean, mean, np.zeros(0))
        best = int(np.argmax(gains >= gains.max() * (1 - 1e-12)))
        column = int(inputs[best])
        analysis = _analysis(data.column(column), targets, slopes[best]) if self.additional_stats else np.zeros(0)
        return LineModel(column, float(slopes[best]), mean + intercepts[best], mean + if_missing[best], analysis)


def _lines(columns: Floats, targets: Floats, weights: Floats) -> Floats:
    """For each column: the fall in squared error, the slope, the intercept, and the mean where it is missing."""

    def ratio(top: Floats, bottom: Floats) -> Floats:
        return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)

    known, sums = ~np.isnan(columns) & (weights > 0), np.stack([weights, weights * targets], axis=1)
    (weight, total), (missing_weight, missing_total) = (known @ sums).T, (~known @ sums).T
    origins = np.nan_to_num(columns[np.arange(len(columns)), known.argmax(axis=1)])  # a constant becomes exactly 0
    gaps = np.where(known, columns - origins[:, None], 0)
    means = ratio(gaps @ weights, weight)
    gaps -= means[:, None] * known
    spreads, products = (gaps * gaps) @ weights, gaps @ sums[:, 1]
    slopes, levels, if_missing = ratio(products, spreads), ratio(total, weight), ratio(missing_total, missing_weight)
    gains = np.where(spreads > 0, slopes * products + levels * total + if_missing * missing_total, -1)
    return np.stack([gains, slopes, levels - slopes * (origins + means), if_missing])


def _analysis(values: Floats, targets: Floats, slope: float) -> Floats:
    """The degrees of freedom, R², and the standard errors of the slope and the intercept."""
    targets, values = targets[~np.isnan(values)], values[~np.isnan(values)]
    gaps, spare = values - values.mean(), len(values) - 2
    error = np.square(targets - targets.mean() - slope * gaps).sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        factors = np.array([1, np.mean(values**2)]) / (gaps @ gaps)
        return np.array(
            [spare, 1 - error / (len(values) * targets.var()), *np.sqrt(error / (spare or np.nan) * factors)]
        )


class LineModel(ClassifierModel, tag="line-model"):
    column: int  # -1 when no column varies
    slope: float
    intercept: float
    if_missing: float
    analysis: Floats  # empty when not asked for

    def check(self, header: Header) -> None:
        require(header.target.is_numeric, "the class is not numeric")
        require(self.column == -1 or self.column in header.inputs, "the line has no column")
        require(self.analysis.shape in ((0,), (4,)) and np.isfinite(self.analysis[:1]).all(), "the analysis is wrong")

    def predict(self, data: Dataset) -> Floats:
        values = data.column(self.column) if self.column >= 0 else np.zeros(len(data))
        return np.where(np.isnan(values), self.if_missing, self.intercept + self.slope * values)[:, None]

    def describe(self, header: Header) -> str:
        if self.column < 0:
            return f"Predicting constant {full(self.intercept)}\n"
        name = header.attributes[self.column].name
        slope = short(self.slope, decimals_for(header, 2)(name, self.slope))
        return (
            f"Linear regression on {name}\n\n"
            f"{slope} * {name} {'-' if self.intercept < 0 else '+'} {short(abs(self.intercept), 2)}\n\n"
            f"Predicting {short(self.if_missing, 2)} if attribute value is missing.\n"
        ) + (self._analysis_text(name, self.facts(header)) if len(self.analysis) else "")

    def _analysis_text(self, name: str, facts: dict[str, Any]) -> str:
        width = 3 + max(len(name), len("Variable"))
        rows = zip([name, "const"], [self.slope, self.intercept], self.analysis[2:], facts["t_statistics"], strict=True)
        table = "".join(
            f"{label:{width}}{field(value, 12, 4)}   {field(error, 12, 5)}   {field(t, 12, 5)}\n"
            for label, value, error, t in rows
        )
        return (
            f"\nRegression Analysis:\n\n{'Variable':{width}}  Coefficient     SE of Coef        t-Stat\n{table}\n"
            f"Degrees of freedom = {facts['degrees_of_freedom']}\nR^2 value = {short(facts['r_squared'], 5)}\n"
            f"Adjusted R^2 = {short(facts['adjusted_r_squared'], 5)}\nF-statistic = {short(facts['f_statistic'], 5)}\n"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        names = [header.attributes[self.column].name] * (self.column >= 0)
        facts = {"columns": names, "coefficients": [self.slope] * len(names), "intercept": self.intercept}
        if len(self.analysis):
            estimates = np.array([self.slope, self.intercept])
            facts |= analysis_facts(estimates, self.analysis[2:], self.analysis[1], int(self.analysis[0]))
        return {**facts, "if_missing": self.if_missing}
