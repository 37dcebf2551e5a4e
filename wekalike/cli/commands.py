"""The table of commands, behind click. A command's module is imported only when it is used."""

from __future__ import annotations

import gc
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from wekalike import __version__
from wekalike.core import registry
from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.lacking import nearest_to_lacking

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from wekalike.cli.command import Command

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

_HELP = """Data mining with Weka's options and Weka's numbers.

\b
Examples:
  wekalike classify J48 datasets/iris.arff
  wekalike weka.classifiers.trees.J48 -t datasets/iris.arff

Add -h to a command, or to a command and a scheme, for its options.
"""


def load_command(name: str) -> type[Command]:
    return getattr(import_module(f"wekalike.cli.{name}"), name.capitalize())


class WekaCommand(click.Command):
    """Weka's grammar is not click's, so the words are kept whole and parsed from the option declarations."""

    def __init__(self, name: str) -> None:
        self.declaration = load_command(name)
        super().__init__(name, help=self.declaration.__doc__)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.args = args
        return []

    def invoke(self, ctx: click.Context) -> None:
        from wekalike.cli.command import execute

        gc.freeze()
        gc.enable()
        execute(self.declaration, ctx.args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from wekalike.cli.completion import complete

        return complete(self.declaration, ctx.args, incomplete)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return WekaCommand(cmd_name)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Names alone, so that no command is imported for its summary."""
        from click.shell_completion import CompletionItem

        classes = [entry.full_name for entry in registry.entries() if entry.kind in registry.COMMAND_FOR_KIND]
        return [
            CompletionItem(name)
            for name in (classes if incomplete[:1] == "w" else COMMANDS)
            if name.startswith(incomplete)
        ]

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command | None, list[str]]:
        try:
            name, *words = as_command(args)
        except UsageError:
            if ctx.resilient_parsing:
                return args[0], None, []
            raise
        return name, WekaCommand(name), words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, BrokenPipeError) as ending:
            return ending  # click would turn these into exits of its own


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


def dispatch(words: list[str]) -> None:
    group = Commands("wekalike", help=_HELP, context_settings={"help_option_names": ["-h", "--help", "-help"]})
    click.version_option(__version__, prog_name="wekalike", message="%(prog)s %(version)s")(group)
    try:
        ending = group.main(words or ["--help"], "wekalike", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        raise UsageError(f"{error.format_message()} Name the command first, or run: wekalike -h") from None
    except click.Abort:
        raise KeyboardInterrupt from None
    if isinstance(ending, BaseException):
        raise ending
