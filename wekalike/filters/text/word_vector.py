"""Text turned into a sparse column for each word."""

from dataclasses import replace
from functools import cached_property
from itertools import repeat

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header, running_sum
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, starts_of
from wekalike.core.numerics.cell_maps import side_by_side, with_values
from wekalike.core.options.declarations import Options, choice, columns, flag, integer, option, path, real, text
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.names import distinct_names
from wekalike.filters.text import word_options as parts
from wekalike.filters.text.text_columns import find_text_columns
from wekalike.filters.text.tokens import Cutting, Tokens, tokenize

_BLOCK_WORDS = 100_000
_NO_DICTIONARY = "The words are the names of the new columns, and are saved with a model."


class StringToWordVector(Filter):
    """Replace text by a sparse column for each word.

    The other columns come first, so the class is no longer last. With a class of labels, each class keeps its own
    commonest words.
    """

    example = "wekalike filter StringToWordVector datasets/messages.arff -c last -L -W 20"
    reads_text = True
    refused = {"-dictionary": _NO_DICTIONARY, "-binary-dict": _NO_DICTIONARY}

    chosen: str = columns("-R", "first-last", "The columns to convert. Only string ones change.", long="--columns")
    invert: bool = flag("-V", "Convert all columns but those.")
    prefix: str | None = text("-P", None, "Start the name of each new column with this.")
    word_count: int = integer("-W", 1000, "Words to keep for each class. Ties stay in.", low=1, long="--words")
    prune_rate: float = real("-prune-rate", -1.0, "Only -1 is taken: every word is counted to the end.")
    counts: bool = flag("-C", "Give the number of times that a word occurs, not 1.")
    logarithm: bool = flag("-T", "Take ln(1 + value).")
    idf: bool = flag("-I", "Multiply by ln(rows / rows with the word).")
    normalize: str = choice(
        "-N", "none", "Scale rows to the mean length of the training rows.", {"none": "0", "all": "1", "test": "2"}
    )
    lower_case: bool = flag("-L", "Turn words into lower case.")
    stemmer: Options = option(
        "-stemmer",
        "NullStemmer",
        "Words are not stemmed.",
        parts.Part("stemmers", parts.NullStemmer, advice="stem the text beforehand"),
    )
    stop_handler: Options = option(
        "-stopwords-handler",
        "Null",
        'Weka\'s spelling of --stop-words: "WordsFromFile -stopwords FILE".',
        parts.Part("stopwords", parts.Null, parts.WordsFromFile, advice="for any list, use --stop-words FILE"),
    )
    min_count: int = integer("-M", 1, "Keep only words that occur at least this often in a class.", low=0)
    all_classes: bool = flag("-O", "Apply -W and -M to all rows together, not to each class.")
    tokenizer: parts.Tokenizer = option(
        "-tokenizer",
        "WordTokenizer",
        'How text is cut: "WordTokenizer -delimiters TEXT", "NGramTokenizer -min 1 -max 3" or AlphabeticTokenizer.',
        parts.Part("tokenizers", parts.WordTokenizer, parts.NGramTokenizer, parts.AlphabeticTokenizer),
    )
    stop_words: str | None = path("", "Leave out the words in this file, one on each line, in any letter case.")

    def check(self) -> None:
        if self.prune_rate > 0:
            raise UsageError("Weka's option -prune-rate is not supported: every word is counted exactly. Remove it.")

    def train(self, data: Dataset) -> "WordColumns":
        header = data.header
        chosen = [i for i in find_text_columns(self.name, header, self.chosen, self.invert) if i != header.class_index]
        fitted = WordColumns(
            columns=np.array(chosen, np.int64),
            **self.tokenizer.rules(),
            lower_case=self.lower_case,
            words=(),
            prefix=self.prefix or "",
            counts=self.counts,
            logarithm=self.logarithm,
            factors=np.zeros(0),
            length=0.0,
            scales_training=self.normalize == "all",
        )
        by_class = header.class_index is not None and header.target.is_nominal and not self.all_classes
        classes = data.targets() if by_class else np.zeros(len(data))
        counted = np.flatnonzero(~np.isnan(classes))
        tokens, texts = fitted.texts(data)
        words = self._dictionary(tokens, texts[counted], classes[counted])
        fitted = replace(fitted, words=words, factors=np.ones(len(words)))
        if not words or (not self.idf and self.normalize == "none"):
            return fitted
        bags = fitted.bags(data)
        if self.idf:
            fitted = replace(fitted, factors=np.log(len(counted) / np.bincount(bags.take(counted).columns)))
        if self.normalize != "none":
            fitted = replace(fitted, length=running_sum(_lengths(fitted.weighed(bags))) / len(data))
        return fitted

    def _dictionary(self, tokens: Tokens, texts: Ints, classes: Floats) -> tuple[str, ...]:
        files = filter(None, [self.stop_words, *vars(self.stop_handler).values()])
        stop = set().union(*map(parts.read_stop_words, files))
        allowed = np.array([word.lower() not in stop for word in tokens.words], bool) if stop else True
        order = np.argsort(classes, kind="stable")
        kept: dict[str, None] = {}
        for rows in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
            counts = np.zeros(len(tokens.words), np.int64)
            for part in _row_blocks(tokens, len(rows), 10 * _BLOCK_WORDS):
                counts += np.bincount(tokens.of(texts[rows[part]].ravel())[1], minlength=len(counts))
            counts *= allowed
            least, used = max(self.min_count, 1), counts[counts > 0]
            if len(used) > self.word_count:
                least = max(least, np.partition(used, -self.word_count)[-self.word_count])
            own = [tokens.words[number] for number in np.flatnonzero(counts >= least).tolist()]
            kept |= dict.fromkeys(sorted(own, key=lambda word: word.encode("utf-16-be")))
        return tuple(kept)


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

    def check(self, header: Header) -> None:
        require_shape(self.columns, (self.columns.size,), "the text columns")
        require_indices(self.columns, len(header.attributes), "a text column")
        require(all(header.attributes[i].is_string for i in self.columns), "a text column holds no text")
        require(1 <= self.shortest <= self.longest <= parts.LONGEST_NGRAM, "the n-grams have an impossible length")
        require_shape(self.factors, (len(self.words),), "the words' factors")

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
        cutting = Cutting(self.delimiters, self.letters_only, self.shortest, self.longest, self.lower_case)
        firsts = starts_of(np.array([len(each) for each in labels], np.int64))
        codes = data.select(self.columns.tolist()).matrix() + firsts[:-1]
        return tokenize(labels, cutting), np.nan_to_num(codes, nan=firsts[-1]).astype(np.int64)

    def bags(self, data: Dataset) -> SparseRows:
        """How often each row has each word."""
        (tokens, texts), width = self.texts(data), len(self.words)
        places = {word: place for place, word in enumerate(self.words)}
        table = np.fromiter(map(places.get, tokens.words, repeat(-1)), np.int64, len(tokens.words))

        def count(part: slice) -> SparseRows:
            lengths, numbers = tokens.of(texts[part].ravel())
            found, origins = table[numbers], np.arange(part.stop - part.start + 1) << 32
            keys = np.repeat(np.repeat(origins[:-1], texts.shape[1]), lengths) + found
            keys, counts = np.unique(keys[found >= 0], return_counts=True)
            step.advance(part.stop - part.start)
            return SparseRows(np.searchsorted(keys, origins), keys.astype(np.int32), counts.astype(np.float64), width)

        with progress("Counting words", len(data)) as step:
            return SparseRows.stack(parallel_map(count, _row_blocks(tokens, len(data), _BLOCK_WORDS) or [slice(0, 0)]))

    def weighed(self, bags: SparseRows) -> SparseRows:
        values = bags.values if self.counts else np.ones(len(bags.values))
        if self.logarithm:
            values = np.log(1 + values)
        return with_values(bags, values * self.factors[bags.columns] if (self.factors != 1).any() else values)

    def _convert(self, data: Dataset, length: float) -> Dataset:
        words = self.weighed(self.bags(data))
        if length:
            words = with_values(words, words.values * length / np.repeat(_lengths(words), np.diff(words.starts)))
        others = data.select(self._others(data.header)).cells
        cells = side_by_side(SparseRows.of(others), words)
        return replace(data, header=self.output(data.header), cells=cells)

    def _others(self, header: Header) -> list[int]:
        return sorted(set(range(len(header.attributes))) - set(self.columns.tolist()))

    @cached_property
    def _attributes(self) -> list[Attribute]:
        return [Attribute(self.prefix + word) for word in self.words]


def _row_blocks(tokens: Tokens, rows: int, words: int) -> list[slice]:
    """Runs of rows with about that many words in each."""
    return blocks(rows, min(words, words * len(tokens.starts) // (len(tokens.numbers) + 1) + 1))


def _lengths(rows: SparseRows) -> Floats:
    return np.sqrt(np.bincount(rows.entry_rows(), rows.values**2, len(rows)))
