"""C4.5, as Weka's J48."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.growing import Report, TreeLearner, export, grow_tree, hold_out, stratified
from wekalike.classifiers.trees.listing import Lister, Tally
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.printing import PrintedTree, outline
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method
from wekalike.core.data import Header
from wekalike.core.errors import UsageError
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING

_GAP = 1e-5
_SMALLEST_SPREAD = 1e-3
_Z_OF_DEFAULT = 0.6744897501960817


class J48(TreeLearner):
    """Grow a C4.5 decision tree and prune it.

    Splits are chosen by gain ratio. A row with a missing value goes down every branch in parts.
    """

    example = "wekalike classify J48 datasets/iris.arff -C 0.1 -M 5"
    ignored = {**HOUSEKEEPING, "-L": 0}

    unpruned: bool = flag("-U", "Do not prune.")
    no_collapse: bool = flag("-O", "Keep subtrees that get no more training rows right than a leaf.")
    no_raising: bool = flag("-S", "Never replace a subtree by its heaviest branch.")
    reduced_error: bool = flag("-R", "Prune by the errors on held-out rows, and not by confidence.")
    binary: bool = flag("-B", "Split a nominal attribute into one label and the rest.")
    laplace: bool = flag("-A", "Add one row of each class to a leaf's probabilities.")
    no_mdl: bool = flag("-J", "Do not charge a numeric attribute for its number of possible cuts.")
    midpoints: bool = flag("-doNotMakeSplitPointActualValue", "Cut halfway between values, and not at a value.")
    pruning_folds: int = integer("-N", 3, "With -R, one of this many folds is held out.", low=2)
    pruning_seed: int = integer("-Q", 1, "With -R, the seed that shuffles the growing rows.")
    confidence: float = real("-C", 0.25, "The confidence factor, up to 0.5. Lower values prune more.", above=0, below=1)
    min_leaf: int = integer("-M", 2, "The least weight that two branches of a split must have.", low=0)

    def check(self) -> None:
        changed = {"-S": self.no_raising, "-R": self.reduced_error, "-C": self.confidence != 0.25}
        if self.unpruned and (given := [letter for letter, is_changed in changed.items() if is_changed]):
            raise UsageError(f"-U turns pruning off, so {given[0]} would do nothing. Remove one of them.")
        if self.reduced_error and changed["-C"]:
            raise UsageError("-R prunes by held-out rows, so -C would do nothing. Remove one of them.")
        if not self.reduced_error and (self.pruning_folds, self.pruning_seed) != (3, 1):
            raise UsageError("-N and -Q set up pruning by held-out rows. Add -R, or remove them.")
        if self.confidence > 0.5:
            raise UsageError("-C above 0.5 would prune nothing. Use at most 0.5, or -U for an unpruned tree.")

    def words(self) -> list[str]:
        words = super().words()
        unused = ["-C"] if self.reduced_error else ["-N", "-Q", "-C"] if self.unpruned else ["-N", "-Q"]
        for letter in unused:
            del words[words.index(letter) : words.index(letter) + 2]
        return words

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        return J48Tree.join([self._grow_one(table, sample, report) for sample in samples])

    def _grow_one(self, table: RankedTable, sample: Sample, report: Report) -> J48Tree:
        if not np.bincount(sample.rows, minlength=len(table.data)).all():  # thresholds are values of the sample
            table = RankedTable(sample.dataset(table.data))
            sample = Sample(np.arange(len(sample.rows)), sample.weights)
        settings, held_out = self._settings(table, len(sample.rows)), None
        if self.reduced_error:
            folds, random = self.pruning_folds, JavaRandom(self.pruning_seed)
            sample, held_out = hold_out(
                stratified(sample, table, min(folds, len(sample.rows))), folds, folds - 1, random
            )
        builder, root = grow_tree(table, settings, sample, held_out, report)
        if not (self.reduced_error or self.no_collapse):
            builder.collapse(root)
        if not (self.reduced_error or self.unpruned):
            confidence = max(float(np.float32(self.confidence)), 1e-16)
            z = _normal_quantile(confidence)
            builder.prune_by_confidence(root, sample.rows, sample.weights, confidence, z, not self.no_raising)
        return J48Tree(
            export(builder, [root])[0],
            smoothing=float(self.laplace),
            decimals=None if self.binary else 6,
            is_pruned=not self.unpruned,
        )

    def _settings(self, table: RankedTable, row_count: int) -> GrowthSettings:
        # An attribute with nearly a label for each row has a high gain by chance, which would lift the average.
        counts_in_average = table.is_numeric | (table.label_counts < 0.3 * row_count - 1e-6)
        return GrowthSettings(
            Method.GAIN_RATIO,
            self.min_leaf,
            is_binary=self.binary,
            charges_for_cuts=not self.no_mdl,
            cuts_at_values=not self.midpoints,
            gaps=_gaps(table),
            counts_in_average=counts_in_average | ~counts_in_average[table.inputs].any(),
        )


class _J48Lister(Lister):
    tolerance = 1e-6

    def pair_text(self, tally: Tally, estimate: float) -> str:
        pair = self.weight_and_error(tally, estimate)
        return "/".join(full(math.floor(100 * figure + 0.5) / 100) for figure in pair[: 1 + (pair[1] > 1e-6)])


class J48Tree(PrintedTree, tag="j48-tree"):
    title, lister, scales_leaves = "J48Tree", _J48Lister, True

    is_pruned: bool = False

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "a J48 tree has a numeric class")
        super().check(header)

    def describe(self, header: Header) -> str:
        nodes = self.listing(header)
        return (
            f"J48 {'' if self.is_pruned else 'un'}pruned tree\n------------------\n{outline(nodes, ': ')}\n\n"
            f"Number of Leaves  : \t{sum(node.is_leaf for node in nodes)}\n\nSize of the tree : \t{len(nodes)}\n"
        )


def _gaps(table: RankedTable) -> Floats:
    """How far apart two values must be for a cut between them. In small units the gap shrinks with the spread."""
    starts, counts = table.value_starts[:-1], np.diff(table.value_starts)
    values = np.append(table.values, 0)
    spreads = np.abs(values[starts + counts - 1 - counts // 10] - values[starts + counts // 10])
    return _GAP * np.where(spreads < _SMALLEST_SPREAD, spreads, 1)


def _normal_quantile(tail: float) -> float:
    if tail == 0.25:
        return _Z_OF_DEFAULT  # spares the usual run an import
    from statistics import NormalDist

    return -NormalDist().inv_cdf(tail)
