"""wekalike schemes"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wekalike.cli.command import Command
from wekalike.cli.help import summary
from wekalike.cli.report_options import ReportOptions
from wekalike.core import registry
from wekalike.core.data import Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.options.declarations import choice, group

_COLUMNS = ("kind", "name", "full_name", "summary")


class Schemes(Command):
    """List the schemes.

    For the options of one, add -h to its name.
    """

    usage = "[KIND]"
    example = "wekalike schemes classifier"
    positionals = ("kind",)

    kind: str | None = choice("", None, "List only this kind. The same as KIND.", list(registry.KINDS))
    reporting: ReportOptions = group(ReportOptions)

    def run(self, scheme: None) -> None:
        entries = registry.entries(self.kind)
        rows = [(e.kind, registry.typed_name(e), e.full_name, summary(e.load())) for e in entries]
        self.reporting.write(SchemeList(rows))


class SchemeList(NamedTuple):
    rows: list[tuple[str, str, str, str]]

    def text(self) -> Iterator[str]:
        width = max(len(name) for _, name, _, _ in self.rows)
        for position, kind in enumerate(dict.fromkeys(row[0] for row in self.rows)):
            command = registry.COMMAND_FOR_KIND.get(kind)
            use = f"wekalike {command} NAME" if command else "given inside an option"
            yield "\n" * (position > 0) + f"=== {kind.capitalize()} ({use}) ===\n\n"
            yield from (f"{name:<{width}}  {text}\n" for own, name, _, text in self.rows if own == kind)

    def document(self) -> dict[str, Any]:
        return {"schemes": self.table()}

    def table(self) -> Dataset:
        columns = [text_column(name, [row[i] for row in self.rows]) for i, name in enumerate(_COLUMNS)]
        return Dataset.from_columns("schemes", columns)
