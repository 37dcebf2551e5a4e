"""The options that say where a report goes and in what form."""

import sys
from collections.abc import Iterable
from importlib import import_module
from itertools import chain

from wekalike.cli.command import weka_spelling
from wekalike.cli.terminal import is_screen, wants_colour
from wekalike.core.control_characters import escaped_bytes
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, choice, path
from wekalike.formats.output import STANDARD_STREAM, write_pieces
from wekalike.formats.source import name_parts
from wekalike.reports.report import Report, Streamed

_OTHER_TABLE_ENDINGS = (".tsv", ".xlsx", ".parquet", ".arff")


class ReportOptions(Options):
    """Output"""

    output: str | None = path("", "Write to this file, not to standard output.", writes=True)
    format: str = choice("", "text", "The form of the report.", ["text", "json", "csv"])

    @property
    def destination(self) -> str:
        return "standard output" if self.output in (None, STANDARD_STREAM) else str(self.output)

    def _mention_misleading_ending(self) -> None:
        ending = name_parts(self.output or "")[1]
        held = f"{self.output} gets the {self.format if self.format == 'text' else self.format.upper()} report"
        if ending in _OTHER_TABLE_ENDINGS:
            notice(f"{held}, whatever its ending. For a table, give a name that ends in .csv, and --format csv.")
        elif ending in (".csv", ".json") and self.format == "text":
            notice(f"{held}, whatever its ending. For {ending[1:].upper()}, add --format {ending[1:]}.")

    def write(self, report: Report) -> None:
        self._mention_misleading_ending()
        if self.format in ("json", "csv") and isinstance(report, Streamed):
            write_pieces(self.output, report.streamed(self.format))
        elif self.format == "json":
            from wekalike.reports.json_text import json_text

            write_pieces(self.output, json_text(report.document()))
        elif self.format == "csv":
            from wekalike.formats.csv.writer import csv_report

            write_pieces(self.output, csv_report(report.table()))
        elif self.output in (None, STANDARD_STREAM) and is_screen(sys.stdout):
            from wekalike.cli.screen import on_screen

            is_ours = weka_spelling.get() is None  # Weka's text keeps its lines
            write_pieces(None, on_screen(_text(report), colour=wants_colour(sys.stdout), fitted=is_ours))
        else:
            write_pieces(self.output, map(_escaped, _text(report)))


def _text(report: Report) -> Iterable[str | bytes]:
    if spelling := weka_spelling.get():
        return chain(import_module(f"wekalike.reports.weka.{spelling.report}").text(report, spelling.options), ["\n"])
    return report.text()


def _escaped(piece: str | bytes) -> bytes:
    """A text report is read on a terminal sooner or later, as through `head` or `cat`, so it is always escaped."""
    return escaped_bytes(piece.encode(errors="replace") if isinstance(piece, str) else bytes(piece))
