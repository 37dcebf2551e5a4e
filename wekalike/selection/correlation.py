"""Columns scored by their correlation with the class."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numbers import short
from wekalike.core.options.declarations import flag
from wekalike.selection.contract import ColumnScores, Evaluator, FittedEvaluator
from wekalike.selection.pearson import PearsonColumns


class CorrelationAttributeEval(Evaluator):
    """Score each column by Pearson's correlation with the class.

    Labels count as columns of 0 and 1. Two numeric columns keep their sign, so a strong negative one ranks last.
    """

    example = "wekalike select CorrelationAttributeEval datasets/diabetes.arff"
    title = "Correlation Ranking Filter"

    detailed: bool = flag("-D", "Also list the correlation of each label.")

    def fit(self, data: Dataset) -> FittedEvaluator:
        columns = PearsonColumns(data.labelled().with_class(None))
        each = columns.indicator_correlations(data.header.target_index)
        details = ""
        for index in data.header.inputs if self.detailed else ():
            if (attribute := data.attributes[index]).is_nominal:
                pairs = zip(attribute.labels, each[columns.starts[index] :], strict=False)
                details += f"\n{attribute.name}\n" + "".join(f"\t{label}: {short(r, 6)}\n" for label, r in pairs)
        return ColumnScores(np.add.reduceat(columns.shares * each, columns.starts[:-1]), details + "\n" * self.detailed)

    def describe(self) -> list[str]:
        return ["Detailed output for nominal attributes"] * self.detailed
