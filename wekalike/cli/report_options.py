"""The options that say where a report goes and in what form."""

import re
import sys
from collections.abc import Iterator

from wekalike.cli.command import weka_spelling
from wekalike.cli.terminal import styled, wants_colour
from wekalike.core.control_characters import escaped_bytes
from wekalike.core.options.declarations import Options, choice, path
from wekalike.formats.outlets import Styled
from wekalike.formats.output import STANDARD_STREAM, write_pieces
from wekalike.reports.report import Report, Streamed
from wekalike.reports.weka.text import weka_text


class ReportOptions(Options):
    """Output"""

    output: str | None = path("", "Write to this file, not to standard output.", writes=True)
    format: str = choice("", "text", "The form of the report.", ["text", "json", "csv"])

    def write(self, report: Report) -> None:
        if self.format in ("json", "csv") and isinstance(report, Streamed):
            write_pieces(self.output, report.streamed(self.format))
        elif self.format == "json":
            from wekalike.reports.json_text import json_text

            write_pieces(self.output, json_text(report.document()))
        elif self.format == "csv":
            from wekalike.formats.csv.writer import csv_report

            write_pieces(self.output, csv_report(report.table()))
        elif self.output in (None, STANDARD_STREAM) and wants_colour(sys.stdout):
            write_pieces(None, map(_with_bold_titles, _text(report)))
        else:
            write_pieces(self.output, _text(report))


def _text(report: Report) -> Iterator[bytes]:
    """A text report is read on a terminal sooner or later, as through `head` or `cat`, so it is always escaped."""
    spelling = weka_spelling.get()
    for piece in weka_text(report, *spelling) if spelling else report.text():
        yield escaped_bytes(piece.encode(errors="replace") if isinstance(piece, str) else bytes(piece))


def _with_bold_titles(piece: bytes) -> Styled:
    return Styled(re.sub(rb"(?m)^=== .* ===$", lambda title: styled(title[0].decode(), bold=True).encode(), piece))
