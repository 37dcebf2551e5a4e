"""What click answers by itself: the list of commands, the version, and the shells' requests for completion."""

import click
from click.shell_completion import CompletionItem

from wekalike import __version__
from wekalike.cli.commands import COMMANDS, as_command, load_command
from wekalike.cli.completion import complete
from wekalike.core import registry
from wekalike.core.errors import UsageError

_HELP = """Data mining with Weka's options and Weka's numbers.

\b
Start with a table of your own, as CSV, Excel or ARFF:
  wekalike describe data.csv
  wekalike classify data.csv --target price --save my.model
  wekalike predict my.model new-rows.csv
  wekalike schemes data.csv

\b
A Weka command line runs as it is:
  wekalike weka.classifiers.trees.J48 -t datasets/iris.arff

Add -h to a command, or to a command and a scheme, for its options.
"""


class WekaCommand(click.Command):
    """Weka's grammar is not click's, so the words are kept whole."""

    def __init__(self, name: str) -> None:
        self.declaration = load_command(name)
        super().__init__(name, help=self.declaration.__doc__)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.args = args
        return []

    def invoke(self, ctx: click.Context) -> None:
        raise click.UsageError("Nothing may come before the command.")

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return complete(self.declaration, ctx.args, incomplete)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return WekaCommand(cmd_name)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The commands come first, each with its whole summary."""
        from wekalike.cli.help import summary

        with formatter.section("Commands"):
            formatter.write_dl([(name, summary(load_command(name))) for name in COMMANDS])
        click.Command.format_options(self, ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Names alone, so that no command is imported for its summary."""
        classes = [entry.full_name for entry in registry.entries() if entry.kind in registry.COMMAND_FOR_KIND]
        names = classes if incomplete.startswith("w") else COMMANDS
        return [CompletionItem(name) for name in names if name.startswith(incomplete)]

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command | None, list[str]]:
        try:
            name, *words = as_command(args)
        except UsageError:
            if ctx.resilient_parsing:
                return args[0], None, []
            raise
        return name, WekaCommand(name), words


def answer(words: list[str]) -> None:
    settings = {"help_option_names": ["-h", "--help", "-help"], "max_content_width": 110}
    group = Commands("wekalike", help=_HELP, context_settings=settings)
    click.version_option(__version__, prog_name="wekalike", message="%(prog)s %(version)s")(group)
    try:
        group.main(words or ["--help"], "wekalike", standalone_mode=False, windows_expand_args=False)
    except click.Abort:  # click's word for Ctrl-C
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        raise UsageError(f"{error.format_message()} Name the command first, or run: wekalike -h") from None
