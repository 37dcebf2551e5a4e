"""A Gallery as one HTML page that needs no other file and no network."""

import base64
import hashlib
import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from wekalike import __version__
from wekalike.core.text_table import TextTable
from wekalike.pictures.canvas import render
from wekalike.pictures.gallery import MOST_TABLE_ROWS, Gallery, Picture

_MOST_MODEL_LINES = 3000
_WIDE_POINTS = 520


def page(gallery: Gallery, command: str | None) -> Iterator[str]:
    """`command` is the command line that reproduces the run."""
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    facts = "".join(f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in gallery.facts.items())
    yield f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{escape(gallery.title)}</title>
<style>{style}</style>
</head>
<body>
<header>
<h1>{escape(gallery.title)}</h1>
<p class="headline"><strong>{escape(gallery.headline)}</strong> {escape(gallery.meaning)}</p>
<dl>{facts}</dl>
</header>
<main>
<div class="pictures">
"""
    yield from (_figure(picture) for picture in gallery.pictures if picture.in_page)
    yield "</div>\n"
    for title, table in gallery.tables.items():
        yield _section(title, _table(table))
    if lines := gallery.model.strip("\n").splitlines():
        rest = _left_out(len(lines), _MOST_MODEL_LINES, "lines", "The text report has them all.")
        yield _section("Model", _preformatted("\n".join(lines[:_MOST_MODEL_LINES]), "model") + rest)
    if command:
        yield _section("To reproduce this", _preformatted(command, "command"))
    yield f"</main>\n<footer>Made with wekalike {__version__}</footer>\n<script>{script}</script>\n</body>\n</html>\n"


def _section(title: str, body: str) -> str:
    return f"<section>\n<h2>{escape(title)}</h2>\n{body}\n</section>\n"


def _preformatted(text: str, kind: str) -> str:
    return f'<pre class="{kind}" tabindex="0">{escape(text)}</pre>'


def _left_out(count: int, most: int, what: str, advice: str) -> str:
    return f'<p class="note">These are the first {most:,} of {count:,} {what}. {advice}</p>' if count > most else ""


def _figure(picture: Picture) -> str:
    """A wide picture scrolls sideways on a phone, where shrinking it further would make it unreadable."""
    svg = render(picture, "svg", titled=False).decode()
    svg = svg[svg.index("<svg") :]
    width = float(re.findall(r'width="([\d.]+)pt"', svg)[0])
    sizing = (
        f'style="min-width:{width * (1.05 if width > _WIDE_POINTS else 0.68):.0f}px;max-width:{width * 1.35:.0f}px"'
    )
    svg = svg.replace("<svg", f'<svg role="img" aria-label="{escape(picture.title)}" {sizing}', 1)
    return (
        f'<figure id="{picture.kind}" class="{"wide" if width > _WIDE_POINTS else "narrow"}">\n'
        f'<h2>{escape(picture.title)}</h2>\n<div class="scroll">{svg}</div>\n'
        f"<figcaption>{escape(picture.caption)}</figcaption>\n</figure>\n"
    )


def _table(table: TextTable) -> str:
    shown = table.rows[:MOST_TABLE_ROWS]
    longest = [max(map(len, column)) for column in zip(table.titles, *shown, strict=True)]
    kinds = [
        "number" if s == ">" else "long" if n > 28 else "short" for s, n in zip(table.alignments, longest, strict=True)
    ]
    sides = [f' class="{kind}"' for kind in kinds]
    head = "".join(f"<th{s}><button>{escape(t)}</button></th>" for t, s in zip(table.titles, sides, strict=True))
    body = "\n".join(
        "<tr>" + "".join(f"<td{s}>{escape(cell)}</td>" for cell, s in zip(row, sides, strict=True)) + "</tr>"
        for row in shown
    )
    field = '<input type="search" placeholder="Search" aria-label="Search">'
    search = f'<p class="search">{field} <output>{len(shown)} rows. Click a title to sort.</output></p>'
    return (
        (search if table.searchable else "")
        + f'<div class="scroll rows"><table><thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>'
        + _left_out(table.total or len(table.rows), MOST_TABLE_ROWS, "rows", "--format csv gives them all.")
    )
