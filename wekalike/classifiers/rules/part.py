"""Frank and Witten's PART: rules from partial C4.5 trees."""

from __future__ import annotations

import math

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.rules.rule_list import ClassRules, Condition, Rules
from wekalike.classifiers.trees.c45 import (
    c45_settings,
    check_pruning,
    confidence_and_quantile,
    leaf_figures,
    without_unused_pruning,
)
from wekalike.classifiers.trees.growing import hold_out, share_large_nodes, stratified
from wekalike.classifiers.trees.partial_loops import PartialTree
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts, Classifier


class PART(Classifier):
    """Learn a list of rules, each from the heaviest leaf of a partly grown C4.5 tree.

    The rows that a rule covers are set aside before the next tree is grown.
    """

    example = "wekalike classify PART datasets/vote.arff -M 5"

    reduced_error: bool = flag("-R", "Prune by the errors on held-out rows, and not by confidence.")
    binary: bool = flag("-B", "Test one label against the rest, so that a condition may use !=.")
    unpruned: bool = flag("-U", "Do not prune the trees.")
    no_mdl: bool = flag(
        "-J", "Do not apply the MDL correction, which penalises a numeric column for having many possible cuts."
    )
    midpoints: bool = flag("-doNotMakeSplitPointActualValue", "Cut halfway between values, and not at a value.")
    confidence: float = real("-C", 0.25, "The confidence factor, up to 0.5. Lower values prune more.", above=0, below=1)
    min_leaf: int = integer(
        "-M", 2, "The minimum number of rows, by weight, in at least two branches of a split.", low=0
    )
    pruning_folds: int = integer("-N", 3, "With -R, one of this many folds is held out.", low=2)
    pruning_seed: int = integer("-Q", 1, "With -R, the seed that shuffles the rows.")

    def check(self) -> None:
        check_pruning(self.unpruned, self.reduced_error, self.confidence)
        if not self.reduced_error and self.pruning_folds != 3:
            raise UsageError("-N applies only to reduced-error pruning. Add -R, or remove -N.")

    def words(self) -> list[str]:
        return without_unused_pruning(super().words(), self.unpruned, self.reduced_error)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> PartRules:
        table = RankedTable(data)
        left, held = self._samples(table)
        settings = c45_settings(
            table, len(data), self.min_leaf, binary=self.binary, no_mdl=self.no_mdl, midpoints=self.midpoints
        )
        pruning = not self.unpruned, *confidence_and_quantile(self.confidence)
        tree = PartialTree(table.columns, len(data), settings, lambda _: stop_if_abandoned(), *pruning)
        rules, classes, tallies = [], [], []
        with (
            share_large_nodes(tree, table, settings, len(data)),
            progress("Learning rules", left.weights.sum()) as step,
        ):
            while len(left.rows):
                way, label, tally = tree.next_rule(*left[:2], *(held[:2] if held else (None, None)))
                rules.append([_condition(data.header, *test) for test in way])
                classes.append(label)
                tallies.append(tally)
                left, held = _uncovered(tree, left), _uncovered(tree, held) if held else None
                step.advance(tally.sum())
        return PartRules(Rules.of(rules), np.array(classes), SparseRows.of(np.array(tallies)), self.binary)

    def _samples(self, table: RankedTable) -> tuple[Sample, Sample | None]:
        """The rows that grow the trees, and any that prune them."""
        rows = np.flatnonzero(table.data.weights)
        sample, folds = Sample(rows, table.data.weights[rows]), self.pruning_folds
        if not self.reduced_error:
            return sample, None
        random = JavaRandom(self.pruning_seed)
        sample = stratified(sample.take(random.permutation(len(rows))), table, min(folds, len(rows)))
        return hold_out(sample, table, folds, folds - 1, random)


def _condition(header: Header, column: int, threshold: float, branch: int, share: float) -> Condition:
    if math.isnan(threshold):
        return Condition(column, "=", branch, share)
    signs = ("<=", ">") if header.attributes[column].is_numeric else ("=", "!=")
    return Condition(column, signs[branch], threshold, share)


def _uncovered(tree: PartialTree, sample: Sample) -> Sample:
    """A row that lacks a tested value is covered in part, and stays with the rest of its weight."""
    rest = 1 - tree.coverage(sample.rows)
    weights = sample.weights * rest
    return Sample(sample.rows, weights).take(np.flatnonzero((rest > 1e-6) & (weights > 0)))


class PartRules(ClassRules, tag="part-rules"):
    shows_all_digits: bool

    @property
    def threshold_decimals(self) -> int | None:
        return None if self.shows_all_digits else 6

    def describe(self, header: Header) -> str:
        rules = [
            " AND\n".join(texts)
            + f": {outcome['prediction']} ({leaf_figures(outcome['weight'], outcome['errors'])})\n\n"
            for texts, outcome in zip(self.condition_texts(header), self.outcomes(header), strict=True)
        ]
        return f"PART decision list\n------------------\n\n{''.join(rules)}Number of Rules  : \t{len(rules)}\n"
