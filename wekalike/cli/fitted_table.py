"""A table drawn by rich within a terminal's width.

Nothing is cut off. Titles and text wrap first. If that is not enough, the last columns continue in a table below,
which repeats the columns that name the rows.
"""

import io
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wekalike.core.control_characters import escaped
from wekalike.core.text_table import TextTable

_GAP = 2  # a space of padding, and one of the box
_NARROWEST_TEXT = 16
_LONGEST_WORD = 32
_STRESS = "cyan"
_VERDICTS = {"win": "green", "loss": "red", "failed": "red"}


class _Column(NamedTuple):
    title: str
    cells: Sequence[str]
    is_figures: bool
    style: str
    least: int  # the width below which it is hard to read
    most: int  # the width at which nothing wraps


def fitted_table(table: TextTable, width: int, colour: bool) -> str:
    rows = list(_without_repeats(table))
    columns = [_column(table, index, [row[index] for row in rows]) for index in range(len(table.titles))]
    parts = _parts(columns[: table.keys], columns[table.keys :], width)
    return "\n".join(_drawn(part, width, colour) for part in parts)


def _without_repeats(table: TextTable) -> Iterator[list[str]]:
    """A group of rows, such as a cluster's, is named on its first row only."""
    previous: Sequence[str] = ()
    for row in table.rows:
        group = list(row[: max(table.keys - 1, 0)])
        repeated = len(commonprefix([group, list(previous)]))
        yield [""] * repeated + list(row[repeated:])
        previous = group


def _column(table: TextTable, index: int, cells: Sequence[str]) -> _Column:
    title, *cells = (escaped(text).expandtabs() for text in (table.titles[index], *cells))
    is_figures, widest = table.alignments[index] == ">", max(map(cell_len, cells), default=0)
    longest_word = max((cell_len(word) for text in (title, *cells) for word in text.split()), default=1)
    least = max(min(longest_word, _LONGEST_WORD), widest if is_figures else min(widest, _NARROWEST_TEXT))
    style = _STRESS if index == table.stressed else ""
    return _Column(title, cells, is_figures, style, least, max(least, widest, cell_len(title)))


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _parts(keys: list[_Column], others: list[_Column], width: int) -> Iterator[list[_Column]]:
    part: list[_Column] = []
    for column in others:
        if part and _span([each.least for each in (*keys, *part, column)]) > width:
            yield keys + part
            part = []
        part.append(column)
    yield keys + part


def _widths(columns: Sequence[_Column], width: int) -> list[int]:
    """The titles of figures wrap first, and then the widest text. Only as a last resort is a word or figure broken."""
    if _span([column.most for column in columns]) <= width:
        return [column.most for column in columns]
    widths = [min(column.least if column.is_figures else column.most, width) for column in columns]
    while _span(widths) > width and max(widths) > 1:
        loose = [i for i, column in enumerate(columns) if widths[i] > column.least] or range(len(columns))
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _drawn(columns: Sequence[_Column], width: int, colour: bool) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), border_style="dim")
    for column, own in zip(columns, _widths(columns, width), strict=True):
        table.add_column(
            Text(column.title), justify="right" if column.is_figures else "left", overflow="fold", width=own
        )
    # A Text is never read as markup.
    for row in zip(*([Text(cell, _style(column, cell)) for cell in column.cells] for column in columns), strict=True):
        table.add_row(*row)
    drawing = io.StringIO()
    console = Console(file=drawing, width=width, height=25, color_system="standard" if colour else None)
    console.print(table)
    return "".join(line.rstrip(" ") + "\n" for line in drawing.getvalue().split("\n")[:-1])


def _style(column: _Column, cell: str) -> str:
    return _VERDICTS.get(cell, "") if column.title == "Result" else column.style
