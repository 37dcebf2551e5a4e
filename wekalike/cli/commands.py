"""The table of commands. A command's module is imported only when it is used."""

from __future__ import annotations

from importlib import import_module

from wekalike.cli.command import Command
from wekalike.core import registry
from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.lacking import nearest_to_lacking

# Each is the class of that name, capitalised, in the module of that name.
COMMANDS = (
    "classify",
    "cluster",
    "associate",
    "convert",
    "predict",
    "describe",
    "filter",
    "select",
    "forecast",
    "recall",
    "experiment",
    "generate",
    "schemes",
)


def load_command(name: str) -> type[Command]:
    return getattr(import_module(f"wekalike.cli.{name}"), name.capitalize())


def as_command(words: list[str]) -> list[str]:
    """A command line that starts with a Weka class, rewritten to start with the command that runs it."""
    first, *rest = words
    if first in COMMANDS:
        return words
    if first == "weka.Run":
        rest = [word for word in rest if word not in ("-no-scan", "-no-load")]
        return as_command(rest or ["schemes"])
    name = next(iter(first.split()), "")
    if name.endswith(("Loader", "Saver")):
        from wekalike.cli.convert import converter_words

        return ["convert", *converter_words(name, rest)]
    if name == "weka.core.Instances":
        return ["describe", *rest]
    if "." not in name and not registry.lookup(name) and not nearest_to_lacking(name):
        known = [*COMMANDS, *(entry.name for entry in registry.entries())]
        hint = suggestion(name, known) or f" The commands are {', '.join(COMMANDS)}."
        raise UsageError(f"There is no command '{excerpt(name)}'.{hint}")
    entry = registry.find(name)
    if entry.kind not in registry.COMMAND_FOR_KIND:
        raise UsageError(f"{entry.name} is a {entry.kind}, which runs only as an option of another scheme.")
    return [registry.COMMAND_FOR_KIND[entry.kind], *words]
