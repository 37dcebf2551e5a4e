"""What the filters share that work out new columns from single old ones."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.names import distinct_names


class DerivedColumns(FittedFilter):
    """The new columns stand where their source stood."""

    sources: Ints  # the old column of each new one, in rising order
    suffixes: tuple[str, ...]  # what each new column adds to its source's name
    keeps_sources: bool

    @abstractmethod
    def values(self, data: Dataset) -> Iterable[Floats]:
        """Each new column."""

    def check(self, header: Header) -> None:
        require_shape(self.sources, (len(self.suffixes),), "the sources of the new columns")
        require_indices(self.sources, len(header.attributes), "the source of a new column")
        require(header.class_index not in self.sources.tolist(), "a column is derived from the class")

    def origins(self, header: Header) -> list[int]:
        old_of = [*range(len(header.attributes)), *self.sources.tolist()]
        return [old_of[column] for column in self._order(header)]

    def output(self, header: Header) -> Header:
        names = header.names
        new = [Attribute(f"{names[i]}_{suffix}") for i, suffix in zip(self.sources, self.suffixes, strict=True)]
        widened = replace(header, attributes=distinct_names([*header.attributes, *new], range(len(names))))
        return widened.select(self._order(header)) if new else header

    def apply(self, data: Dataset) -> Dataset:
        return self.joined(data, self.values(data))

    def joined(self, data: Dataset, columns: Iterable[Floats]) -> Dataset:
        if not self.suffixes:
            return data
        new = {index: (Attribute(""), values) for index, values in enumerate(columns, len(data.attributes))}
        widened = data.widened(len(new)).with_columns(new)
        return replace(widened.select(self._order(data.header)), header=self.output(data.header))

    def _order(self, header: Header) -> list[int]:
        """The columns of the output, where the new ones are numbered after the old."""
        count, sources = len(header.attributes), self.sources.tolist()
        dropped = set() if self.keeps_sources else set(sources)
        old_of = [*range(count), *sources]
        return sorted((column for column in range(len(old_of)) if column not in dropped), key=old_of.__getitem__)
