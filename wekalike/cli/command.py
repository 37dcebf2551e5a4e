"""What every command shares: reading its words, checking its files, and running."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any, ClassVar, NamedTuple

from wekalike.core import registry
from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.lacking import nearest_to_lacking
from wekalike.core.options.declarations import Options, declared, flag, integer
from wekalike.core.options.parser import Collector, collect, is_option, options_by_spelling
from wekalike.core.options.words import split_words
from wekalike.core.schemes.scheme import Scheme

command_line: ContextVar[list[str]] = ContextVar("command_line")  # of the run in progress, for a page to show
HELP_WORDS = ("-h", "--help", "-help", "-info", "-synopsis")


class WekaSpelling(NamedTuple):
    """What Weka's text needs to know of a command line that starts with a Weka class."""

    report: str  # the command's `weka_report`
    options: list[str]  # the scheme's, as typed


weka_spelling: ContextVar[WekaSpelling | None] = ContextVar("weka_spelling", default=None)


class Command(Options, ABC):
    """A command's own options, and what it does. The docstring is its help."""

    usage: ClassVar[str] = ""
    example: ClassVar[str] = ""
    positionals: ClassVar[tuple[str, ...]] = ()  # the options that bare words fill, in order
    scheme_kind: ClassVar[str | None] = None
    default_scheme: ClassVar[str | None] = None
    weka_report: ClassVar[str] = ""  # the module of reports.weka with Weka's own text for this command

    quiet: bool = flag("", "Show no notices and no progress.")
    threads: int | None = integer("", None, "Use at most this many threads. All cores unless given.", low=1, high=1024)

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def default_for(cls, words: Sequence[str]) -> str | None:
        """The scheme to run when none is named. `words` are all that were typed after the command's name."""
        return cls.default_scheme

    @classmethod
    def scheme_defaults(cls, scheme: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Values that this command prefers for a scheme's options. Those that the user has `given` win."""
        return {}

    def other_inputs(self) -> list[str]:
        """The files that the run reads, apart from the values of its file options. No output may replace them."""
        return []

    @abstractmethod
    def run(self, scheme: Any) -> None:
        """`scheme` is None when the command takes none, or has no default and none was named."""


def closing_line() -> str:
    """Weka ends a graph or a list of clusters with a blank line."""
    return "\n" if weka_spelling.get() else ""


def find_scheme(declaration: type[Command], words: list[str]) -> tuple[registry.Entry | None, list[str], list[str]]:
    """The scheme that is named, the options quoted with its name, and the other words.

    Which words are values is unknown until the scheme is, so its name must come before its own options.
    """
    takes_value = {spelling: not option.is_flag for spelling, option in options_by_spelling(declaration).items()}
    bare, position = [], 0
    while declaration.scheme_kind and position < len(words):
        word = words[position]
        if is_option(word) and word.partition("=")[0] not in takes_value and word not in HELP_WORDS:
            break
        if not is_option(word) and word.strip():
            bare.append(position)
        position += 1 + takes_value.get(word, False)
    for position in bare:
        word = words[position]
        name = word.split()[0]
        if registry.lookup(name, declaration.scheme_kind) or not may_be_data(word):
            if not registry.lookup(name) and any(may_be_data(words[each]) for each in bare if each < position):
                _refuse_after_data(declaration, words, word)
            entry = registry.find(name, declaration.scheme_kind)
            return entry, split_words(word)[1:], words[:position] + words[position + 1 :]
    return None, [], words


def _refuse_after_data(declaration: type[Command], words: list[str], word: str) -> None:
    """There, a word that is no scheme is more likely a value that lacks its option."""
    from wekalike.cli.misplaced import stray_word_hint

    if (hint := stray_word_hint(declaration, words, word)) and not nearest_to_lacking(word.rpartition(".")[2]):
        near = suggestion(word, (entry.name for entry in registry.entries(declaration.scheme_kind)))
        raise UsageError(f"There is no {declaration.scheme_kind} named '{excerpt(word)}'.{near}{hint}")


def may_be_data(word: str) -> bool:
    """A mistyped scheme is told from a mistyped file by its lack of a folder and a short ending."""
    name = word.split()[0]
    if word == "-" or os.path.exists(word) or "/" in name or os.sep in name:
        return True
    ending = os.path.splitext(word)[1]
    return not name.startswith(("weka.", ".")) and " -" not in word and 1 < len(ending) <= len(".parquet")


class Parsed(NamedTuple):
    command: Command
    scheme: Scheme | None
    scheme_options: list[str]  # as typed


def parse(declaration: type[Command], entry: registry.Entry | None, word_lists: list[list[str]]) -> Parsed:
    typed = [word for words in word_lists for word in words]
    if entry is None and not _loads_model(typed) and (default := declaration.default_for(typed)):
        entry = registry.find(default, declaration.scheme_kind)
    command = Collector(declaration)
    scheme = Collector(entry.load()) if entry else None
    subject = f"{declaration.name()} {entry.name}" if entry else declaration.name()
    collectors: list[Collector[Any]] = [command, scheme] if scheme else [command]
    hint = partial(_misplaced_hint, declaration)
    bare = [word for words in word_lists for word in collect(words, collectors, subject, misplaced_hint=hint)]
    for word in bare if declaration.scheme_kind else ():
        if registry.lookup(word, declaration.scheme_kind) and not os.path.exists(word):
            raise UsageError(f"Name one scheme, before its options: wekalike {declaration.name()} {word} ...")
    by_name = {option.name: option for option in declared(declaration)}
    for name in declaration.positionals:
        while bare and (by_name[name].repeats or name not in command.values):
            command.store(by_name[name], bare.pop(0))
    if bare:
        from wekalike.cli.misplaced import stray_word_hint

        advice = f" Usage: wekalike {declaration.name()} {declaration.usage}"
        if declaration.scheme_kind in ("clusterer", "associator") and os.path.isfile(bare[0]):
            advice = " To read many files as one table, quote a pattern: 'parts/*.csv'"
        advice = stray_word_hint(declaration, typed, bare[0]) or advice
        raise UsageError(f"The argument '{excerpt(bare[0])}' was not expected.{advice}")
    if entry and scheme:
        scheme.values = {**declaration.scheme_defaults(entry.name, scheme.values), **scheme.values}
    return Parsed(command.build(), scheme.build() if scheme else None, scheme.typed if scheme else [])


def _misplaced_hint(declaration: type[Command], name: str) -> str:
    from wekalike.cli.misplaced import misplaced_hint  # it loads every command

    return misplaced_hint(declaration, name)


def _loads_model(words: list[str]) -> bool:
    """A saved model brings its own scheme, so the default one is not wanted."""
    return any(word.partition("=")[0] in ("-l", "--load") for word in words)


def required(value: str | None, what: str, command: Command) -> str:
    if value is None:
        raise UsageError(f"{command.name()} needs {what}. For example: {command.example}")
    return value
