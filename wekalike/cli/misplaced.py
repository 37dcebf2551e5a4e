"""What to say about an option that was given to the wrong command or scheme, or about a value without its option."""

import os
import shlex
from itertools import pairwise

from wekalike.cli.command import Command, may_be_data
from wekalike.cli.commands import COMMANDS, load_command
from wekalike.core import registry
from wekalike.core.errors import excerpt, listing
from wekalike.core.options.declarations import Options
from wekalike.core.options.parser import is_option, options_by_spelling

_TRAINERS = ("classify", "cluster", "associate")
_MOST_NAMES = 5


def misplaced_hint(command: type[Command], name: str) -> str:
    """Empty unless the option exists elsewhere. A single letter has too many meanings for a hint."""
    if len(name) < 3:
        return ""
    entries = registry.entries(command.scheme_kind) if command.scheme_kind else ()
    if schemes := [registry.typed_name(entry) for entry in entries if _any_has(name, entry.load())]:
        return f" It is an option of {_in_words(schemes, 'and')}. Add -h to list the options here."
    trainers = [each for each in _TRAINERS if _shapes_the_run(load_command(each), name)]
    if command.name() == "predict" and trainers:
        return f" Give it to {_in_words(trainers, 'or')} when you train the model."
    if command.name() in _TRAINERS and not trainers and _shapes_the_run(load_command("predict"), name):
        return " It is an option of predict. Save the model with -d, and then run: wekalike predict MODEL DATA"
    owners = [each for each in COMMANDS if _any_has(name, load_command(each), *_default_scheme(load_command(each)))]
    return f" It is an option of {_in_words(owners, 'and')}. Add -h to list the options here." if owners else ""


def stray_word_hint(command: type[Command], words: list[str], stray: str) -> str:
    """For a bare word that the command has no place for. Empty unless an option seems to be missing before it."""
    options = options_by_spelling(command)
    if "-o" in options and options["-o"].is_flag:
        for word in (word for before, word in pairwise(words) if before == "-o" and not is_option(word)):
            if word == stray or not (os.path.exists(word) or registry.lookup(word)):
                return f" Here -o takes no file, as in Weka. To write to one, use --output {_typed(word)}"
    target = options.get("-c")
    if target and not {word.partition("=")[0] for word in words} & set(target.spellings):
        is_name = stray.strip() and not (may_be_data(stray) or stray.isdecimal() or stray.startswith(("weka.", ".")))
        return f" If it is a column, write -c {_typed(stray)}" if is_name and " -" not in stray else ""
    return ""


def _typed(word: str) -> str:
    return shlex.quote(excerpt(word))


def _shapes_the_run(command: type[Command], name: str) -> bool:
    """A command inherits such options from its run, and adds those for output."""
    runs = [base for base in command.__bases__ if issubclass(base, Options) and base is not Command]
    return _any_has(name, *runs, *_default_scheme(command))


def _default_scheme(command: type[Command]) -> list[type[Options]]:
    return [registry.find(command.default_scheme, command.scheme_kind).load()] if command.default_scheme else []


def _any_has(name: str, *owners: type[Options]) -> bool:
    return any(name in options_by_spelling(owner) for owner in owners)


def _in_words(names: list[str], conjunction: str) -> str:
    if len(names) > _MOST_NAMES:
        return listing(names, _MOST_NAMES - 1)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else names[0]
