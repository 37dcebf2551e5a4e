"""StringToWordVector, which chooses the words of a dictionary."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, running_sum
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import choice, columns, flag, integer, option, path, real, text
from wekalike.filters.text import word_options as parts
from wekalike.filters.text.stop_words import STOP_HANDLERS, StopHandler, StopList, stop_list_named
from wekalike.filters.text.telling import can_tell, row_groups, telling_words
from wekalike.filters.text.text_columns import find_text_columns
from wekalike.filters.text.tokens import Tokens
from wekalike.filters.text.word_columns import WordColumns, row_blocks, row_lengths
from wekalike.filters.traits import Sparsifying

_BLOCK_WORDS = 1_000_000
_NO_DICTIONARY = "The words are the names of the new columns, and are saved with a model."


class StringToWordVector(Sparsifying):
    """Replace text by a sparse column for each word.

    The other columns come first, so the class is no longer last. With a class of labels, each class keeps its own
    commonest words.
    """

    example = "wekalike filter StringToWordVector datasets/messages.arff -c last -L -W 20"
    reads_text = True
    refused = {"-dictionary": _NO_DICTIONARY, "-binary-dict": _NO_DICTIONARY}

    chosen: str = columns("-R", "first-last", "The columns to convert. Only string ones change.", long="--columns")
    invert: bool = flag("-V", "Convert all columns except those in -R.")
    prefix: str | None = text("-P", None, "Start the name of each new column with this.")
    word_count: int = integer("-W", 1000, "Words to keep for each class, plus any ties.", low=1, long="--words")
    prune_rate: float = real("-prune-rate", -1.0, "Must be -1, because every word is counted exactly.")
    counts: bool = flag("-C", "Give the number of times that a word occurs, not 1.")
    logarithm: bool = flag("-T", "Take ln(1 + value).")
    idf: bool = flag("-I", "Multiply by ln(rows / rows with the word).")
    normalize: str = choice(
        "-N", "none", "Scale rows to the mean length of the training rows.", {"none": "0", "all": "1", "test": "2"}
    )
    lower_case: bool = flag("-L", "Turn words into lower case.")
    stemmer: parts.Stemmer = option(
        "-stemmer",
        "NullStemmer",
        'Weka\'s spelling of --stem, which does not change the case: "SnowballStemmer -S english".',
        parts.Part("stemmers", parts.NullStemmer, parts.SnowballStemmer, advice="in short, --stem english"),
    )
    stop_handler: StopHandler = option(
        "-stopwords-handler",
        "Null",
        'Weka\'s spelling of --stop-words: "WordsFromFile -stopwords FILE".',
        STOP_HANDLERS,
    )
    min_count: int = integer("-M", 1, "Keep only words that occur at least this often in a class.", low=0)
    all_classes: bool = flag("-O", "Apply -W and -M to all rows together, not to each class.")
    tokenizer: parts.Tokenizer = option(
        "-tokenizer",
        "WordTokenizer",
        'How text is split: "WordTokenizer -delimiters TEXT", "NGramTokenizer -min 1 -max 3" or AlphabeticTokenizer.',
        parts.Part("tokenizers", parts.WordTokenizer, parts.NGramTokenizer, parts.AlphabeticTokenizer),
    )
    stop_words: str | None = path("", "Leave out a language's commonest words, or those in a file, one on each line.")
    stem: str | None = text("", None, "Reduce words to their stems, in lower case.", metavar="LANGUAGE")

    def check(self) -> None:
        if self.prune_rate > 0:
            raise UsageError("Weka's option -prune-rate is not supported: every word is counted exactly. Remove it.")
        if self.stem and parts.SnowballStemmer(algorithm=self.stem) and self.stemmer.language:
            raise UsageError("--stem and -stemmer both name a stemmer. Keep one.")

    def train(self, data: Dataset) -> WordColumns:
        header = data.header
        chosen = [i for i in find_text_columns(self.name, header, self.chosen, self.invert) if i != header.class_index]
        stop_list = self.stop_handler.stop_list()
        if self.stop_words:
            stop_list = stop_list.joined(stop_list_named(self.stop_words))
        stemmer = (self.stem or self.stemmer.language).lower()
        fitted = WordColumns(
            columns=np.array(chosen, np.int64),
            **self.tokenizer.rules(),
            lower_case=self.lower_case or bool(self.stem),
            words=(),
            prefix=self.prefix or "",
            counts=self.counts,
            logarithm=self.logarithm,
            factors=np.zeros(0),
            length=0.0,
            scales_training=self.normalize == "all",
            stemmer=stemmer,
            stop_words=stop_list.words if stemmer else (),
            stop_patterns=stop_list.patterns if stemmer else (),
        )
        by_class = header.class_index is not None and header.target.is_nominal and not self.all_classes
        (names, groups), (tokens, texts) = row_groups(data), fitted.texts(data)
        counted = np.flatnonzero(~np.isnan(groups)) if by_class else np.arange(len(data))
        counts = _word_counts(tokens, texts, groups if by_class or can_tell(names) else np.zeros(len(data)), stop_list)
        labelled = {group: own for group, own in counts.items() if group >= 0}
        words = self._dictionary(
            tokens, list(labelled.values()) if by_class else [_pooled(list(counts.values()), len(tokens.words))]
        )
        telling = telling_words(tokens.words, {names[i]: own for i, own in labelled.items()}) if can_tell(names) else ()
        fitted = replace(fitted, words=words, factors=np.ones(len(words)), telling=telling)
        if not words or (not self.idf and self.normalize == "none"):
            return fitted
        bags = fitted.bags(data)
        if self.idf:
            fitted = replace(fitted, factors=np.log(len(counted) / np.bincount(bags.take(counted).columns)))
        if self.normalize != "none":
            fitted = replace(fitted, length=running_sum(row_lengths(fitted.weighed(bags))) / len(data))
        return fitted

    def _dictionary(self, tokens: Tokens, counts: list[tuple[Ints, Ints]]) -> tuple[str, ...]:
        kept: dict[str, None] = {}
        for numbers, own in counts:
            least = self.min_count
            if len(own) > self.word_count:
                least = max(least, np.partition(own, -self.word_count)[-self.word_count])
            words = [tokens.words[number] for number in numbers[own >= least].tolist()]
            is_ascii = "".join(words).isascii()  # and so in Java's order without being encoded
            kept |= dict.fromkeys(sorted(words, key=None if is_ascii else lambda word: word.encode("utf-16-be")))
        return tuple(kept)


def _word_counts(tokens: Tokens, texts: Ints, groups: Floats, stop_list: StopList) -> dict[int, tuple[Ints, Ints]]:
    """For each group that has rows, the numbers of its words and how often each occurs. Group -1 is the NaN rows."""
    allowed = ~np.array(stop_list.stops(tokens.words), bool) if any(stop_list) else np.ones(len(tokens.words), bool)
    if "" in tokens.words:
        allowed[tokens.words.index("")] = False
    groups, found = np.nan_to_num(groups, nan=-1), {}
    order = np.argsort(groups, kind="stable")
    for rows in filter(len, np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)):
        counts = np.zeros(len(tokens.words), np.int64)
        for part in row_blocks(tokens, len(rows), _BLOCK_WORDS):
            counts += np.bincount(tokens.of(texts[rows[part]].ravel())[1], minlength=len(counts))
        numbers = np.flatnonzero(counts * allowed)
        found[int(groups[rows[0]])] = numbers, counts[numbers]
    return found


def _pooled(counts: list[tuple[Ints, Ints]], width: int) -> tuple[Ints, Ints]:
    totals = np.zeros(width, np.int64)
    for numbers, own in counts:
        totals[numbers] += own
    return np.flatnonzero(totals), totals[totals > 0]
