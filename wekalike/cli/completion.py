"""What the shell offers after a command: schemes, options and their values."""

from click.shell_completion import CompletionItem

from wekalike.cli.command import Command, find_scheme
from wekalike.core import registry
from wekalike.core.errors import UsageError
from wekalike.core.options.parser import options_by_spelling


def complete(command: type[Command], words: list[str], incomplete: str) -> list[CompletionItem]:
    try:
        named = find_scheme(command, words)[0]
    except UsageError:
        named = None
    default = command.default_for(words)
    entry = named or (registry.lookup(default) if default else None)
    owners = [command, entry.load()] if entry else [command]
    options = {name: option for owner in owners for name, option in options_by_spelling(owner).items()}
    awaited = options.get(words[-1]) if words else None
    if awaited and not awaited.is_flag:
        offers = dict.fromkeys(awaited.type.choices, "")
        files = awaited.type.metavar == "FILE"
    elif incomplete.startswith("-"):
        return [CompletionItem(name, help=o.help) for name, o in options.items() if name.startswith(incomplete)]
    else:
        entries = registry.entries(command.scheme_kind) if command.scheme_kind and not named else ()
        offers = {
            each.full_name if incomplete.startswith("weka.") else registry.typed_name(each): "" for each in entries
        }
        if command.positionals and not words:
            first = next(option for option in options.values() if option.name == command.positionals[0])
            offers |= dict.fromkeys(first.type.choices, "")
        files = bool(command.positionals)
    matches = [CompletionItem(name) for name in offers if name.lower().startswith(incomplete.lower())]
    # Shells cannot mix words with file names, so files are offered where no word fits.
    return matches or ([CompletionItem(incomplete, type="file")] if files else [])
