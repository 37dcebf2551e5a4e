"""What M5P and M5Rules share: their options, and growing, pruning and smoothing one model tree."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.linear.model import MOST_DECIMALS, decimals_for, decimals_option
from wekalike.classifiers.linear.pieces import LinearPieces
from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.c45 import least_gaps
from wekalike.classifiers.trees.growing import Report, keeps_wekas_order
from wekalike.classifiers.trees.m5_loops import M5Grower, NodeRegression
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method, Ties
from wekalike.classifiers.trees.structure import TreeNodes
from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_sums
from wekalike.core.limits import require_memory
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import Record, require
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.nominal_to_binary import SupervisedToBinary
from wekalike.filters.columns.remove import KeptColumns
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_SMOOTHING = 15
_WORK_IN_A_CALL = 2e8


class M5Wording(Record, tag="m5-wording"):
    """How a model was made, as far as its text tells."""

    is_pruned: bool
    is_smoothed: bool
    has_means: bool
    decimals: int

    def check(self, header: Header) -> None:
        require(header.target.is_numeric and 0 <= self.decimals <= MOST_DECIMALS, "the class or the decimals are wrong")

    def title(self) -> str:
        return f"M5 {'' if self.is_pruned else 'un'}pruned {'regression' if self.has_means else 'model'}"

    def figures(self, count: float, error: float) -> str:
        return f"{int(count)}" + ("" if np.isnan(error) else f"/{short(100 * error, max(0, self.decimals - 1))}%")

    def formula(self, header: Header, model: dict[str, Any]) -> str:
        def signed(value: float, decimals: int) -> str:
            return f"{'-' if value < 0 else '+'} {short(abs(value), decimals)}"

        decimals = decimals_for(header, self.decimals)
        terms = [
            f"\n\t{(signed if place else short)(value, decimals(name, value))} * {name} "
            for place, (name, value) in enumerate(zip(model["columns"], model["coefficients"].tolist(), strict=True))
        ]
        return f"{header.target.name} = {''.join(terms)}\n\t{signed(model['intercept'], self.decimals)}"


def model_facts(header: Header, pieces: LinearPieces, counts: Floats, errors: Floats) -> list[dict[str, Any]]:
    return [
        {"columns": names, "coefficients": values[:, 0], "intercept": intercepts[0], "weight": n, "relative_error": e}
        for (names, values, intercepts), n, e in zip(pieces.formulas(header), counts, errors, strict=True)
    ]


class FittedTree(NamedTuple):
    nodes: TreeNodes
    pieces: LinearPieces  # a model for each node
    errors: Floats  # of each node's unsmoothed model, as a share of the root's deviation; NaN if that is 0
    starts: Ints  # of each node's rows in `leaf_order`
    leaf_order: SmallInts
    root_order: Ints


class M5(Classifier):
    ignored = {**HOUSEKEEPING, "-L": 0}
    refused = {"-kuenzel-et-al-split-selection": "Splits are chosen as M5 does. Remove the option."}

    unpruned: bool = flag("-N", "Do not prune.")
    unsmoothed: bool = flag("-U", "Do not blend a leaf's model with the models above it.")
    means: bool = flag("-R", "Predict a mean at each leaf, and not a linear model.")
    min_split: float = real("-M", 4.0, "A node with fewer rows is not split.", low=0)
    decimals: int = decimals_option()

    def accepts(self) -> Accepts:
        return Accepts(nominal_class=False, weights=False)

    def wording(self) -> M5Wording:
        return M5Wording(not self.unpruned, not self.unsmoothed, self.means, self.decimals)

    def prepare(self, data: Dataset) -> tuple[Chain, RankedTable, Ints]:
        """The filters, the table that they give, and its rows shuffled."""
        chain, data = fit_chain([ReplaceMissingValues(), SupervisedToBinary()], data)
        sums = column_sums(data)
        varying = KeptColumns(np.union1d(np.flatnonzero(sums.low < sums.high), [data.header.target_index]))
        return Chain((*chain.steps, varying)), RankedTable(varying.apply(data)), JavaRandom(1).permutation(len(data))

    def fit_tree(self, table: RankedTable, rows: Ints, report: Report) -> FittedTree:
        sample = Sample(rows, np.ones(len(rows)))
        ties = Ties.SORTED_AT_EACH_NODE if keeps_wekas_order(table, [sample]) else Ties.ANY_ORDER
        gaps = least_gaps(table, 1e-6)
        settings = GrowthSettings(Method.OWN, self.min_split, ties=ties, meets_other_rows=False, gaps=gaps)
        grower = M5Grower(table.columns, len(rows), settings, report)
        grower.root_order = root_order = rows.copy()
        grown = TreeNodes(*grower.export([grower.grow(sample.rows, sample.weights)])[:-1])
        counts, leaf_order = grown.tallies.values[::3].astype(np.int64), grower.leaf_order(len(rows))
        starts, levels = np.zeros(len(grown), np.int64), list(grown.levels())
        for nodes, parents in levels:
            starts[nodes] = starts[parents] + grown.branches[nodes] * (counts[parents] - counts[nodes])
        used = np.unique(grown.attributes[(grown.attributes >= 0) & (not self.means)])
        models, errors = _fit_models(table, grown, used, leaf_order, starts, counts)
        deviation = float(table.targets[rows].std()) if np.ptp(table.targets[rows]) else np.nan
        is_leaf = np.zeros(len(grown), bool) if self.unpruned else _better_as_leaf(grown, models, errors, deviation)
        tree, kept = grown.pruned(is_leaf)
        models = models[kept] if self.unsmoothed else _smoothed(tree, models[kept])
        pieces = LinearPieces.of(used.astype(np.int64), models[:, :-1, None], models[:, -1:] + table.offset)
        errors = np.sqrt(errors[kept] / counts[kept]) / (deviation or np.nan)
        return FittedTree(tree, pieces, errors, starts[kept], leaf_order, root_order)


def _fit_models(
    table: RankedTable, tree: TreeNodes, used: SmallInts, leaf_order: SmallInts, starts: Ints, counts: Ints
) -> tuple[Floats, Floats]:
    """Each node's coefficients and then its intercept, and its squared error. It may use the columns tested below."""
    require_memory(16 * (len(leaf_order) + len(used)) * len(used), f"Linear models on {len(used)} columns")
    offered = tree.attributes[:, None] == used
    for nodes, parents in reversed(list(tree.levels())):
        offered[parents[::2]] |= offered[nodes][::2] | offered[nodes][1::2]
    models, errors = np.zeros((len(tree), len(used) + 1)), np.zeros(len(tree))
    regression = NodeRegression(table.columns, leaf_order, used)
    for part in blocks(len(tree), 1 + int(_WORK_IN_A_CALL / (len(leaf_order) + len(used) ** 2) / (1 + len(used) ** 2))):
        regression.fit_nodes(starts[part], counts[part], offered[part].view(np.uint8), models[part], errors[part])
        stop_if_abandoned()
    return models, errors


