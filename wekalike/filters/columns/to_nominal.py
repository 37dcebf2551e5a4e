"""Numbers and text taken as labels."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import columns, flag
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.columns.bins import USUAL_DECIMALS, ColumnPoints, distinct_texts, packed
from wekalike.filters.columns.sorted_columns import for_sorted_columns
from wekalike.filters.text.text_columns import find_text_columns
from wekalike.formats.text.dates import format_dates


class NumericToNominal(Filter):
    """Turn each distinct number in a column into a label.

    This changes the class too, if it is among the columns. In later rows, a number that is new becomes missing.
    """

    example = "wekalike filter NumericToNominal datasets/cpu.arff -R CACH,CHMIN"

    chosen: str = columns("-R", "first-last", "The columns to convert. Only numeric ones change.", long="--columns")
    invert: bool = flag("-V", "Convert all columns except those in -R.")

    def train(self, data: Dataset) -> "NumberLabels":
        found = data.header.find_columns(self.chosen, invert=self.invert)
        chosen = sorted(i for i in found if data.attributes[i].is_numeric)
        distinct = for_sorted_columns(data, chosen, lambda block: [_distinct(values) for values, _ in block.each()])
        return NumberLabels(*packed(len(data.attributes), chosen, distinct))


class NumberLabels(ColumnPoints, tag="number-labels"):
    """The points are the numbers that have a label."""

    def output(self, header: Header) -> Header:
        attributes = list(header.attributes)
        for index in np.flatnonzero(self.chosen).tolist():
            attribute = attributes[index]
            labels = _date_labels(attribute, self.points_of(index)) if attribute.kind == "date" else self._texts[index]
            attributes[index] = Attribute(attribute.name, "nominal", tuple(labels))
        return replace(header, attributes=tuple(attributes))

    def apply(self, data: Dataset) -> Dataset:
        cells = self.placed(data.cells, exact=True)
        return _mention_unseen(data, replace(data, header=self.output(data.header), cells=cells))

    @cached_property
    def _texts(self) -> list[list[str]]:
        return [distinct_texts(self.points_of(i).tolist(), USUAL_DECIMALS) for i in range(len(self.chosen))]


def _distinct(rising: Floats) -> Floats:
    return rising[np.diff(rising, prepend=-np.inf) > 0] + 0.0  # adding 0 turns -0 into 0


def _date_labels(attribute: Attribute, values: Floats) -> list[str]:
    texts = format_dates(values, attribute.date_format)
    return texts if len(set(texts)) == len(texts) else np.datetime_as_string(values.astype("datetime64[ms]")).tolist()


class StringToNominal(Filter):
    """Turn each distinct text in a string column into a label.

    The labels are in order of first appearance. In later rows, a text that is new becomes missing.
    """

    example = "wekalike filter StringToNominal datasets/messages.arff -R first"
    reads_text = True

    chosen: str = columns("-R", "last", "The columns to convert. Only string ones change.", long="--columns")
    invert: bool = flag("-V", "Convert all columns except those in -R.")

    def train(self, data: Dataset) -> "TextLabels":
        chosen, label_lists = find_text_columns(self.name, data.header, self.chosen, self.invert), []
        for index in chosen:
            codes, texts = data.column(index), data.attributes[index].labels
            used = dict.fromkeys(codes[~np.isnan(codes)].astype(np.int64).tolist())
            label_lists.append(tuple(dict.fromkeys(texts[code] for code in used)))
        return TextLabels(np.array(chosen, np.int64), tuple(label_lists))


class TextLabels(FittedFilter, tag="text-labels"):
    columns: Ints
    labels: tuple[tuple[str, ...], ...]

    def check(self, header: Header) -> None:
        require_shape(self.columns, (len(self.labels),), "the text columns")
        require_indices(self.columns, len(header.attributes), "a text column")
        require(all(header.attributes[i].is_string for i in self.columns), "a text column holds no text")

    def output(self, header: Header) -> Header:
        for index, labels in zip(self.columns.tolist(), self.labels, strict=True):
            header = header.with_attribute(index, Attribute(header.attributes[index].name, "nominal", labels))
        return header

    def apply(self, data: Dataset) -> Dataset:
        header, changes = self.output(data.header), {}
        for index, labels in zip(self.columns.tolist(), self.labels, strict=True):
            codes: dict[str, float] = {label: code for code, label in enumerate(labels)}
            table = [codes.get(text, np.nan) for text in data.attributes[index].labels]
            changes[index] = header.attributes[index], recode(data.column(index), table)
        return _mention_unseen(data, data.with_columns(changes))


def _mention_unseen(before: Dataset, after: Dataset) -> Dataset:
    if np.isnan(after.stored_values()).sum() > np.isnan(before.stored_values()).sum():
        notice("Some values did not occur in the rows that the filter was trained on, so they count as missing.")
    return after
