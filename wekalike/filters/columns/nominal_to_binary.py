"""Labels turned into columns of 0 and 1."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.frozen import kept_with
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SparseRows, starts_of
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import columns, flag
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.names import distinct_names


class Binarizer(Filter):
    refused = {"-spread-attribute-weight": "wekalike has no column weights. Remove the option."}

    as_labels: bool = flag("-N", "Make the new columns nominal, with the labels f and t.")
    all_labels: bool = flag("-A", "Give a column with two labels two new columns, not one.")

    def indicators(self, header: Header, chosen: list[int]) -> "Indicators":
        converted = np.zeros(len(header.attributes), bool)
        converted[[i for i in chosen if header.attributes[i].is_nominal and i != header.class_index]] = True
        sources, places = [], []
        for index, attribute in enumerate(header.attributes):
            own = [-1]
            if converted[index]:
                count = len(attribute.labels)
                own = list(range(count)) if count > 2 or self.all_labels else [1] if count == 2 else [-1]
            sources += [index] * len(own)
            places += own
        no_ranks = np.zeros(0, np.int64)
        return Indicators(converted, np.array(sources, np.int64), np.array(places, np.int64), no_ranks, self.as_labels)


class NominalToBinary(Binarizer):
    """Replace each nominal column by a column of 0 and 1 for each label.

    A column with two labels gives one new column. The class is left alone.
    """

    spares_class = True
    example = "wekalike filter NominalToBinary datasets/weather.nominal.arff -c last"

    chosen: str = columns("-R", "first-last", "The columns to convert.", long="--columns")
    invert: bool = flag("-V", "Convert all columns except those in -R.")

    def train(self, data: Dataset) -> "Indicators":
        return self.indicators(data.header, data.header.find_columns(self.chosen, invert=self.invert))


class SupervisedToBinary(Binarizer):
    """Replace each nominal column by columns of 0 and 1, ordered by a numeric class.

    With a numeric class, k labels are ranked by their mean class and give k - 1 columns, each of which is 1
    from one rank upwards. With a nominal class this is the unsupervised filter.
    """

    is_supervised = True
    example = "wekalike filter supervised.NominalToBinary datasets/weather.numeric.arff -c humidity"

    def train(self, data: Dataset) -> "Indicators":
        header = data.header
        if header.target.is_nominal:
            return self.indicators(header, header.inputs)
        if self.as_labels and not any(a.is_nominal and len(a.labels) > 2 for a in header.attributes):
            return self.indicators(header, [])
        data = data.labelled()
        weighted = data.targets() * data.weights
        converted = np.array([attribute.is_nominal for attribute in header.attributes], bool)
        sources, places, ranks = [], [], []
        for index, attribute in enumerate(header.attributes):
            count = len(attribute.labels) if attribute.is_nominal else 0
            own = list(range(1, count)) if attribute.is_nominal else [-1]
            sources += [index] * len(own)
            places += own
            if count:
                slots = np.nan_to_num(data.column(index), nan=count).astype(np.int64)
                weights, totals = (np.bincount(slots, each, count + 1)[:count] for each in (data.weights, weighted))
                overall = totals.sum() / weights.sum() if weights.any() else 0.0
                means = np.divide(totals, weights, out=np.full(count, overall), where=weights > 0)
                ranks += np.argsort(weka_order(means)).tolist()
        arrays = (np.array(each, np.int64) for each in (sources, places, ranks))
        return Indicators(converted, next(arrays), next(arrays), next(arrays), self.as_labels)


class Indicators(FittedFilter, tag="indicators"):
    """New column j comes from column `sources[j]`. It is a copy where `places[j]` is -1.

    Otherwise it is 1 for the label at that place, or, with `ranks`, for the labels of that rank and above.
    """

    converted: Bools
    sources: Ints
    places: Ints
    ranks: Ints  # for the labels of each converted column in turn, or empty
    as_labels: bool

    def check(self, header: Header) -> None:
        require_shape(self.converted, (len(header.attributes),), "the converted columns")
        require_shape(self.places, (self.sources.size,), "the indicators")
        require_indices(self.sources, len(header.attributes), "an indicator's column")
        require(self.sources.ndim == 1 and (np.diff(self.sources) >= 0).all(), "the indicators are out of order")
        require(all(header.attributes[i].is_nominal for i in np.flatnonzero(self.converted)), "numbers are converted")
        require((np.bincount(self.sources)[self.sources[self.places < 0]] == 1).all(), "a column is copied twice")
        counts = self._label_counts(header)
        require(((self.places >= -1) & (self.places < counts[self.sources])).all(), "an indicator has no label")
        require(self.ranks.shape in ((0,), (counts.sum(),)), "the label ranks have the wrong length")
        if header.class_index is not None:
            require(not self.converted[header.class_index] and header.class_index in self.sources, "the class is lost")

    def output(self, header: Header) -> Header:
        first_ranks = starts_of(self._label_counts(header))
        attributes, copies = [], np.bincount(self.sources)
        for source, place in zip(self.sources.tolist(), self.places.tolist(), strict=True):
            attribute = header.attributes[source]
            if place >= 0:
                shown = [place]
                if len(self.ranks):
                    shown = np.argsort(self.ranks[first_ranks[source] : first_ranks[source + 1]])[place:].tolist()
                name = attribute.name + "=" + ",".join(attribute.labels[label] for label in shown)
                if not self.as_labels:
                    attribute = Attribute(name)
                elif len(self.ranks) or copies[source] > 1 or len(attribute.labels) != 2:
                    attribute = Attribute(name, "nominal", ("f", "t"))
            elif self.converted[source] and not self.as_labels:
                attribute = Attribute(attribute.name)
            attributes.append(attribute)
        class_index = None if header.class_index is None else int(np.searchsorted(self.sources, header.class_index))
        return Header(header.relation, distinct_names(attributes, np.flatnonzero(self.places < 0)), class_index)

    def apply(self, data: Dataset) -> Dataset:
        if not self.converted.any():
            return data
        header = kept_with(self, "output", lambda: self.output(data.header), data.header)
        if isinstance(data.cells, SparseRows):
            return replace(data, header=header, cells=self._sparse(data, data.cells))
        require_memory(8 * len(data) * len(self.sources), f"Turning labels into {len(self.sources)} columns")
        cells = self._ranked(data).take(self.sources, axis=1)
        tested = self.places >= 0
        test = np.greater_equal if len(self.ranks) else np.equal
        np.copyto(cells, test(cells, self.places), where=tested & ~np.isnan(cells))
        return replace(data, header=header, cells=cells)

    def _label_counts(self, header: Header) -> Ints:
        return np.array([len(attribute.labels) for attribute in header.attributes], np.int64) * self.converted

    def _ranked(self, data: Dataset) -> Floats:
        if not len(self.ranks):
            return data.matrix()
        cells, first_ranks = data.matrix().copy(), starts_of(self._label_counts(data.header))
        for index in np.flatnonzero(self.converted):
            cells[:, index] = recode(cells[:, index], self.ranks[first_ranks[index] : first_ranks[index + 1]])
        return cells

    def _sparse(self, data: Dataset, cells: SparseRows) -> SparseRows:
        """Copies and the one column of a two-label attribute keep their entries. Only the rest are filled in."""
        alone = np.bincount(self.sources, minlength=cells.width)[self.sources] == 1
        kept = alone & ((self.places < 0) | ((self.places == 1) & (len(self.ranks) == 0)))
        part = cells.select(self.sources[kept])
        rows, positions, values = [part.entry_rows()], [np.flatnonzero(kept)[part.columns]], [part.values]
        first_ranks = starts_of(self._label_counts(data.header))
        for source in np.unique(self.sources[~kept]).tolist():
            codes = cells.column(source)
            if len(self.ranks):
                codes = recode(codes, self.ranks[first_ranks[source] : first_ranks[source + 1]])
            # Each row fills one run of the source's columns: its own, those up to its rank, or all when missing.
            first, last = np.searchsorted(self.sources, [source, source + 1]).tolist()
            missing, own = np.isnan(codes), first + np.nan_to_num(codes).astype(np.int64) - self.places[first]
            begins = np.where(missing | bool(len(self.ranks)), first, own.clip(first, last))
            lengths = np.where(missing, last, (own + 1).clip(first, last)) - begins
            starts = starts_of(lengths)
            rows.append(np.repeat(np.arange(len(codes)), lengths))
            positions.append(np.arange(starts[-1]) + np.repeat(begins - starts[:-1], lengths))
            values.append(np.where(missing[rows[-1]], np.nan, 1.0))
        entries = np.concatenate(rows), np.concatenate(positions), np.concatenate(values)
        return SparseRows.from_entries(*entries, (len(data), len(self.sources)))
