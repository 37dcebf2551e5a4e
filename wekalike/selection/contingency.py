"""Columns scored by the table of their labels against the class."""

from abc import abstractmethod
from typing import ClassVar

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Accepts
from wekalike.selection.contract import ColumnScores, Evaluator, FittedEvaluator
from wekalike.selection.label_columns import Association, LabelColumns


class _TableEvaluator(Evaluator):
    separate: ClassVar[str] = "separate"  # as Weka's report spells it

    missing_apart: bool = flag(
        "-M", "Treat missing as a value of its own. Otherwise such rows are divided among the other values."
    )

    @property
    def binarizes(self) -> bool:
        return False

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def check_data(self, data: Dataset) -> None:
        if data.header.class_index is not None and data.header.target.is_numeric:
            raise DataError(
                f"{self.name} needs a class of labels, and '{data.header.target.name}' is numeric. "
                "Name another column with -c, read it as labels with --nominal, or use CfsSubsetEval."
            )

    def fit(self, data: Dataset) -> FittedEvaluator:
        columns, target = LabelColumns(data, binarize=self.binarizes), data.header.target_index
        found = columns.shared_with(target, missing_apart=self.missing_apart, shares_from_complete=True)
        return ColumnScores(self.scores(found))

    @abstractmethod
    def scores(self, found: Association) -> Floats: ...

    def describe(self) -> list[str]:
        lines = [f"Missing values treated as {self.separate}"] * self.missing_apart
        return lines + ["Numeric attributes are just binarized"] * self.binarizes


class _BinarizingEvaluator(_TableEvaluator):
    binarize: bool = flag("-B", "Split each numeric column into zero and non-zero, instead of binning it.")

    @property
    def binarizes(self) -> bool:
        return self.binarize


class InfoGainAttributeEval(_BinarizingEvaluator):
    """Score each column by the bits of information that it gives about the class.

    Numbers are first binned as supervised.Discretize -E would bin them.
    """

    example = "wekalike select InfoGainAttributeEval datasets/vote.arff"
    title = "Information Gain Ranking Filter"

    def scores(self, found: Association) -> Floats:
        return found.gain


class GainRatioAttributeEval(_TableEvaluator):
    """Score each column by its information gain, divided by its own entropy.

    Unlike the plain gain, this does not favour columns with many labels.
    """

    example = "wekalike select GainRatioAttributeEval datasets/vote.arff"
    title = "Gain Ratio feature evaluator"

    def scores(self, found: Association) -> Floats:
        return found.gain_ratio


class SymmetricalUncertAttributeEval(_TableEvaluator):
    """Score each column by the share of information that it has in common with the class, from 0 to 1."""

    example = "wekalike select SymmetricalUncertAttributeEval datasets/vote.arff"
    title = "Symmetrical Uncertainty Ranking Filter"

    def scores(self, found: Association) -> Floats:
        return found.uncertainty


class ChiSquaredAttributeEval(_BinarizingEvaluator):
    """Score each column by the chi-squared statistic of its table against the class."""

    example = "wekalike select ChiSquaredAttributeEval datasets/vote.arff"
    title, separate = "Chi-squared Ranking Filter", "seperate"

    def scores(self, found: Association) -> Floats:
        return found.chi_squared
