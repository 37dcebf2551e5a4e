"""A text report as a terminal shows it: headings and marks in colour, and tables and sentences fitted to the width."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator

from rich.style import Style

from wekalike.core.control_characters import escaped
from wekalike.core.text_table import MarkedText, Prose, TableText
from wekalike.formats.outlets import Styled

_HEADING = Style(bold=True)
_MARK = Style(bold=True, color="green")
_NARROWEST = 30
_MOST_CELLS = 5000  # rich takes a third of a second for these, and a longer table is not read on a screen


def on_screen(pieces: Iterable[str | bytes], *, colour: bool, fitted: bool) -> Iterator[Styled]:
    """Unless `fitted`, every line stays as it is. Users' text is escaped before any style is added to it."""
    width = max(shutil.get_terminal_size().columns, _NARROWEST)
    for piece in pieces:
        if fitted and isinstance(piece, TableText) and len(piece.table.rows) * len(piece.table.titles) <= _MOST_CELLS:
            from wekalike.cli.fitted_table import fitted_table

            text = fitted_table(piece.table, width, colour)
        elif fitted and isinstance(piece, Prose):
            text = "\n".join(_wrapped(line, width) for line in escaped(piece).split("\n"))
        elif colour and isinstance(piece, MarkedText):
            text = _with_marks(piece)
        else:
            text = escaped(piece if isinstance(piece, str) else bytes(piece).decode(errors="replace"))
            if colour:
                text = re.sub(r"(?m)^=== .* ===$", lambda heading: _HEADING.render(heading[0]), text)
        yield Styled(text.encode())


def _wrapped(line: str, width: int) -> str:
    """A value that follows a label such as `Method:` keeps its indent."""
    indent = len(label[0]) if (label := re.match(r"[\w ]{1,12}: +| +", line)) else 0
    return textwrap.fill(line, width, subsequent_indent=" " * indent, break_on_hyphens=False)


def _with_marks(text: MarkedText) -> str:
    parts, done = [], 0
    for start, end in text.spans:
        parts += [escaped(text[done:start]), _MARK.render(escaped(text[start:end]))]
        done = end
    return "".join(parts) + escaped(text[done:])
