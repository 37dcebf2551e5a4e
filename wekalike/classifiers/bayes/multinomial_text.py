"""Naive Bayes that cuts text into words itself."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.classifiers.bayes.multinomial import class_totals, multinomial_posterior
from wekalike.classifiers.bayes.posterior import check_class_weights
from wekalike.core.data import Dataset, Header, laplace_shares
from wekalike.core.errors import DataError, listing
from wekalike.core.limits import require_memory
from wekalike.core.monitor import notice, progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, starts_of
from wekalike.core.options.declarations import Options, declared, flag, integer, option, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, Record, require, require_shape
from wekalike.evaluation.draws_loops import java_hash
from wekalike.filters.text.word_columns import WordColumns
from wekalike.filters.text.word_vector import StringToWordVector


def _as_in_the_filter(name: str, help: str) -> Any:
    found = next(each for each in declared(StringToWordVector) if each.name == name)
    return option(found.letter, found.default, help, found.type)


class NaiveBayesMultinomialText(Classifier):
    """Bayes' rule on the words of the text columns, with no filter needed.

    Other columns are not used. A table without text columns has its labels read as text.
    """

    example = "wekalike classify NaiveBayesMultinomialText datasets/messages.arff -lowercase -M 2"
    reads_text = True

    counts: bool = flag("-W", "Count each time that a word occurs in a row, and not only the first.")
    prune_every: int = integer("-P", 0, "Also drop rare words after every so many rows. 0 for never.", low=0)
    min_count: float = real("-M", 3.0, "Drop a word from a class if its count plus 1 is below this.")
    normalize: bool = flag("-normalize", "Scale the counts of each row to one length.")
    length: float = real("-norm", 1.0, "The length for -normalize.", above=0, high=1e6)
    power: float = real("-lnorm", 2.0, "The p of the p-norm that measures that length.", low=0.1, high=20)
    lower_case: bool = flag("-lowercase", "Turn words into lower case.")
    stop_handler: Options = _as_in_the_filter("stop_handler", "Words to leave out, as in StringToWordVector.")
    tokenizer: Options = _as_in_the_filter("tokenizer", "How text is split, as in StringToWordVector.")
    stemmer: Options = _as_in_the_filter("stemmer", "The stemmer, as in StringToWordVector.")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> TextModel:
        data = replace(data, header=self._checked_text(data.header))
        cutting: dict[str, Any] = {
            "stop_handler": self.stop_handler,
            "tokenizer": self.tokenizer,
            "stemmer": self.stemmer,
        }
        finder = StringToWordVector(word_count=2**53, all_classes=True, lower_case=self.lower_case, **cutting)
        columns = finder.train(data)
        amounts = Amounts(self.counts, self.length if self.normalize else 0.0, self.power)
        bags, classes = amounts.of(columns.bags(data), data.weights), data.targets().astype(np.int64)
        counts, arrivals = self._dictionaries(bags, classes, *_occurrences(columns, data), data.header.output_count)
        # A class whose words were all dropped keeps its size from before, or every word would fit it perfectly.
        unpruned = np.bincount(classes[bags.entry_rows()], bags.values, counts.shape[1]) + len(counts)
        sizes = np.where(counts.any(axis=0), counts.sum(axis=0), unpruned.clip(1))
        kept = _in_wekas_order(columns.words, counts, arrivals)
        columns = replace(columns, words=tuple(columns.words[i] for i in kept.tolist()), factors=np.ones(len(kept)))
        return TextModel(columns, amounts, data.class_weights(), counts[kept], sizes)

    def _checked_text(self, header: Header) -> Header:
        shown = _with_text(header)
        if not (names := [a.name for a in shown.attributes if a.is_string and not a.carried]):
            raise DataError(
                f"{self.name} learns from text, and there is no text column. "
                "Read one as text with --string, or use NaiveBayesMultinomial for counts."
            )
        if shown is not header:
            notice(f"{self.name} finds no text column, so it reads these labels as text: {listing(names)}.")
        return shown

    def _dictionaries(
        self, bags: SparseRows, classes: Ints, starts: Ints, words: Ints, count: int
    ) -> tuple[Floats, Ints]:
        """Each word's count in each class, 0 once it is dropped, and the place in the text at which it came in."""
        require_memory(40 * bags.width * count, f"A table of {bags.width} words by {count} classes")
        counts, arrivals = np.zeros((bags.width, count)), np.zeros((bags.width, count), np.int64)
        firsts, places = np.zeros((2, bags.width), np.int64)
        with progress("Counting words by class", len(bags)) as step:
            for part in blocks(len(bags), self.prune_every or len(bags)):
                block, text = bags[part], np.arange(starts[part.start], starts[part.stop])
                text = text[words[text] >= 0][::-1]
                firsts[words[text]] = text  # of several writes to one place, the last stands
                met = np.unique(block.columns) if self.prune_every else np.arange(bags.width)
                places[met] = np.arange(len(met))
                block = SparseRows(block.starts, places[block.columns].astype(np.int32), block.values, len(met))
                is_new = counts[met] == 0
                arrivals[met] = np.where(is_new, firsts[met, None], arrivals[met])
                grown = counts[met] + is_new + class_totals(block, classes[part], np.ones(len(block)), count)
                counts[met] = grown * (grown >= self.min_count)
                step.advance(len(block))
        return counts, arrivals


