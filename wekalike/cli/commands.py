"""The table of commands. A command's module is imported only when it is used."""

from __future__ import annotations

from importlib import import_module

from wekalike.cli.command import Command
from wekalike.cli.weka_words import without_launcher
from wekalike.core import registry
from wekalike.core.errors import UsageError, excerpt, suggestion, with_article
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
# Commands that only the name of their Weka class starts.
_WEKA_UTILITIES = {"weka.core.Instances": "instances", "weka.core.Version": "version"}
_OPTIONS_OF_DESCRIBE = ("-c", "-i", "--class", "--target", "--data", "--format", "--html", "--plot")


def load_command(name: str) -> type[Command]:
    return getattr(import_module(f"wekalike.cli.{name}"), name.capitalize())


def as_command(words: list[str]) -> list[str]:
    """A command line that starts with a Weka class, rewritten to start with the command that runs it."""
    first, *rest = words
    if first in COMMANDS:
        return words
    if (launched := without_launcher(words)) != words:
        return as_command(launched or ["schemes"])
    name = next(iter(first.split()), "")
    if name.endswith(("Loader", "Saver")):
        from wekalike.cli.convert import converter_words

        return ["convert", *converter_words(name, rest)]
    if name in _WEKA_UTILITIES:
        asks_for_more = name.endswith("Instances") and any(word.startswith(_OPTIONS_OF_DESCRIBE) for word in rest)
        return ["describe" if asks_for_more else _WEKA_UTILITIES[name], *rest]
    if "." not in name and not registry.lookup(name) and not nearest_to_lacking(name):
        known = [*COMMANDS, *(entry.name for entry in registry.entries())]
        hint = suggestion(name, known) or f" The commands are {', '.join(COMMANDS)}."
        raise UsageError(f"There is no command '{excerpt(name)}'.{hint}")
    entry = registry.find(name)
    if entry.kind not in registry.COMMAND_FOR_KIND:
        raise UsageError(f"{entry.name} is {with_article(entry.kind)}, which runs only as an option of another scheme.")
    return [registry.COMMAND_FOR_KIND[entry.kind], *words]
