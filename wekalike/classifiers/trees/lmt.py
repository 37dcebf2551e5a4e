"""Landwehr, Hall and Frank's logistic model tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import Any

import numpy as np

from wekalike.classifiers.linear.additive import (
    FOLD_COUNT,
    Boosting,
    RoundSearch,
    formula_facts,
    formula_text,
    prior_scores,
    run_rounds,
)
from wekalike.classifiers.linear.model import MOST_DECIMALS, decimals_option, sparse_if_many_labels
from wekalike.classifiers.linear.pieces import LinearPieces
from wekalike.classifiers.prepared import PreparedModel, check_preparation
from wekalike.classifiers.softmax import softmax
from wekalike.classifiers.trees.c45 import c45_settings
from wekalike.classifiers.trees.lmt_growing import GrownNode, LogisticGrower
from wekalike.classifiers.trees.model_tree import ModelTree
from wekalike.classifiers.trees.printing import outline
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.structure import TreeNodes
from wekalike.classifiers.trees.weakest_links import error_path, pruned_leaves
from wekalike.core.data import Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, starts_of
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require, require_indices, require_shape
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_MOST_ROUNDS = 200
_PATIENCE = 50


class LMT(Classifier):
    """Grow a tree with a logistic model at each leaf, and prune it by cross-validation.

    Each node refines its parent's model as SimpleLogistic would. Often the best tree is a single leaf.
    """

    example = "wekalike classify LMT datasets/iris.arff -I 1"

    binary: bool = flag("-B", "Test one label against the rest.")
    split_by_residuals: bool = flag("-R", "Choose splits by what the node's model gets wrong, and not as J48 does.")
    search_each_node: bool = flag("-C", "Search for the number of rounds at every node, and not once.")
    absolute_error: bool = flag("-P", "In that search, cross-validate the mean absolute error, and not the error rate.")
    rounds: int = integer("-I", -1, "Rounds of boosting at each node, or -1 to search for them.", low=-1, high=10**9)
    min_split: int = integer("-M", 15, "A node needs more rows than this to be split.", low=0)
    trim: float = real("-W", 0.0, "In each round, leave out the lightest rows up to this share.", low=0, below=1)
    aic: bool = flag("-A", "Search by Akaike's criterion, which is quicker than cross-validation.")
    midpoints: bool = flag("-doNotMakeSplitPointActualValue", "Cut halfway between values, and not at a value.")
    decimals: int = decimals_option(2)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False, weights=False)

    def words(self) -> list[str]:
        words = super().words()
        return words[:-2] if self.decimals == 2 else words

    def train(self, data: Dataset) -> PreparedModel:
        preparation, tested = fit_chain([ReplaceMissingValues(), *[NominalToBinary()] * self.binary], data)
        indicators, inputs = fit_chain([NominalToBinary()], sparse_if_many_labels(tested))
        table, boosting, rows = RankedTable(tested), Boosting(data, inputs, self.trim), np.arange(len(data))
        settings = c45_settings(table, len(data), 2, binary=False, no_mdl=False, midpoints=self.midpoints)
        rounds = self._rounds(boosting, rows)
        keeps_order = isinstance(rounds, RoundSearch) or self.trim > 0
        grower = LogisticGrower(
            table, boosting, rounds, self.min_split, None if self.split_by_residuals else settings, keeps_order
        )
        jobs = [(rows, rows[:0]), *(boosting.folds(rows) if len(data) > max(self.min_split, FOLD_COUNT - 1) else [])]

        def grow(job: tuple[Ints, Ints]) -> Any:
            nodes = grower.grow(*job, step.advance)
            return error_path(nodes, len(job[1])) if len(job[1]) else nodes

        with progress("Growing the trees", sum(len(training) for training, _ in jobs)) as step:
            grown, *paths = parallel_map(grow, jobs)
        tree, kept = _structure(grown, pruned_leaves(grown, paths))
        pieces, path_rounds = _models(tree, kept, len(inputs.attributes))
        model = LogisticTree(
            tree, decimals=6, pieces=pieces, indicators=indicators, rounds=path_rounds, model_decimals=self.decimals
        )
        return PreparedModel(model, preparation)

    def _rounds(self, boosting: Boosting, rows: Ints) -> int | RoundSearch:
        """A number of rounds for every node, or the search that each must make."""
        if self.rounds > 0:
            return self.rounds
        search = RoundSearch(
            "aic" if self.aic else "absolute error" if self.absolute_error else "error rate", _MOST_ROUNDS, _PATIENCE
        )
        if self.search_each_node or not self.rounds:
            return search
        scores = boosting.zero_scores(len(rows))
        with progress("Choosing the number of rounds", (FOLD_COUNT + 1) * _MOST_ROUNDS) as step:
            chosen = boosting.choose_rounds(rows, scores, search, step.advance)
            return run_rounds(boosting.start(rows, len(rows), scores), chosen, step.advance) or search


def _structure(grown: Sequence[GrownNode], is_leaf: Sequence[bool]) -> tuple[TreeNodes, list[GrownNode]]:
    """The pruned tree, and its nodes in its own order, which is level by level."""
    numbers = [0]
    for number in numbers:
        numbers += [] if is_leaf[number] else grown[number].children
    kept = [grown[number] for number in numbers]
    tests = [(not is_leaf[number] and grown[number].test) or (-1, np.nan) for number in numbers]
    child_counts = np.array([0 if is_leaf[number] else len(grown[number].children) for number in numbers])
    return TreeNodes(
        np.zeros(1, np.int32),
        np.array([column for column, _ in tests], np.int32),
        np.array([node.branch for node in kept], np.int32),
        (1 + starts_of(child_counts)[:-1]).astype(np.int32),
        child_counts.astype(np.int32),
        np.array([threshold for _, threshold in tests]),
        np.array([node.tally.sum() / grown[max(0, node.parent)].tally.sum() for node in kept]),
        np.zeros(len(kept)),
        SparseRows.of(np.array([node.tally for node in kept])),
    ), kept


def _models(tree: TreeNodes, nodes: Sequence[GrownNode], width: int) -> tuple[LinearPieces, Ints]:
    """Each node's whole model, and the rounds on the way to it."""
    class_count = tree.tallies.width
    require_memory(16 * len(nodes) * width * class_count, f"The models of {len(nodes)} nodes")
    coefficients, rounds = np.zeros((len(nodes), width, class_count)), np.array([node.rounds for node in nodes])
    intercepts = np.array([node.formula[2] for node in nodes])
    for number, node in enumerate(nodes):
        coefficients[number, node.formula[0]] = node.formula[1]
    for level, parents in tree.levels():
        for array in (coefficients, intercepts, rounds):
            array[level] += array[parents]
    for number in np.flatnonzero(rounds == 0).tolist():
        intercepts[number] = prior_scores(nodes[number].tally)
    return LinearPieces.of(np.arange(width), coefficients, intercepts), rounds


