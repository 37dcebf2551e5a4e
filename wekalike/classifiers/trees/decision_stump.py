"""Trees of one test."""

from collections.abc import Sequence

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.growing import Report, TreeLearner, best_split, keeps_wekas_order
from wekalike.classifiers.trees.listing import Lister
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.printing import PrintedTree
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method, Ties
from wekalike.core.data import Header
from wekalike.core.numbers import full


class DecisionStump(TreeLearner):
    """Find the one two-way test that best predicts the class.

    Missing values get a branch of their own. It is the usual member of AdaBoostM1.
    """

    example = "wekalike classify DecisionStump datasets/vote.arff"

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        ties = Ties.SORTED_AT_EACH_NODE if keeps_wekas_order(table, samples) else Ties.ANY_ORDER
        settings = GrowthSettings(Method.STUMP, ties=ties, is_binary=True)
        stumps = [best_split(table, settings, sample) for sample in samples]
        return StumpModel.join([StumpModel(nodes, table.offset, decimals=None) for nodes in stumps])


class _StumpLister(Lister):
    def leaf_text(self, node: int, parent: int, estimate: float, prediction: str | float | None) -> str:
        return full(prediction) if isinstance(prediction, float) else str(prediction)


class StumpModel(PrintedTree, tag="decision-stump"):
    title, lister, has_missing_branch = "DecisionStump", _StumpLister, True

    def describe(self, header: Header) -> str:
        (root, *branches), labels = self.listing(header), header.target.labels
        leaves = [(f"{root.text} {node.branch}", node) for node in branches] or [("any row", root)]
        text = "Decision Stump\n\nClassifications\n\n" + "".join(f"{test} : {node.text}\n" for test, node in leaves)
        if header.target.is_nominal:
            text += "\nClass distributions\n\n"
            for test, leaf in leaves:
                node = leaf if leaf.tally else root
                shares = (full(node.tally.get(index, 0) / node.weight) for index in range(len(labels)))
                text += test + "\n" + "\t".join(labels) + "\t\n" + "\t".join(shares) + "\t\n"
        return text
