"""Writes docs/commands.md and docs/schemes.md from the option declarations. Run it with `make docs`."""

import inspect
from collections import Counter
from pathlib import Path

from wekalike.cli.catalogue import by_family
from wekalike.cli.commands import COMMANDS, load_command
from wekalike.cli.help import explanation, option_sections
from wekalike.core import registry
from wekalike.core.options.declarations import declared

NOTE = "`make docs` writes this page from the option declarations, as `-h` prints them."


def plain(text):
    return text.replace("|", "\\|").replace("<", "&lt;").replace("*", "\\*")


def link(title, earlier=0):
    """A title that stands `earlier` times further up the page has that number after its anchor."""
    anchor = title.lower().replace(" ", "-").replace(".", "")
    return f"[{title}](#{anchor}-{earlier})" if earlier else f"[{title}](#{anchor})"


def option_table(options, keywords=False):
    if not options:
        return []
    lines = ["| Weka | Long name | " + "Python | " * keywords + "Meaning |", "|---" * (3 + keywords) + "|"]
    for option in options:
        long_names = ", ".join(name for name in option.spellings if name.startswith("--"))
        names = [option.letter, f"{long_names} {option.type.metavar}".strip(), *[option.name] * keywords]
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
    lines = ["# Commands", "", NOTE, "", ", ".join(map(link, sections)), ""]
    for name, own in sections.items():
        command = load_command(name)
        lines += [f"## {name}", "", f"    wekalike {name} {command.usage}", f"    {command.example}", ""]
        lines += [inspect.getdoc(command), ""]
        links = [link(title) for title in own if (title, tuple(own[title])) in shared]
        lines += option_table(
            [o for title, options in own.items() if (title, tuple(options)) not in shared for o in options]
        )
        lines += [f"Shared options: {', '.join(links)}.", "", *refusals(command)]
    for title, options in shared:
        lines += [f"## {title}", "", *option_table(options)]
    return "\n".join(lines)


def schemes_page():
    seen = Counter()
    contents, lines, last_kind = ["| Kind | Family | Schemes |", "|---|---|---|"], [], None
    for (kind, family), entries in by_family(registry.entries()).items():
        names = [registry.typed_name(entry) for entry in entries]
        links = ", ".join(link(name, seen[name]) for name in names)
        seen.update(names)
        contents.append(f"| {kind.capitalize() * (kind != last_kind)} | {family} | {links} |")
        lines += [f"## {kind.capitalize()}", ""] * (kind != last_kind) + [f"### {family}", ""] * bool(family)
        for name, entry in zip(names, entries, strict=True):
            scheme = entry.load()
            lines += [f"{'####' if family else '###'} {name}", "", inspect.getdoc(scheme), ""]
            lines += [f"Full name: `{entry.full_name}`", "", f"    {scheme.example}", ""]
            lines += option_table(declared(scheme), keywords=True) + refusals(scheme)
        last_kind = kind
    return "\n".join(["# Schemes", "", NOTE, "", *contents, "", *lines])


PAGES = {"commands.md": commands_page, "schemes.md": schemes_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
