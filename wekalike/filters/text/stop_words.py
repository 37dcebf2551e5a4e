"""Words that are left out of a dictionary, and the handlers by which Weka names them."""

import os
from typing import NamedTuple

from wekalike.core.errors import LocatedError, UsageError, suggestion
from wekalike.core.expressions.operations import Unfit, pattern_of
from wekalike.core.options.declarations import Options, option, path
from wekalike.filters.text.word_options import Part

# The `stopwords` package has these languages too, but its lists lack words as common as the Spanish "de" and "que".
_SNOWBALL_LISTS = os.path.join(os.path.dirname(__file__), "snowball_stop_words.txt")


class StopList(NamedTuple):
    words: tuple[str, ...] = ()  # in lower case, and sorted
    patterns: tuple[str, ...] = ()

    def joined(self, other: "StopList") -> "StopList":
        return StopList(tuple(sorted({*self.words, *other.words})), self.patterns + other.patterns)

    def stops(self, words: list[str]) -> list[bool]:
        """Whether each word is stopped, in any letter case."""
        lower = list(map(str.lower, words))
        found = list(map(set(self.words).__contains__, lower))
        for pattern in map(pattern_of, self.patterns):
            found = [stopped or bool(pattern.fullmatch(word)) for stopped, word in zip(found, lower, strict=True)]
        return found


def stop_list_named(name: str) -> StopList:
    """The words of a file, or else those of a language."""
    if os.path.exists(name) or not name.isalpha():
        return _listed(_lines(name))
    for language, *words in map(str.split, _lines(_SNOWBALL_LISTS)):
        if language == name.lower():
            return _listed(words)
    import stopwords

    if name.lower() not in stopwords.AVAILABLE_LANGUAGES:
        languages = sorted(stopwords.AVAILABLE_LANGUAGES)
        hint = suggestion(name, languages) or f" The languages are {', '.join(languages)}."
        raise UsageError(f"--stop-words takes a file or a language, and '{name}' is neither.{hint}")
    return _listed(stopwords.get_stopwords(name.lower()))


def _listed(words: list[str]) -> StopList:
    return StopList(tuple(sorted({word.lower() for word in words if word})))


def _lines(file: str) -> list[str]:
    """Lines that start with # are comments."""
    try:
        with open(file, encoding="utf-8-sig") as lines:
            return [line for line in map(str.strip, lines) if line and not line.startswith("#")]
    except OSError as error:
        raise LocatedError(f"{error.strerror}. Check the path of the stop words.", file) from None
    except UnicodeDecodeError:
        raise LocatedError("This is not UTF-8 text. Save the stop words as UTF-8.", file) from None


class StopHandler(Options):
    def stop_list(self) -> StopList:
        return StopList()


class Null(StopHandler):
    pass


class WordsFromFile(StopHandler):
    file: str | None = path("-stopwords", "A file with an entry on each line.")

    def check(self) -> None:
        if self.file is None:
            name = type(self).__name__
            raise UsageError(f'{name} needs a file. Write: "{name} -stopwords FILE"')

    def stop_list(self) -> StopList:
        return _listed(_lines(str(self.file)))


class RegExpFromFile(WordsFromFile):
    def stop_list(self) -> StopList:
        patterns = tuple(_lines(str(self.file)))
        try:
            list(map(pattern_of, patterns))
        except Unfit as problem:
            raise LocatedError(str(problem), str(self.file)) from None
        return StopList(patterns=patterns)


_ADVICE = "for a built-in list, use --stop-words english"


class MultiStopwords(StopHandler):
    handlers: tuple[StopHandler, ...] = option(
        "-stopwords",
        (),
        "A handler, quoted with its options. Repeat for more.",
        Part("stopwords", Null, WordsFromFile, RegExpFromFile, advice=_ADVICE),
        repeats=True,
    )

    def stop_list(self) -> StopList:
        joined = StopList()
        for handler in self.handlers:
            joined = joined.joined(handler.stop_list())
        return joined


STOP_HANDLERS = Part("stopwords", Null, WordsFromFile, RegExpFromFile, MultiStopwords, advice=_ADVICE)
