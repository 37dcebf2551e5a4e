"""Landwehr, Hall and Frank's logistic regression by boosting."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.linear.additive import (
    FOLD_COUNT,
    Boosting,
    Criterion,
    RoundSearch,
    formula_facts,
    formula_text,
    prior_scores,
    run_rounds,
)
from wekalike.classifiers.linear.model import LinearModel, decimals_option, sparse_if_many_labels
from wekalike.classifiers.softmax import softmax
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require
from wekalike.filters.chain import fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues


class SimpleLogistic(Classifier):
    """Logistic regression that adds one column at a time, and stops when the held-out error stops falling.

    Columns that are never added stay out of the model.
    """

    example = "wekalike classify SimpleLogistic datasets/diabetes.arff -A"

    rounds: int = integer("-I", 0, "A fixed number of rounds, or 0 to search for one.", low=0, high=10**9)
    training_error: bool = flag("-S", "Search by the training error, and not by cross-validation.")
    absolute_error: bool = flag("-P", "Cross-validate the mean absolute error, and not the error rate.")
    most_rounds: int = integer("-M", 500, "The maximum number of rounds in a search.", low=0, high=10**9)
    patience: int = integer("-H", 50, "End a search after this many rounds without gain, or 0 for never.", low=0)
    trim: float = real("-W", 0.0, "In each round, leave out the lightest rows up to this share.", low=0, below=1)
    aic: bool = flag("-A", "Search by Akaike's criterion, which is quicker than cross-validation.")
    decimals: int = decimals_option(2)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def words(self) -> list[str]:
        words = super().words()
        return words[:-2] if self.decimals == 2 else words

    def train(self, data: Dataset) -> BoostedLogistic:
        preparation, inputs = fit_chain([ReplaceMissingValues(), NominalToBinary()], sparse_if_many_labels(data))
        boosting, rows, rounds = Boosting(data, inputs, self.trim), np.arange(len(data)), self.rounds
        scores = boosting.zero_scores(len(data))
        if not rounds:
            criterion: Criterion = "absolute error" if self.absolute_error else "error rate"
            criterion = "aic" if self.aic else "training error" if self.training_error else criterion
            search = RoundSearch(criterion, self.most_rounds, self.patience or self.most_rounds)
            with progress("Choosing the number of rounds", FOLD_COUNT * self.most_rounds) as step:
                rounds = boosting.choose_rounds(rows, scores, search, step.advance)
        booster = boosting.start(rows, len(rows), scores)
        with progress("Boosting", rounds) as step:
            rounds = run_rounds(booster, rounds, step.advance)
        columns, coefficients, intercepts = booster.formula()
        used = coefficients.any(axis=1)
        intercepts = intercepts.copy() if rounds else prior_scores(data.class_weights())
        return BoostedLogistic(preparation, columns[used], coefficients[used].copy(), intercepts, self.decimals, rounds)


class BoostedLogistic(LinearModel, tag="boosted-logistic"):
    """A sum for every class, whose softmax is the prediction."""

    rounds: int

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and header.target.labels, "the class has no labels")
        self.check_sums(header, header.output_count)

    def predict(self, data: Dataset) -> Floats:
        return softmax(self.sums(data))

    def describe(self, header: Header) -> str:
        return "SimpleLogistic:\n" + formula_text(header, self.facts(header), self.decimals)

    def facts(self, header: Header) -> dict[str, Any]:
        return {"rounds": self.rounds, **formula_facts(header, self.names(header), self.coefficients, self.intercepts)}
