"""A fitted dictionary, which turns text into a sparse column for each of its words."""

from dataclasses import replace
from functools import cached_property
from itertools import repeat

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.expressions.operations import is_pattern
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, starts_of
from wekalike.core.numerics.cell_maps import side_by_side, with_values
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.names import distinct_names
from wekalike.filters.text import word_options as parts
from wekalike.filters.text.stop_words import StopList
from wekalike.filters.text.telling import Telling
from wekalike.filters.text.tokens import Cutting, Tokens, tokenize

_BLOCK_WORDS = 100_000


class WordColumns(FittedFilter, tag="word-columns"):
    columns: Ints
    delimiters: str
    letters_only: bool
    shortest: int
    longest: int
    lower_case: bool
    words: tuple[str, ...]
    prefix: str
    counts: bool
    logarithm: bool
    factors: Floats  # for each word
    length: float  # that rows are scaled to, or 0
    scales_training: bool
    stemmer: str = ""
    stop_words: tuple[str, ...] = ()  # only with a stemmer; otherwise they are simply not among the words
    stop_patterns: tuple[str, ...] = ()
    telling: Telling = ()  # for reports: each class with its most telling words

    def check(self, header: Header) -> None:
        require_shape(self.columns, (self.columns.size,), "the text columns")
        require_indices(self.columns, len(header.attributes), "a text column")
        require(all(header.attributes[i].is_string for i in self.columns), "a text column holds no text")
        require(1 <= self.shortest <= self.longest <= parts.LONGEST_NGRAM, "the n-grams have an impossible length")
        require_shape(self.factors, (len(self.words),), "the words' factors")
        require(not self.stemmer or self.stemmer in parts.stemmer_names(), "the stemmer is unknown")
        require(all(map(is_pattern, self.stop_patterns)), "a stop word's pattern is faulty")

    def output(self, header: Header) -> Header:
        others = header.select(self._others(header))
        attributes = distinct_names([*others.attributes, *self._attributes], range(len(others.attributes)))
        return replace(others, attributes=attributes)

    def apply(self, data: Dataset) -> Dataset:
        return self._convert(data, self.length)

    def apply_to_training(self, data: Dataset) -> Dataset:
        return self._convert(data, self.length if self.scales_training else 0)

    def texts(self, data: Dataset) -> tuple[Tokens, Ints]:
        """The words of every text that `data` knows, and the texts of each row."""
        labels = tuple(data.attributes[index].labels for index in self.columns)
        rules = self.delimiters, self.letters_only, self.shortest, self.longest, self.lower_case, self.stemmer
        cutting = Cutting(*rules, StopList(self.stop_words, self.stop_patterns))
        firsts = starts_of(np.array([len(each) for each in labels], np.int64))
        codes = data.select(self.columns.tolist()).matrix() + firsts[:-1]
        return tokenize(labels, cutting), np.nan_to_num(codes, nan=firsts[-1]).astype(np.int64)

    def places_of(self, tokens: Tokens) -> Ints:
        """Where each of their words stands in the dictionary, or -1."""
        places = {word: place for place, word in enumerate(self.words)}
        return np.fromiter(map(places.get, tokens.words, repeat(-1)), np.int64, len(tokens.words))

    def bags(self, data: Dataset) -> SparseRows:
        """How often each row has each word."""
        (tokens, texts), width = self.texts(data), len(self.words)
        table = self.places_of(tokens)

        def count(part: slice) -> SparseRows:
            lengths, numbers = tokens.of(texts[part].ravel())
            found, origins = table[numbers], np.arange(part.stop - part.start + 1) << 32
            keys = np.repeat(np.repeat(origins[:-1], texts.shape[1]), lengths) + found
            keys, counts = np.unique(keys[found >= 0], return_counts=True)
            step.advance(part.stop - part.start)
            return SparseRows(np.searchsorted(keys, origins), keys.astype(np.int32), counts.astype(np.float64), width)

        with progress("Counting words", len(data)) as step:
            return SparseRows.stack(parallel_map(count, row_blocks(tokens, len(data), _BLOCK_WORDS) or [slice(0, 0)]))

    def weighed(self, bags: SparseRows) -> SparseRows:
        values = bags.values if self.counts else np.ones(len(bags.values))
        if self.logarithm:
            values = np.log(1 + values)
        return with_values(bags, values * self.factors[bags.columns] if (self.factors != 1).any() else values)

    def _convert(self, data: Dataset, length: float) -> Dataset:
        words = self.weighed(self.bags(data))
        if length:
            words = with_values(words, words.values * length / np.repeat(row_lengths(words), np.diff(words.starts)))
        others = data.select(self._others(data.header)).cells
        cells = side_by_side(SparseRows.of(others), words)
        return replace(data, header=self.output(data.header), cells=cells)

    def _others(self, header: Header) -> list[int]:
        return sorted(set(range(len(header.attributes))) - set(self.columns.tolist()))

    @cached_property
    def _attributes(self) -> list[Attribute]:
        return [Attribute(self.prefix + word) for word in self.words]


def row_blocks(tokens: Tokens, rows: int, words: int) -> list[slice]:
    """Runs of rows with about that many words in each."""
    return blocks(rows, min(words, words * len(tokens.starts) // (len(tokens.numbers) + 1) + 1))


def row_lengths(rows: SparseRows) -> Floats:
    return np.sqrt(np.bincount(rows.entry_rows(), rows.values**2, len(rows)))
