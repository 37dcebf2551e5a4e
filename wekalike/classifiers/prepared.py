"""A model behind the filters that its scheme always applies."""

from wekalike.core.data import Dataset, Header
from wekalike.core.schemes.model import require
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.filters.chain import Chain


class PreparedModel(ClassifierWrapper, tag="prepared-model"):
    """It reads as the inner model does, with no word about the filters."""

    preparation: Chain

    def passed(self, data: Dataset) -> Dataset:
        return self.preparation.apply(data)

    def inner(self, header: Header) -> Header:
        return self.preparation.output(header)

    def check(self, header: Header) -> None:
        check_preparation(self.preparation, header)
        super().check(header)


def check_preparation(preparation: Chain, header: Header) -> Header:
    """The columns that leave the filters of a loaded model, among which the class must be unchanged."""
    preparation.check(header)
    output = preparation.output(header)
    require(output.class_index is not None and output.target == header.target, "the filters change the class")
    return output
