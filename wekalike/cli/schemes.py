"""wekalike schemes"""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wekalike.cli.catalogue import by_family, family, matches
from wekalike.cli.command import Command, may_be_data
from wekalike.cli.help import summary
from wekalike.cli.report_options import ReportOptions
from wekalike.cli.suitability import USUAL_KINDS, Suitability
from wekalike.core import registry
from wekalike.core.data import Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.lacking import nearest_to_lacking
from wekalike.core.options.declarations import choice, columns, group, option, path
from wekalike.core.options.value_types import ValueType
from wekalike.core.text_table import Prose, TextTable
from wekalike.formats.reading import ReadOptions, read

_KIND_FOR_WORD = {
    **{command: kind for kind, command in registry.COMMAND_FOR_KIND.items()},
    **{word: kind for kind in registry.KINDS for word in (kind, kind + "s")},
}


class _Word(ValueType):
    """Any word. The shell offers the kinds."""

    metavar = "WORD"
    choices = tuple(registry.KINDS)


class Schemes(Command):
    """List the schemes by family, search them, or find those that suit a table.

    KIND is classifier, clusterer, filter or another kind. Any other WORD is searched for in the schemes' names and
    descriptions. For the options of a scheme, add -h to its name.
    """

    usage = "[KIND] [WORD...] [DATA] [options]"
    example = "wekalike schemes classifier tree datasets/iris.arff"
    positionals = ("words",)

    words: tuple[str, ...] = option(
        "", (), "A kind, a word to search for, or a table. Repeat for more.", _Word(), long="--word", repeats=True
    )
    kind: str | None = choice("", None, "List only this kind. The same as KIND.", list(registry.KINDS))
    data: str | None = path("-t", "List the schemes that suit this table. The same as DATA.")
    target: str = columns("-c", "", "The class column. The last one unless given.", long="--class")
    id: str | None = columns("", None, "Columns that are never learned from.")
    reading: ReadOptions = group(ReadOptions)
    reporting: ReportOptions = group(ReportOptions)

    def other_inputs(self) -> list[str]:
        return list(filter(_is_data, filter(str.strip, self.words)))

    def run(self, scheme: None) -> None:
        kinds, searches, source = self._request()
        entries = [
            entry
            for kind in kinds or (USUAL_KINDS if source and not searches else registry.KINDS)
            for entry in registry.entries(kind)
            if all(matches(entry, search) for search in searches)
        ]
        if not entries:
            raise _no_match(" ".join(searches), kinds)
        closing = "For the options of a scheme, add -h to its name, as in: wekalike classify J48 -h"
        if source:
            table = Suitability.of(read(source, self.reading.with_ids(self.id)), self.target, self.id)
            entries = list(filter(table.suits, entries))
            found = "The schemes above suit it" if entries else "None of the schemes that you asked for suits it"
            closing = f"{table.description()} {found} with the default options."
        self.reporting.write(SchemeList(entries, closing))

    def _request(self) -> tuple[list[str], list[str], str | None]:
        """The kinds, the words to search for, and the table."""
        kinds, sources = [self.kind] if self.kind else [], [self.data] if self.data else []
        searches: list[str] = []
        for word in filter(str.strip, self.words):
            if word.lower() in _KIND_FOR_WORD:
                kinds.append(_KIND_FOR_WORD[word.lower()])
            else:
                (sources if _is_data(word) else searches).append(word)
        if len(sources) > 1:
            raise UsageError(f"schemes looks at one table at a time, and you named {len(sources)}. Keep one.")
        if not sources and (self.target or self.id or self.reading != ReadOptions()):
            raise UsageError(f"The options for reading a table need a table. For example: {self.example}")
        return list(dict.fromkeys(kinds)), searches, next(iter(sources), None)


def _is_data(word: str) -> bool:
    """C4.5 looks like a file's name, and a folder may well be called trees. Both are searched for."""
    if os.path.isfile(word) or "/" in word or word == "-":
        return True
    return may_be_data(word) and not any(matches(entry, word) for entry in registry.entries())


def _no_match(search: str, kinds: Sequence[str]) -> UsageError:
    if nearest := nearest_to_lacking(search.rpartition(".")[2]):
        hint = f" It is a Weka scheme that wekalike lacks. The nearest is {nearest}."
    else:
        names = [entry.name for entry in registry.entries() if not kinds or entry.kind in kinds]
        hint = suggestion(search, [*registry.KINDS, *names]) or " To list them all, run: wekalike schemes"
    return UsageError(f"No {' or '.join(kinds) or 'scheme'} matches '{excerpt(search)}'.{hint}")


class SchemeList(NamedTuple):
    entries: list[registry.Entry]
    closing: str

    def text(self) -> Iterator[str]:
        width, last_kind = max((len(registry.typed_name(entry)) for entry in self.entries), default=0), None
        for (kind, title), members in by_family(self.entries).items():
            if kind != last_kind:
                command = registry.COMMAND_FOR_KIND.get(kind)
                use = f"wekalike {command} NAME" if command else "given inside an option"
                yield f"=== {kind.capitalize()} ({use}) ===\n\n"
            rows = [(registry.typed_name(entry), summary(entry.load())) for entry in members]
            plain = f"-- {title} --\n" * bool(title) + "".join(f"{name:<{width}}  {text}\n" for name, text in rows)
            yield TextTable([title or "Name", "What it does"], rows, "<<", stressed=0).written_as(plain)
            yield "\n"
            last_kind = kind
        yield Prose(self.closing + "\n")

    def document(self) -> dict[str, Any]:
        return {"schemes": self.table()}

    def table(self) -> Dataset:
        cells: dict[str, list[Any]] = {
            "kind": [entry.kind for entry in self.entries],
            "name": [registry.typed_name(entry) for entry in self.entries],
            "full_name": [entry.full_name for entry in self.entries],
            "summary": [summary(entry.load()) for entry in self.entries],
            "family": [family(entry) or None for entry in self.entries],
        }
        return Dataset.from_columns("schemes", [text_column(name, values) for name, values in cells.items()])