class LogisticTree(ModelTree, tag="logistic-tree"):
    title, node_styles = "LMTree", (" ", " shape=box style=filled")

    indicators: Chain = field(kw_only=True)  # from the columns that are tested to those of the models
    rounds: Ints = field(kw_only=True)  # on the way to each node, with its own
    model_decimals: int = field(kw_only=True)

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and header.target.labels, "the class has no labels")
        super().check(header)
        self.pieces.check(check_preparation(self.indicators, header), len(self.nodes))
        require_shape(self.rounds, (len(self.nodes),), "the rounds of the nodes")
        require_indices(self.rounds, 2**62, "the rounds of a node")
        require(0 <= self.model_decimals <= MOST_DECIMALS, "the number of decimals is out of range")

    def predict(self, data: Dataset) -> Floats:
        return softmax(self.sums(data, self.indicators.apply(sparse_if_many_labels(data))))

    def leaf_name(self, number: int, node: int, parent: int) -> str:
        if node < 0:
            return f"LM_{number}:0/{self.rounds[parent]} (0)"
        own = self.rounds[node] - (self.rounds[parent] if node else 0)
        return f"LM_{number}:{own}/{self.rounds[node]} ({self.nodes.tallies[node : node + 1].values.sum():.0f})"

    def leaf_models(self, header: Header) -> list[dict[str, Any]]:
        models = [formula_facts(header, *formula) for formula in self.pieces.formulas(self.indicators.output(header))]
        return [{"rounds": self.rounds[node], **models[node]} for node in self.leaf_nodes(header)]

    def describe(self, header: Header) -> str:
        nodes, models = self.listing(header), self.leaf_models(header)
        texts = (
            f"LM_{number}:{formula_text(header, each, self.model_decimals)}" for number, each in enumerate(models, 1)
        )
        return (
            f"Logistic model tree \n------------------\n{outline(nodes, ': ')}\n\n"
            f"Number of Leaves  : \t{len(models)}\n\nSize of the Tree : \t{len(nodes)}"
            + "".join("\n" + (next(texts) if node.is_leaf else "") for node in nodes)
        )