def _better_as_leaf(tree: TreeNodes, models: Floats, errors: Floats, deviation: float) -> Bools:
    counts, is_leaf = tree.tallies.values[::3], np.zeros(len(tree), bool)

    def charge(nodes: Ints | slice, errors: Floats, parameters: Floats) -> Floats:
        spare = counts[nodes] - parameters
        factors = np.where(spare > 0, (counts[nodes] + 2 * parameters) / spare.clip(1), 10)
        return np.sqrt(errors / counts[nodes]) * factors

    # Of each node's own model, and from the bottom up of its pruned subtree.
    totals = np.stack([errors, np.count_nonzero(models[:, :-1], axis=1) + 1.0])
    own_charges = charge(slice(None), *totals)
    for nodes, parents in reversed(list(tree.levels())):
        tests, below = parents[::2], totals[:, nodes][:, ::2] + totals[:, nodes][:, 1::2] + [[0], [1]]
        is_leaf[tests] = (own_charges[tests] <= charge(tests, *below)) | (own_charges[tests] < 1e-5 * deviation)
        totals[:, tests] = np.where(is_leaf[tests], totals[:, tests], below)
    return is_leaf


def _smoothed(tree: TreeNodes, models: Floats) -> Floats:
    """On the way up from a node of n rows, a model becomes (n·model + 15·the parent's own)/(n + 15)."""
    counts, own_shares, inherited = tree.tallies.values[::3, None], np.ones((len(tree), 1)), np.zeros_like(models)
    for nodes, parents in tree.levels():
        unit = own_shares[parents] / (counts[nodes] + _SMOOTHING)
        own_shares[nodes] = unit * counts[nodes]
        inherited[nodes] = inherited[parents] + unit * _SMOOTHING * models[parents]
    return own_shares * models + inherited
