"""What a run has to show."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from wekalike.core.errors import UsageError, listing
from wekalike.core.text_table import TextTable
from wekalike.reports.report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TABLE_ROWS = 5000


class Picture(NamedTuple):
    kind: str
    title: str
    draw: Callable[[Figure], None]  # it may set the figure's size
    caption: str = ""  # how to read it
    in_page: bool = True


class Gallery(NamedTuple):
    title: str
    headline: str  # the one figure that matters most
    meaning: str  # what that figure is
    facts: Mapping[str, str]
    pictures: Sequence[Picture]  # the first is the main one
    tables: Mapping[str, TextTable] = {}
    model: str = ""

    def picture(self, kind: str | None) -> Picture:
        kinds = [picture.kind for picture in self.pictures]
        if not kinds:
            raise UsageError("This run has nothing to draw. Remove --plot.")
        if kind not in (None, *kinds):
            raise UsageError(f"This run has no {kind} picture. Set --plot-kind to one of {listing(kinds)}.")
        return self.pictures[kinds.index(kind) if kind else 0]


def picture_format(path: str) -> str:
    ending = os.path.splitext(path)[1].lower()
    if ending not in (".png", ".svg", ".pdf"):
        raise UsageError(f"A picture's name must end in .png, .svg or .pdf, and {path} does not. Change its ending.")
    return ending[1:]


def has_gallery(report: Report) -> bool:
    return find_spec(f"wekalike.pictures.{_name_of(report)}") is not None


def _name_of(report: Report) -> str:
    """A module of reports has its pictures in its namesake here."""
    return type(report).__module__.rpartition(".")[2]


def gallery_of(report: Report, columns: str | None = None) -> Gallery:
    """`columns` names the two axes of a picture of points."""
    if not has_gallery(report):
        raise UsageError("This result has no pictures. Print it, or use its table.")
    return import_module(f"wekalike.pictures.{_name_of(report)}").gallery(report, columns)


def refuse_columns(columns: str | None) -> None:
    if columns:
        raise UsageError("This run's pictures show no columns to choose from. Remove --plot-columns.")
