"""Trees of one test."""

from collections.abc import Sequence

from wekalike.classifiers.trees.growing import Report, Sample, TreeLearner, export, grow_tree, keeps_wekas_order
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.rules import Method, Rules, Ties


class DecisionStump(TreeLearner):
    """Find the one two-way test that best predicts the class.

    Missing values get a branch of their own. It is the usual member of AdaBoostM1.
    """

    example = "wekalike classify DecisionStump datasets/vote.arff"

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        ties = Ties.SORTED_AT_EACH_NODE if keeps_wekas_order(table, samples) else Ties.ANY_ORDER
        rules = Rules(Method.STUMP, max_depth=1, ties=ties, is_binary=True)
        grown = (grow_tree(table, rules, sample, None, report) for sample in samples)
        return TreeModel.join(
            [
                TreeModel("DecisionStump", export(builder, [root])[0], table.offset, decimals=None)
                for builder, root in grown
            ]
        )
