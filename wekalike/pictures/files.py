"""A report's picture or page, written to a file."""

from wekalike.formats.output import write_pieces
from wekalike.pictures.canvas import render
from wekalike.pictures.gallery import gallery_of, picture_format
from wekalike.pictures.page import page
from wekalike.reports.report import Report


def write_plot(report: Report, path: str, kind: str | None = None, columns: str | None = None) -> None:
    write_pieces(path, [render(gallery_of(report, columns).picture(kind), picture_format(path))])


def write_page(report: Report, path: str, command: str | None = None, columns: str | None = None) -> None:
    write_pieces(path, list(page(gallery_of(report, columns), command)))
