"""Help for commands and schemes, from their declarations."""

import inspect
from collections.abc import Iterable

import click

from wekalike.cli.catalogue import by_family
from wekalike.cli.command import Command
from wekalike.core import registry
from wekalike.core.options.declarations import Option, Options, declared, groups
from wekalike.core.options.parser import Collector

# The few options that most people need. Some belong to the command's default scheme.
COMMON_OPTIONS = {
    "classify": ("--class", "--id", "--ignore", "--test", "--save", "--importance", "--html"),
    "cluster": ("--clusters", "--ignore", "--id", "--predictions", "--save", "--html"),
    "associate": ("--transactions", "--min-support", "--min-metric", "--num-rules", "--html"),
    "convert": ("--to", "--ignore", "--nominal", "--sample"),
    "predict": ("--output", "--keep", "--explain"),
    "describe": ("--class", "--html"),
    "filter": ("--output", "--class"),
    "select": ("--class", "--id", "--search"),
    "forecast": ("--target", "--horizon", "--time", "--by", "--holdout", "--html"),
    "recall": ("--patterns", "--probes"),
    "experiment": ("--scheme", "--class", "--metric", "--repeats", "--html"),
    "generate": ("--rows", "--seed"),
    "schemes": ("--class",),
}


def help_text(command: type[Command], entry: registry.Entry | None) -> str:
    """An example comes first. Then come the options of the scheme if one is named, and the common options."""
    formatter = click.HelpFormatter(max_width=110)
    subject = entry.load() if entry else command
    formatter.write(f"Example: {subject.example}\n")
    usage = command.usage.replace("[SCHEME]", entry.name, 1) if entry else command.usage
    formatter.write(f"Usage:   wekalike {command.name()} {usage}\n\n")
    formatter.write_text(inspect.getdoc(subject) or "")
    if entry:
        _write_options(formatter, f"Options of {entry.name}", declared(subject))
    common = common_options(command, with_default_scheme=entry is None)
    _write_options(formatter, "Common options", common)
    if command.scheme_kind and not entry:
        _write_schemes(formatter, command)
    for title, options in option_sections(command).items():
        _write_options(
            formatter, title.replace("Options of", "More options of"), [o for o in options if o not in common]
        )
    return formatter.getvalue().rstrip()


def common_options(command: type[Command], *, with_default_scheme: bool) -> list[Option]:
    owners: list[type[Options]] = [command]
    if with_default_scheme and command.default_scheme:
        owners.insert(0, registry.find(command.default_scheme, command.scheme_kind).load())
    by_name = {option.long: option for owner in owners for option, _ in Collector(owner).options()}
    return [by_name[name] for name in COMMON_OPTIONS.get(command.name(), ()) if name in by_name]


def _write_schemes(formatter: click.HelpFormatter, command: type[Command]) -> None:
    rows = []
    for (kind, family), entries in by_family(registry.entries(command.scheme_kind)).items():
        names = [name + " (default)" * (name == command.default_scheme) for name in map(registry.typed_name, entries)]
        rows.append((family or f"{kind.capitalize()}s", ", ".join(names)))
    with formatter.section(f"Schemes (for the options of one: wekalike {command.name()} SCHEME -h)"):
        _write_list(formatter, rows)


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
            _write_list(formatter, rows)


def _write_list(formatter: click.HelpFormatter, rows: list[tuple[str, str]]) -> None:
    """On a narrow terminal a long name gets a line of its own, which leaves room for the text."""
    formatter.write_dl(rows, col_max=min(30, formatter.width - 46))
