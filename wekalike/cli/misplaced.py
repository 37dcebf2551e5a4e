"""What to say about an option that was given to the wrong command or scheme."""

from wekalike.cli.command import Command
from wekalike.cli.commands import COMMANDS, load_command
from wekalike.core import registry
from wekalike.core.errors import listing
from wekalike.core.options.declarations import Options
from wekalike.core.options.parser import options_by_spelling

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
    owners = [each for each in COMMANDS if _any_has(name, load_command(each), *_default_scheme(load_command(each)))]
    return f" It is an option of {_in_words(owners, 'and')}. Add -h to list the options here." if owners else ""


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