def _with_text(header: Header) -> Header:
    """A CSV file's short, repeated texts are read as labels. Without other text, those are learned from."""
    if any(a.is_string and not a.carried for a in header.attributes):
        return header
    is_text = [a.is_nominal and index != header.class_index for index, a in enumerate(header.attributes)]
    pairs = zip(header.attributes, is_text, strict=True)
    return replace(header, attributes=tuple(replace(a, kind="string") if text else a for a, text in pairs))


def _occurrences(columns: WordColumns, data: Dataset) -> tuple[Ints, Ints]:
    """Where each row's words start, and the words of one row after another. A stop word is -1."""
    tokens, texts = columns.texts(data)
    lengths, numbers = tokens.of(texts.ravel())
    return starts_of(lengths.reshape(texts.shape).sum(axis=1)), columns.places_of(tokens)[numbers]


def _in_wekas_order(words: tuple[str, ...], counts: Floats, arrivals: Ints) -> Ints:
    """The words that some class keeps, in the order of a Java hash set that was filled class by class."""
    kept = np.flatnonzero(counts.any(axis=1))
    hashes, buckets = np.array([java_hash(words[i]) for i in kept.tolist()], np.int64) % 2**32, 16
    while len(kept) > 0.75 * buckets:
        buckets *= 2
    owners = (counts[kept] > 0).argmax(axis=1)
    return kept[np.lexsort((arrivals[kept, owners], owners, (hashes ^ hashes >> 16) % buckets))]


class Amounts(Record, tag="word-amounts"):
    """How much each word of a row counts for."""

    counts: bool
    length: float  # that rows are scaled to, or 0
    power: float

    def of(self, bags: SparseRows, weights: Floats) -> SparseRows:
        rows = bags.entry_rows()
        values = bags.values * weights[rows] if self.counts else np.ones(len(rows))
        if self.length:
            lengths = np.bincount(rows, values**self.power, len(bags)) ** (1 / self.power)
            values = values * self.length / np.where(lengths > 0, lengths, 1)[rows]
        return replace(bags, values=values)


class TextModel(ClassifierModel, tag="multinomial-text"):
    columns: WordColumns
    amounts: Amounts
    class_weights: Floats
    counts: Floats  # a row for each word and a column for each class; 0 where the class has dropped the word
    sizes: Floats  # of each class's dictionary

    def check(self, header: Header) -> None:
        check_class_weights(self.class_weights, header)
        self.columns.check(_with_text(header))
        require_shape(self.counts, (len(self.columns.words), header.output_count), "the counts of the words")
        require_shape(self.sizes, (header.output_count,), "the sizes of the dictionaries")
        require((self.counts >= 0).all() and (self.sizes > 0).all(), "a count is impossible")
        require(self.amounts.length >= 0 and self.amounts.power > 0, "the rows' length is impossible")

    def predict(self, data: Dataset) -> Floats:
        amounts = self.amounts.of(self.columns.bags(data), data.weights)
        return multinomial_posterior(amounts, np.log(self.counts.clip(1) / self.sizes), self.class_weights)

    def describe(self, header: Header) -> str:
        labels = header.target.labels
        lines = [f"Dictionary size: {len(self.counts)}", "", "The independent frequency of a class", "-" * 38]
        lines += [f"{label}\t{full(weight + 1)}" for label, weight in zip(labels, self.class_weights, strict=True)]
        lines += ["", "The frequency of a word given the class", "-" * 41, "".join(f"{each:>11}\t" for each in labels)]
        shown = {count: f"{full(count) if count else '<laplace=1>':>11}\t" for count in np.unique(self.counts).tolist()}
        for word, row in zip(self.columns.words, self.counts.tolist(), strict=True):
            lines.append("".join(map(shown.__getitem__, row)) + word)
        return "\n".join(lines) + "\n"

    def facts(self, header: Header) -> dict[str, Any]:
        priors = laplace_shares(self.class_weights)
        return {"classes": header.target.labels, "priors": priors, "words": self.columns.words, "counts": self.counts}
