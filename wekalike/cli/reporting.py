"""The options that say where a report goes and in what form."""

from wekalike.core.options import Options, choice, path
from wekalike.formats.output import write_pieces
from wekalike.reports.report import Report


class Reporting(Options):
    """Output"""

    output: str | None = path("", "Write to this file, not to standard output.", writes=True)
    format: str = choice("", "text", "The form of the report.", ["text", "json", "csv"])

    def write(self, report: Report) -> None:
        if self.format == "json":
            from wekalike.reports.json_text import json_text

            write_pieces(self.output, json_text(report.document()))
        elif self.format == "csv":
            from wekalike.formats.csv_writer import csv_report

            write_pieces(self.output, csv_report(report.table()))
        else:
            write_pieces(self.output, report.text())
