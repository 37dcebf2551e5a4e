"""What sets a few filters apart, for the code that runs filters."""

from abc import abstractmethod

from wekalike.core.data import Dataset, Header
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter


class Deriving(Filter):
    """It can compute a value from the class, or one of any size. In front of a learner, both are prevented."""


class Sparsifying(Filter):
    """Its rows are written as sparse rows, however they were read."""


class Densifying(Filter):
    """Its rows are written in full, even if they were read as sparse rows."""


class SameColumns(FittedFilter):
    """It changes values or rows, and leaves the header as it is."""

    def check(self, header: Header) -> None:
        pass

    def output(self, header: Header) -> Header:
        return header


class BatchFilter(FittedFilter):
    """It treats the second file of batch mode differently from rows that a model is to score."""

    @abstractmethod
    def apply_to_batch(self, data: Dataset) -> Dataset: ...


def filter_batch(fitted: FittedFilter, data: Dataset) -> Dataset:
    return fitted.apply_to_batch(data) if isinstance(fitted, BatchFilter) else fitted.apply(data)
