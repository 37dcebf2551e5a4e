"""Cohen's RIPPER, as Weka's JRip."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

import numpy as np

from wekalike.classifiers.rules.ripper import Ripper, Test
from wekalike.classifiers.rules.rule_list import ClassRules, Condition, Rules
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.evaluation.draws import row_seeded_random


class JRip(Classifier):
    """Learn a short list of rules by RIPPER, from the rarest class to the commonest.

    Each rule is grown on some rows and pruned on the others. A missing value fails every condition.
    """

    example = "wekalike classify JRip datasets/vote.arff -O 4"
    ignored = {**HOUSEKEEPING, "-D": 0}

    pruning_folds: int = integer(
        "-F", 3, "Split the rows into this many folds, and keep one for pruning.", low=1, high=2**31 - 1
    )
    min_weight: float = real(
        "-N", 2.0, "The minimum number of rows of its class, by weight, that a rule must cover.", low=0
    )
    passes: int = integer(
        "-O", 2, "The number of optimisation passes, each of which revises the rules.", low=0, high=100_000
    )
    seed: int = integer("-S", 1, "Seed of the split into growing and pruning rows.")
    no_error_check: bool = flag("-E", "Keep rules that are wrong on half of their rows or more.")
    unpruned: bool = flag("-P", "Do not prune or revise the rules.")

    def check(self) -> None:
        if self.pruning_folds == 1 and not self.unpruned:
            raise UsageError("-F 1 would keep every row for pruning, and none to learn from. Use 2 or more, or -P.")

    def reseeded(self, draw: Callable[[], int], *, keep_chosen: bool = False) -> Self:
        """As in Weka, an outer scheme leaves this seed alone."""
        return self

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> RipperRules:
        table, random = RankedTable(data), row_seeded_random(data, self.seed)
        labels, weights = table.targets.astype(np.int64), data.class_weights()
        order = JavaRandom(random.int32()).permutation(len(weights))
        order = order[weka_order(weights[order])]
        ripper = Ripper(self, table, np.argsort(order).astype(np.int32)[labels], random)
        rules, classes, own_rows = [], [], []
        with progress("Learning rules", float(weights[order[:-1]].sum())) as step:
            for place, label in enumerate(order[:-1].tolist()):
                if weights[label] > 1e-6:
                    for tests, rows in ripper.learn(place, weights[label] / weights[order[place:]].sum()):
                        rules.append([_condition(table, test) for test in _without_implied(tests)])
                        classes.append(label)
                        own_rows.append(rows)
                step.advance(weights[label])
        tallies = [np.bincount(labels[rows], data.weights[rows], len(weights)) for rows in [*own_rows, ripper.pool]]
        return RipperRules(
            Rules.of([*rules, []]), np.array([*classes, order[-1]]), SparseRows.of(np.array(tallies, np.float64))
        )


def _without_implied(tests: list[Test]) -> list[Test]:
    """A later test of the same column in the same direction is always tighter."""
    return [test for i, test in enumerate(tests) if all(test[::3] != later[::3] for later in tests[i + 1 :])]


def _condition(table: RankedTable, test: Test) -> Condition:
    column, first, last, sign = test
    if sign == "=":
        return Condition(column, sign, first)
    return Condition(column, sign, table.values[table.value_starts[column] + (first if sign == ">=" else last)])


class RipperRules(ClassRules, tag="ripper-rules"):
    def describe(self, header: Header) -> str:
        lines = [
            f"{' and '.join(f'({text})' for text in texts)} => {header.target.name}={outcome['prediction']} "
            f"({full(outcome['weight'])}/{full(outcome['errors'])})\n"
            for texts, outcome in zip(self.condition_texts(header), self.outcomes(header), strict=True)
        ]
        return f"JRIP rules:\n===========\n\n{''.join(lines)}\nNumber of Rules : {len(lines)}\n"
