"""A Picture drawn into the bytes of a PNG, SVG or PDF file."""

import io
import logging
import warnings
from functools import cache
from typing import Any

from wekalike.core.errors import missing_extra
from wekalike.core.monitor import notice
from wekalike.pictures.gallery import Picture

try:
    import matplotlib
    from matplotlib import font_manager
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.ft2font import FT2Font
    from matplotlib.text import Text
    from matplotlib.ticker import LogFormatter
except ImportError:
    raise missing_extra("Drawing", "plot") from None

_MAIN_FONT = "DejaVu Sans"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # users' labels are text, whatever dollar signs they hold
    "text.usetex": False,
    "font.family": [_MAIN_FONT, "sans-serif"],
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.09,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 12),  # the powers of ten between which numbers are written out
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",  # the reader's own fonts then show any script
    "pdf.fonttype": 42,
}
_NO_DATES: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
}


class _PlainLogLabels(LogFormatter):
    """matplotlib labels the ticks between powers of ten with formulas, and those are switched off here."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


def render(picture: Picture, file_format: str, *, titled: bool = True) -> bytes:
    """The same picture always gives the same bytes."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with matplotlib.rc_context(_STYLE | {"svg.hashsalt": picture.title}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|constrained_layout")
        figure = Figure(figsize=(6.4, 4.4), layout="constrained")
        picture.draw(figure)
        for axis in figure.findobj(Axis):
            if axis.get_scale() == "log":
                axis.set_minor_formatter(_PlainLogLabels())
        if titled:
            figure.suptitle(picture.title, fontweight="bold")
        _choose_fonts(figure, must_have_all=file_format != "svg")
        out = io.BytesIO()
        figure.savefig(out, format=file_format, dpi=150, metadata=_NO_DATES[file_format])
    return out.getvalue()


def _choose_fonts(figure: Figure, must_have_all: bool) -> None:
    """Add installed fonts that have the letters which the main font lacks."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    lacking = {ord(letter) for text in texts for letter in text.get_text() if letter.isprintable()}
    families = []
    for font in sorted(font_manager.fontManager.ttflist, key=lambda f: (f.name != _MAIN_FONT, "Sans" not in f.name)):
        if not lacking:
            break
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name:
            if lacking & _letters_of(font.fname):
                families.append(font.name)
            lacking -= _letters_of(font.fname)
    for text in texts:
        text.set_fontfamily(list(dict.fromkeys([_MAIN_FONT, *families, "sans-serif"])))
    if lacking and must_have_all:
        letters = "".join(map(chr, sorted(lacking)[:10]))
        notice(f"No installed font has the letters {letters}. Install one, such as Noto Sans, or write an .svg file.")


@cache
def _letters_of(font_file: str) -> frozenset[int]:
    return frozenset(FT2Font(font_file).get_charmap())
