"""Columns scored by what each tells about the class."""

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Accepts
from wekalike.selection.contract import Evaluator, FittedEvaluator
from wekalike.selection.label_columns import LabelColumns


class InfoGainAttributeEval(Evaluator):
    """Score each column by the bits of information that it gives about the class.

    Numbers are first binned as supervised.Discretize -E would bin them.
    """

    example = "wekalike select InfoGainAttributeEval datasets/vote.arff"
    title = "Information Gain Ranking Filter"

    missing_apart: bool = flag("-M", "Take missing as a value of its own. Otherwise such rows are shared out.")
    binarize: bool = flag("-B", "Tell numbers only from zero, and do not bin them.")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def check_data(self, data: Dataset) -> None:
        if data.header.class_index is not None and data.header.target.is_numeric:
            raise DataError(
                f"{self.name} needs a class of labels, and '{data.header.target.name}' is numeric. "
                "Name another column with -c, read it as labels with --nominal, or use CfsSubsetEval."
            )

    def fit(self, data: Dataset) -> FittedEvaluator:
        columns = LabelColumns(data, binarize=self.binarize)
        gains, _ = columns.shared_with(
            data.header.target_index, missing_apart=self.missing_apart, shares_from_complete=True
        )
        return Gains(gains)

    def describe(self) -> list[str]:
        lines = ["Missing values treated as separate"] * self.missing_apart
        return lines + ["Numeric attributes are just binarized"] * self.binarize


class Gains(FittedEvaluator):
    def __init__(self, gains: Floats) -> None:
        self.scores = gains
