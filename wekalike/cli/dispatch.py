"""From the words of a command line to the run of a command."""

import gc
from collections.abc import Iterator, Sequence

from wekalike.cli.command import HELP_WORDS, Command, command_line, find_scheme, parse
from wekalike.cli.commands import as_command, load_command
from wekalike.cli.terminal import TerminalMonitor
from wekalike.core.errors import UsageError
from wekalike.core.monitor import monitored_by
from wekalike.core.options.declarations import READ_FILE, WRITTEN_FILE, Options, declared, groups
from wekalike.core.parallel.threads import using_threads
from wekalike.formats.output import STANDARD_STREAM, all_or_nothing, check_outputs


def dispatch(words: list[str]) -> None:
    if not words or words[0].startswith("-"):  # a run does not import click, which would add a tenth to a small one
        from wekalike.cli.overview import answer

        answer(words)
        return
    name, *rest = as_command(words)
    declaration = load_command(name)
    gc.freeze()
    gc.enable()
    execute(declaration, rest)


def execute(declaration: type[Command], typed: Sequence[str]) -> None:
    entry, scheme_words, words = find_scheme(declaration, list(typed))
    if any(word in HELP_WORDS for word in (*words, *scheme_words)):
        from wekalike.cli.help import help_text

        print(help_text(declaration, entry))
        return
    command, scheme = parse(declaration, entry, [scheme_words, words])
    files = [found for owner in (command, scheme) if owner for found in _files(owner)]
    if files.count((STANDARD_STREAM, False)) > 1:
        raise UsageError("Standard input can be read only once. Give the other table as a file.")
    check_outputs([path for path, writes in files if writes], [path for path, writes in files if not writes])
    with using_threads(command.threads), TerminalMonitor(command.quiet) as monitor, monitored_by(monitor):
        command_line.set([declaration.name(), *typed])
        with all_or_nothing():
            command.run(scheme)


def _files(owner: Options) -> Iterator[tuple[str, bool]]:
    """Each file that the options name, and whether it will be written."""
    for option in declared(type(owner)):
        value = getattr(owner, option.name)
        for each in value if option.repeats else [value]:
            if isinstance(each, Options):
                yield from _files(each)
            elif each is not None and option.type in (READ_FILE, WRITTEN_FILE):
                yield each, option.type is WRITTEN_FILE
    for name in groups(type(owner)):
        yield from _files(getattr(owner, name))
