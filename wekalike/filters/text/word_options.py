"""The parts that Weka plugs into StringToWordVector: tokenizers, stemmers and stop lists."""

from typing import Any

from wekalike.core.errors import LocatedError, UsageError, excerpt
from wekalike.core.options.declarations import Options, declared, integer, path, text
from wekalike.core.options.parser import Collector, collect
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


class NullStemmer(Options):
    pass


class Null(Options):
    pass


class WordsFromFile(Options):
    file: str | None = path("-stopwords", "A file of words, one on each line.")

    def check(self) -> None:
        if self.file is None:
            raise UsageError('WordsFromFile needs a file. Write: "WordsFromFile -stopwords FILE"')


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
        collector = Collector(owner)
        if stray := collect(words, [collector], owner.__name__):
            raise UsageError(f"{owner.__name__} cannot use '{excerpt(stray[0])}'. Options start with a dash.")
        return collector.build()

    def show(self, value: Options) -> str:
        options = [word for each in declared(type(value)) for word in (each.letter, str(getattr(value, each.name)))]
        return join_words([f"weka.core.{self._package}.{type(value).__name__}", *options])


def read_stop_words(file: str) -> set[str]:
    """In lower case. Lines that start with # are comments."""
    try:
        with open(file, encoding="utf-8-sig") as lines:
            return {line.strip().lower() for line in lines if not line.startswith("#")}
    except OSError as error:
        raise LocatedError(f"{error.strerror}. Check the path of the stop words.", file) from None
    except UnicodeDecodeError:
        raise LocatedError("This is not UTF-8 text. Save the stop words as UTF-8.", file) from None
