"""From the words of a command line to the run of a command."""

import gc
from collections.abc import Iterator, Sequence

from wekalike.cli import weka_words
from wekalike.cli.command import HELP_WORDS, Command, WekaSpelling, command_line, find_scheme, parse, weka_spelling
from wekalike.cli.commands import as_command, load_command
from wekalike.cli.terminal import TerminalMonitor
from wekalike.core.errors import UsageError
from wekalike.core.monitor import monitored_by, notice
from wekalike.core.options.declarations import READ_FILE, WRITTEN_FILE, Options, declared, groups
from wekalike.core.parallel.threads import using_threads
from wekalike.core.schemes.weka_specs import specs_as_weka
from wekalike.formats.output import STANDARD_STREAM, all_or_nothing, check_outputs, write_pieces


def dispatch(words: list[str]) -> None:
    words = weka_words.without_java_flags(words) or words
    if not words or words[0].startswith("-"):  # a run does not import click, which would add a tenth to a small one
        from wekalike.cli.overview import answer

        answer(words)
        return
    as_weka, notices = weka_words.is_weka_spelling(words), list[str]()
    if as_weka:
        words, notices = weka_words.with_current_names(weka_words.without_launcher(words) or words)
    name, *rest = as_command(words)
    if as_weka and name == "classify":
        rest, more = weka_words.without_idle_test_options(rest)
        notices += more
    declaration = load_command(name)
    gc.freeze()
    gc.enable()
    execute(declaration, rest, as_weka, notices)


def execute(declaration: type[Command], typed: Sequence[str], as_weka: bool, notices: Sequence[str]) -> None:
    entry, scheme_words, words = find_scheme(declaration, list(typed))
    if any(word in HELP_WORDS for word in (*words, *scheme_words)):
        from wekalike.cli.help import help_text

        write_pieces(None, [help_text(declaration, entry), "\n"])
        return
    command, scheme, options = parse(declaration, entry, [scheme_words, words])
    files = [found for owner in (command, scheme) if owner for found in _files(owner)]
    files += [(path, False) for path in command.other_inputs()]
    if files.count((STANDARD_STREAM, False)) > 1:
        raise UsageError("Standard input can be read only once. Give the other table as a file.")
    check_outputs([path for path, writes in files if writes], [path for path, writes in files if not writes])
    with using_threads(command.threads), TerminalMonitor(command.quiet) as monitor, monitored_by(monitor):
        command_line.set([declaration.name(), *typed])
        weka_spelling.set(WekaSpelling(command.weka_report, options) if as_weka and command.weka_report else None)
        for text in notices:
            notice(text)
        with all_or_nothing(), specs_as_weka(as_weka):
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
