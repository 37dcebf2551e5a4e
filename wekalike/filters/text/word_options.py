"""The parts that Weka plugs into StringToWordVector, and its tokenizers and stemmers."""

from typing import Any

from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.options.declarations import Options, declared, integer, text
from wekalike.core.options.parser import collect_all
from wekalike.core.options.value_types import ValueType
from wekalike.core.options.words import join_words, split_words

LONGEST_NGRAM = 20


class Tokenizer(Options):
    def rules(self) -> dict[str, Any]:
        """The fields of WordColumns that say what a word is."""
        return {"delimiters": "", "letters_only": False, "shortest": 1, "longest": 1} | vars(self)


class WordTokenizer(Tokenizer):
    delimiters: str = text("-delimiters", " \r\n\t.,;:'\"()?!", "The characters between words.")


class NGramTokenizer(WordTokenizer):
    longest: int = integer("-max", 3, "The most words in a run.", low=1, high=LONGEST_NGRAM)
    shortest: int = integer("-min", 1, "The fewest words in a run.", low=1, high=LONGEST_NGRAM)

    def check(self) -> None:
        if self.shortest > self.longest:
            raise UsageError("NGramTokenizer's -min is above its -max. Lower -min.")


class AlphabeticTokenizer(Tokenizer):
    def rules(self) -> dict[str, Any]:
        return super().rules() | {"letters_only": True}


class Stemmer(Options):
    """`language` is a Snowball algorithm, or "" for none."""

    @property
    def language(self) -> str:
        return ""


class NullStemmer(Stemmer):
    pass


class SnowballStemmer(Stemmer):
    algorithm: str = text("-S", "porter", "The language, or porter for the older English stemmer.")

    def check(self) -> None:
        if self.language not in (known := stemmer_names()):
            hint = suggestion(self.algorithm, known) or f" Choose from {', '.join(known)}."
            raise UsageError(f"There is no stemmer '{excerpt(self.algorithm)}'.{hint}")

    @property
    def language(self) -> str:
        return self.algorithm.lower()


def stemmer_names() -> list[str]:
    from Stemmer import algorithms

    return algorithms()


def stems(words: list[str], language: str) -> list[str]:
    """Each word of an n-gram is stemmed."""
    from Stemmer import Stemmer as Snowball

    stemmer = Snowball(language, maxCacheSize=0)
    return [" ".join(stemmer.stemWords(word.split(" "))) if " " in word else stemmer.stemWord(word) for word in words]


class Part(ValueType):
    """One of some classes in a package of Weka's, quoted with its options."""

    metavar = "NAME"

    def __init__(self, package: str, *classes: type[Options], advice: str = "") -> None:
        self._package, self._classes = package, classes
        self.choices = tuple(each.__name__ for each in classes)
        self.allowed = " or ".join(self.choices) + (f" ({advice})" if advice else "")

    def convert(self, value: Any) -> Options:
        if isinstance(value, self._classes):
            return value
        name, *words = split_words(str(value))
        owner = {each.__name__.lower(): each for each in self._classes}[name.rpartition(".")[2].lower()]
        return collect_all(words, owner, owner.__name__).build()

    def show(self, value: Options) -> str:
        words = [f"weka.core.{self._package}.{type(value).__name__}"]
        for each in declared(type(value)):
            for given in getattr(value, each.name) if each.repeats else [getattr(value, each.name)]:
                words += [each.letter, each.type.show(given)]
        return join_words(words)
