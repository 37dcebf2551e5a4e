"""Texts as sequences of numbered words."""

import re
import threading
from functools import lru_cache
from itertools import chain, pairwise
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Ints, SmallInts, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.filters.text.stop_words import StopList
from wekalike.filters.text.token_loops import cut_words, number_spans
from wekalike.filters.text.word_options import stems

_BLOCK_CHARACTERS = 2**22
_NO_UTF8 = b"\xff"
_cutting = threading.Lock()


class Cutting(NamedTuple):
    """A word is a run of `shortest` to `longest` pieces between delimiters, joined by spaces."""

    delimiters: str
    letters_only: bool  # everything but A to Z and a to z delimits
    shortest: int
    longest: int
    lower_case: bool
    stemmer: str
    stopped: StopList  # before stemming, which would hide them from the list. Such a word becomes ""


class Tokens(NamedTuple):
    """Text t holds the words `numbers[starts[t] : starts[t + 1]]`. An empty text is added at the end."""

    words: list[str]
    starts: Ints
    numbers: SmallInts

    def of(self, texts: Ints) -> tuple[Ints, SmallInts]:
        """How many words each of those texts has, and the words of one after another."""
        lengths = self.starts[texts + 1] - self.starts[texts]
        firsts = starts_of(lengths)
        return lengths, self.numbers[np.arange(firsts[-1]) + np.repeat(self.starts[texts] - firsts[:-1], lengths)]


def tokenize(columns: tuple[tuple[str, ...], ...], cutting: Cutting) -> Tokens:
    """The texts of the columns in turn. All folds share their columns' texts, so these are cut only once."""
    with _cutting:
        return _tokenize(columns, cutting)


@lru_cache(maxsize=2)
def _tokenize(columns: tuple[tuple[str, ...], ...], cutting: Cutting) -> Tokens:
    texts = [*chain.from_iterable(columns), ""]
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) * (cutting.longest - cutting.shortest + 1)
    require_memory(2 * int(sizes.sum()), "Cutting the text into words", "Use fewer rows or shorter n-grams.")
    edges = np.flatnonzero(np.diff(np.cumsum(sizes) // _BLOCK_CHARACTERS, prepend=-1, append=-1))

    def cut(bounds: tuple[int, int]) -> Tokens:
        part = _cut_block(texts[bounds[0] : bounds[1]], cutting)
        step.advance(bounds[1] - bounds[0])
        return part

    with progress("Cutting text into words", len(texts)) as step:
        parts = parallel_map(cut, list(pairwise(edges.tolist())))
    known: dict[str, int] = {}
    for part in parts:
        words = map(str.lower, part.words) if cutting.lower_case else part.words
        part.numbers[:] = np.array([known.setdefault(word, len(known)) for word in words], np.int32)[part.numbers]
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
    tokens = Tokens(list(known), starts, np.concatenate([part.numbers for part in parts]))
    return _stemmed(tokens, cutting) if cutting.stemmer else tokens


def _stemmed(tokens: Tokens, cutting: Cutting) -> Tokens:
    known: dict[str, int] = {}
    pairs = zip(stems(tokens.words, cutting.stemmer), cutting.stopped.stops(tokens.words), strict=True)
    table = np.array([known.setdefault("" if is_stopped else stem, len(known)) for stem, is_stopped in pairs], np.int32)
    return Tokens(list(known), tokens.starts, table[tokens.numbers])


def _cut_block(texts: list[str], cutting: Cutting) -> Tokens:
    encoded = [text.encode(errors="replace") for text in texts]
    if wide := [re.escape(each.encode(errors="replace")) for each in cutting.delimiters if not each.isascii()]:
        pattern = re.compile(b"|".join(wide))
        encoded = [pattern.sub(_NO_UTF8, text) for text in encoded]
    separates = np.full(256, cutting.letters_only, np.uint8)
    separates[list(cutting.delimiters.encode("ascii", "ignore") + _NO_UTF8)] = True
    if cutting.letters_only:
        separates[list(ascii_letters.encode())] = False
    bounds = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    spaced, piece_starts, firsts = cut_words(b"".join(encoded), bounds, separates)
    if cutting.longest == 1:
        numbers, words = number_spans(spaced, piece_starts[:-1], piece_starts[1:] - 1)
        return Tokens(words, firsts, numbers)
    left = np.repeat(firsts[1:], np.diff(firsts)) - np.arange(firsts[-1])
    pieces, extra = np.nonzero(left[:, None] >= np.arange(cutting.shortest, cutting.longest + 1))
    starts, ends = piece_starts[pieces], piece_starts[pieces + cutting.shortest + extra] - 1
    numbers, words = number_spans(spaced, starts, ends)
    return Tokens(words, np.searchsorted(pieces, firsts), numbers)
