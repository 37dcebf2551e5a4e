"""Help for commands and schemes, from their declarations."""

import inspect
from collections.abc import Iterable

import click

from wekalike.cli.command import Command
from wekalike.core import registry
from wekalike.core.options.declarations import Option, Options, declared, groups


def help_text(command: type[Command], entry: registry.Entry | None) -> str:
    """An example comes first. With a scheme, its options come before the command's."""
    formatter = click.HelpFormatter(max_width=110)
    subject = entry.load() if entry else command
    formatter.write(f"Example: {subject.example}\n")
    usage = command.usage.replace("[SCHEME]", entry.name, 1) if entry else command.usage
    formatter.write(f"Usage:   wekalike {command.name()} {usage}\n\n")
    formatter.write_text(inspect.getdoc(subject) or "")
    if entry:
        _write_options(formatter, f"Options of {entry.name}", declared(subject))
    elif command.scheme_kind:
        with formatter.section(f"Schemes (for the options of one: wekalike {command.name()} SCHEME -h)"):
            names = [registry.typed_name(each) for each in registry.entries(command.scheme_kind)]
            formatter.write_text(", ".join(n + " (default)" * (n == command.default_scheme) for n in names))
    for title, options in option_sections(command).items():
        _write_options(formatter, title, options)
    return formatter.getvalue().rstrip()


def option_sections(command: type[Command]) -> dict[str, list[Option]]:
    shared = declared(Command)
    own = [option for option in declared(command) if option not in shared]
    sections = {f"Options of {command.name()}": sorted(own, key=lambda option: option.name not in command.positionals)}
    for member in groups(command).values():
        sections[summary(member)] = list(declared(member))
    return sections | {"Running": list(shared)}


def summary(subject: type[Options]) -> str:
    return (inspect.getdoc(subject) or "").partition("\n")[0]


def explanation(option: Option) -> str:
    """What the option does, what it allows, and its default."""
    text = option.help
    if option.type.allowed and not option.is_flag and option.type.metavar != "FILE":
        text += f" Takes {option.type.allowed}."
    if option.default not in (None, (), "") and not option.is_flag:
        text += f" Default: {option.default}."
    return text


def _write_options(formatter: click.HelpFormatter, title: str, options: Iterable[Option]) -> None:
    rows = [(f"{', '.join(o.spellings)} {o.type.metavar}".strip(), explanation(o)) for o in options]
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)
