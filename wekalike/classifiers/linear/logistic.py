"""Multinomial logistic regression with a ridge."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wekalike.classifiers.linear.logistic_loops import class_table, two_class_table
from wekalike.classifiers.linear.logistic_solver import Likelihood, maximise
from wekalike.classifiers.linear.model import (
    BlockwiseLinear,
    decimals_for,
    decimals_option,
    sparse_if_many_labels,
    spreads,
)
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import listing
from wekalike.core.monitor import notice
from wekalike.core.numbers import full, short
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.core.text_table import named_line
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_MOST_DISTINCT_SHARE = 0.99


class Logistic(Classifier):
    """Logistic regression for two or more classes.

    Each class but the last gets a linear formula for its log odds against the last.
    """

    example = "wekalike classify Logistic datasets/diabetes.arff"
    ignored = HOUSEKEEPING | {"-C": 0}  # Weka's other solver seeks the same optimum

    raw_scale: bool = flag("-S", "Apply the ridge to the coefficients in the columns' own units.")
    ridge: float = real("-R", 1e-8, "Penalty on squared coefficients. Raise it for wide data.", low=0, high=1e100)
    iterations: int = integer("-M", -1, "Stop after this many iterations, or -1 to converge.", low=-1)
    decimals: int = decimals_option()

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> "LogisticModel":
        filling, filled = fit_chain([ReplaceMissingValues()], data)
        sums, deviations = spreads(filled)
        useful = _useful_columns(filled, sums.low < sums.high)
        indicators = NominalToBinary().indicators(filled.header, np.flatnonzero(useful).tolist())
        if (data := indicators.apply(sparse_if_many_labels(filled))) is not filled:
            sums, deviations = spreads(data)
        columns = np.flatnonzero(useful[indicators.sources])
        means, deviations = sums.mean[columns], np.where(deviations > 0, deviations, 1)[columns]
        ridges = self.ridge / deviations.clip(1e-100) ** 2 if self.raw_scale else np.full(len(columns), self.ridge)
        likelihood = Likelihood(data, columns, means, deviations, ridges)
        standard = maximise(likelihood, None if self.iterations < 0 else self.iterations)
        coefficients = np.ascontiguousarray((standard[:, :-1] / deviations).T)
        intercepts = standard[:, -1] - means @ coefficients
        preparation = Chain((*filling.steps, indicators))
        return LogisticModel(preparation, columns, coefficients, intercepts, self.decimals, self.ridge)

    def advice_when_weak(self) -> str:
        return "With many columns for the rows, raise the ridge: -R 1."


def _useful_columns(data: Dataset, varies: Bools) -> Bools:
    """The inputs that vary, less those whose labels tell the rows apart and so say nothing about new ones."""
    useful = varies.copy()
    useful[data.header.target_index] = False
    most = _MOST_DISTINCT_SHARE * len(data)
    ids = [
        index
        for index, attribute in enumerate(data.attributes)
        if len(attribute.labels) > most and useful[index] and len(np.unique(data.column(index))) > most
    ]
    if ids:
        names = listing(data.attributes[index].name for index in ids)
        notice(f"Logistic leaves out {names}, because nearly every row has a different label there.")
    useful[ids] = False
    return useful


class LogisticModel(BlockwiseLinear, tag="logistic-model"):
    ridge: float

    def check(self, header: Header) -> None:
        require(header.target.labels, "the class has no labels")
        self.check_sums(header, header.output_count - 1)

    def outputs(self, sums: Floats) -> Floats:
        return two_class_table(sums[:, 0]) if sums.shape[1] == 1 else class_table(sums)

    def odds_ratios(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.coefficients)

    def describe(self, header: Header) -> str:
        names, labels = self.names(header), header.target.labels
        decimals, rows = decimals_for(header, self.decimals), zip(names, self.coefficients.tolist(), strict=True)
        coefficients = [[short(value, decimals(name, value)) for value in row] for name, row in rows]
        coefficients.append([short(value, self.decimals) for value in self.intercepts.tolist()])
        odds = [
            [full(value) if value > 1e10 else short(value, self.decimals) for value in row]
            for row in self.odds_ratios().tolist()
        ]
        name_width = 2 + max(len(name) for name in ["Intercept", *names])
        width = 2 + max(len(cell) for row in [["Class"], labels[:-1], *coefficients, *odds] for cell in row)

        def line(name: str, cells: Iterable[str]) -> str:
            return named_line(name, name_width, cells, width)

        titles = line("", ["Class"]) + line("Variable", labels[:-1])
        titles += "=" * (name_width + width * (len(labels) - 1)) + "\n"
        return (
            f"Logistic Regression with ridge parameter of {full(self.ridge)}\n"
            f"Coefficients...\n{titles}{''.join(map(line, [*names, 'Intercept'], coefficients))}\n\n"
            f"Odds Ratios...\n{titles}{''.join(map(line, names, odds))}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "ridge": self.ridge,
            "classes": header.target.labels[:-1],
            "reference_class": header.target.labels[-1],
            "columns": self.names(header),
            "coefficients": self.coefficients,
            "intercepts": self.intercepts,
            "odds_ratios": self.odds_ratios(),
        }
