"""Writes docs/commands.md and docs/schemes.md from the option declarations. Run it with `make docs`."""

import inspect
from pathlib import Path

from wekalike.cli.commands import COMMANDS, load_command
from wekalike.cli.help import explanation, option_sections
from wekalike.core import registry
from wekalike.core.options.declarations import declared

NOTE = "`make docs` writes this page from the option declarations, as `-h` prints them."


def plain(text):
    return text.replace("|", "\\|").replace("<", "&lt;").replace("*", "\\*")


def option_table(options, keywords=False):
    if not options:
        return []
    lines = ["| Weka | Long name | " + "Python | " * keywords + "Meaning |", "|---" * (3 + keywords) + "|"]
    for option in options:
        names = [option.letter, f"{option.long} {option.type.metavar}".strip(), *[option.name] * keywords]
        cells = [f"`{name}`".replace("|", "\\|") if name else "" for name in names]
        lines.append("| " + " | ".join([*cells, plain(explanation(option))]) + " |")
    return [*lines, ""]


def refusals(subject):
    return [f"Weka's `{letter}` is refused. {plain(advice)}\n" for letter, advice in subject.refused.items()]


def commands_page():
    """A group of options that several commands share is listed once, at the end."""
    sections = {name: option_sections(load_command(name)) for name in COMMANDS}
    every = [(title, tuple(options)) for own in sections.values() for title, options in own.items()]
    shared = list(dict.fromkeys(group for group in every if every.count(group) > 1))
    lines = ["# Commands", "", NOTE, ""]
    for name, own in sections.items():
        command = load_command(name)
        lines += [f"## {name}", "", f"    wekalike {name} {command.usage}", f"    {command.example}", ""]
        lines += [inspect.getdoc(command), ""]
        links = [
            f"[{title}](#{title.lower().replace(' ', '-')})" for title in own if (title, tuple(own[title])) in shared
        ]
        lines += option_table(
            [o for title, options in own.items() if (title, tuple(options)) not in shared for o in options]
        )
        lines += [f"Shared options: {', '.join(links)}.", "", *refusals(command)]
    for title, options in shared:
        lines += [f"## {title}", "", *option_table(options)]
    return "\n".join(lines)


def schemes_page():
    lines = ["# Schemes", "", NOTE, ""]
    for kind in registry.KINDS:
        lines += [f"## {kind.capitalize()}", ""]
        for entry in registry.entries(kind):
            scheme = entry.load()
            lines += [f"### {registry.typed_name(entry)}", "", inspect.getdoc(scheme), ""]
            lines += [f"Full name: `{entry.full_name}`", "", f"    {scheme.example}", ""]
            lines += option_table(declared(scheme), keywords=True) + refusals(scheme)
    return "\n".join(lines)


PAGES = {"commands.md": commands_page, "schemes.md": schemes_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
