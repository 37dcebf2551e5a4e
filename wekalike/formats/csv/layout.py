"""How a CSV file is laid out: its separator, its quotes, and which line names the columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice, pairwise, zip_longest
from typing import NamedTuple

from wekalike.core.errors import LocatedError, excerpt
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS, TOO_LONG, TOO_WIDE
from wekalike.core.monitor import notice
from wekalike.formats.read_options import ReadOptions, separator_in
from wekalike.formats.text.cell_loops import MISSING_WORDS

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_ROWS_JUDGED = 100
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)*|\d*[.,]\d+)([eE][-+]?\d+)?")
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d]([\w .()/-]*[\w.)])?").fullmatch
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T].*)?"
_VALUE = re.compile(rf"{_NUMBER.pattern}|{_DATE}")
_UNIT = re.compile(
    r"(?i)[(\[].*|in \S+|.*[/%°²³$€£].*|.{1,3}"
    r"|(year|month|week|day|hour|minute|second|unit|count|euro|dollar)s?|percent"
).fullmatch
_TIME = re.compile(rf"(18|19|20)\d\d|{_DATE}")


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]

    @property
    def reach(self) -> int:
        """The width without empty cells at the end."""
        return next((i + 1 for i in reversed(range(len(self.cells))) if self.cells[i].strip()), 0)

    @property
    def values(self) -> list[bool]:
        """Which cells hold a number or a date."""
        return [bool(_VALUE.fullmatch(cell.strip())) for cell in self.cells[:200]]


class Layout(NamedTuple):
    separator: str
    names: list[str]
    lines_before: int  # before the first row of data
    single_quotes: bool  # values may be in single quotes with backslash escapes, as Weka writes them
    quotes_all: bool  # so quotes say nothing about the value in them


def records(text: str, separator: str, quote: str = '"') -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    lines_ended = 0

    def lines() -> Iterator[str]:
        nonlocal lines_ended
        for line in io.StringIO(text, newline=""):
            lines_ended += line.endswith("\n")  # editors do not count a lone carriage return
            yield line

    escape = "\\" if quote == "'" else None
    line = 1
    for cells in csv.reader(lines(), delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True):
        yield Row(line, max(line, lines_ended), cells)
        line = lines_ended + 1


def find_layout(head: str, file: str, options: ReadOptions, usual_separator: str) -> Layout:
    """`head` is the file's first whole lines."""
    skipped = (options.header_line or 1) - 1
    announced = re.match(r'"?sep=(.)"?\r?\n', head, re.IGNORECASE)
    skipped = min(max(skipped, bool(announced)), head.count("\n") + 1)
    head = "\n" * skipped + "".join(head.split("\n", skipped)[skipped:])
    separator = separator_in(options.separator or (announced[1] if announced else ""))
    single_quotes = "'" in options.quotes if options.quotes else _has_single_quotes(head)
    quote = "'" if single_quotes and '"' not in head.replace('\\"', "") else '"'
    separator = separator or _find_separator(head, quote, file, usual_separator)
    rows = _first_rows(head, separator, quote)
    if not rows:
        raise LocatedError("there are no rows. Is it the right file, and complete?", file)
    first = 0 if options.header_line else _preamble_length(rows)
    top = rows[first]
    if first:
        notice(f"{file}: the table starts on line {top.line}, and what stands above it is skipped.")
    _check_limits(top, file)
    line, below = _text_of(top, head), rows[first + 1 :]
    quotes_all = all(_is_quoted(name, line) for name in top.cells[:200]) and any(map(_NEEDS_NO_QUOTES, top.cells))
    if options.no_header:
        return Layout(separator, [""] * len(top.cells), top.line - 1, single_quotes, quotes_all)
    last = top
    if not options.header_line:
        if _is_data(top, below) and not _values_quoted_as_names(top, line, _text_of(rows[-1], head)):
            advice = f"Add --no-header, or if it does name the columns, --header-line {top.line}."
            raise LocatedError(f"the first row looks like data, not like names. {advice}", file, top.line)
        if any(top.values) and _counts_up([cell.strip() for cell in compress(top.cells, top.values)]):
            notice(f"{file}: the numbers on line {top.line} are taken as names. If they are data, add --no-header.")
        if len(below) > 2 and _gives_units(below[0], below[1:]):
            last = below[0]
            if not all(_UNIT(cell.strip()) for cell in last.cells[:200] if cell.strip()):
                raise LocatedError(
                    f"the row holds words above numbers. If they name the columns, add --header-line {last.line}. "
                    f"If they are data, add --header-line {top.line}, and --missing for a word that means missing.",
                    file,
                    last.line,
                )
            notice(f"{file}: line {last.line} gives the columns' units, and is skipped.")
    names = _names(top, line, file)
    width, _ = _usual_width(below)
    if below and max(row.reach for row in [top, *below]) <= min(width, len(names)):  # a separator ends some lines
        names = (names + [""] * width)[:width]
    return Layout(separator, names, last.last_line, single_quotes, quotes_all)


def _check_limits(row: Row, file: str) -> None:
    if len(row.cells) > MOST_COLUMNS:
        raise LocatedError(f"{TOO_WIDE} Check --separator, or export fewer.", file, row.line)
    if max(map(len, row.cells)) > LONGEST_FIELD:
        raise LocatedError(f"{TOO_LONG} Shorten it, or close the quote that is left open.", file, row.line)


def _values_quoted_as_names(top: Row, line: str, data_line: str) -> bool:
    """The first row's numbers are in quotes, and not because all values are."""
    quoted = all(_is_quoted(cell, line) for cell in compress(top.cells, top.values))
    return quoted and (
        line == data_line or data_line.count('"') < line.count('"') or line.count('"') < 2 * len(top.cells)
    )


def _gives_units(row: Row, below: list[Row]) -> bool:
    """Short words that stand only above numbers: several of them, or one in brackets."""
    filled = [(index, cell.strip()) for index, cell in enumerate(row.cells[:200]) if cell.strip()]
    if not _heads(row, below) or (len(filled) < 2 and filled[0][1][0] not in "(["):
        return False
    values = [other.values for other in below[:10]]
    return all(
        len(cell) <= 16 and (cell[0] in "([-" or 2 * sum(any(v[index : index + 1]) for v in values) > len(values))
        for index, cell in filled
    )


def _text_of(row: Row, head: str) -> str:
    return "\n".join(head.split("\n", row.last_line)[row.line - 1 : row.last_line])


def _is_quoted(cell: str, line: str) -> bool:
    return '"' + cell.replace('"', '""') + '"' in line


def _names(row: Row, line: str, file: str) -> list[str]:
    """Padding stays only where quotes protect it."""
    names = [cell if cell != cell.strip() and _is_quoted(cell, line) else cell.strip() for cell in row.cells]
    for name, count in Counter(filter(None, names)).most_common(1):
        if count > 1:
            first, second, *_ = (i + 1 for i, other in enumerate(names) if other == name)
            raise LocatedError(
                f"columns {first} and {second} are both named '{excerpt(name)}'. Rename one.", file, row.line
            )
    return names


def _has_single_quotes(head: str) -> bool:
    """Each value that starts with an apostrophe ends with one, and one of them needed the quotes."""
    if "'" not in head:
        return False
    opened = re.findall(r"""(?m)(?:^|[,;\t|]) *(?:(")|('(?:[^'\\\n]|\\.)*'(?= *(?:[,;\t|\r]|$)))|')""", head)
    return all(quoted for _, quoted in opened) and any(re.search(r"[ ,;\\{}%]", quoted) for _, quoted in opened)


def _first_rows(head: str, separator: str, quote: str) -> list[Row]:
    return list(islice((row for row in records(head, separator, quote) if row.reach), _ROWS_JUDGED))


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest width, and how many rows have it. A tie goes to the wider."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts.items(), key=lambda item: (item[1] * min(item[0], 3), item[0]), default=(0, 0))


def _find_separator(head: str, quote: str, file: str, usual: str) -> str:
    """The one that gives the most rows the same width."""
    split = {separator: _first_rows(head, separator, quote) for separator in _SEPARATORS if separator in head}
    fits = {separator: _usual_width(rows) for separator, rows in split.items()}
    shares = {s: count / len(split[s]) for s, (width, count) in fits.items() if width > 1 and _tops(split[s], width)}
    best = [separator for separator, share in shares.items() if share == max(shares.values())]
    if not best and _is_spaced(_first_rows(head, " ", quote)):
        return " "
    if len(best) < 2 or "\t" in best:
        return "\t" if "\t" in best else best[0] if best else usual
    if best == [",", ";"] and all(_NUMBER.fullmatch(c.strip()) for r in split[";"][1:] for c in r.cells if "," in c):
        return ";"
    wider, other = sorted(best, key=lambda separator: -fits[separator][0])[:2]
    if fits[wider][0] == fits[other][0]:
        one, another = _SEPARATORS[wider], _SEPARATORS[other]
        raise LocatedError(
            f"the separator could be a {one} or a {another}. Say which with --separator {one} or {another}.", file
        )
    return wider


def _is_spaced(rows: list[Row]) -> bool:
    """Rows of equally many words, of which at least two are numbers."""
    return (
        len(rows) > 1
        and len({row.reach for row in rows}) == 1
        and 2 * sum(sum(row.values) > 1 for row in rows) >= len(rows)
    )


def _tops(rows: list[Row], width: int) -> bool:
    """False for a single column in which a few values hold the separator."""
    return len(rows[0].cells) > 1 or len(rows[-1].cells) > 1 or 2 * sum(len(r.cells) == width for r in rows) > len(rows)


def _preamble_length(rows: list[Row]) -> int:
    """How many rows of titles and notes stand above the table."""
    comments = next((i for i, row in enumerate(rows) if not row.cells[0].startswith("#")), 0)
    if comments and _heads(rows[comments], rows[comments + 1 :]):
        return comments
    width, _ = _usual_width(rows)
    reach = max(row.reach for row in rows if len(row.cells) == width)
    full = next(i for i, row in enumerate(rows) if row.reach == reach and len(row.cells) == width)
    while (
        full + 2 < len(rows) and _stands_apart(rows[full], rows[full + 1]) and _heads(rows[full + 1], rows[full + 2 :])
    ):
        full += 1  # a title that happens to hold as many separators as a row
    headed = _heads(rows[full], rows[full + 1 :])
    for index, row in enumerate(rows[:full]):
        lone = sum(bool(cell.strip()) for cell in row.cells) == 1
        apart = any(_stands_apart(*pair) for pair in pairwise(rows[index : full + 1])) and not any(rows[full].values)
        if not (headed or lone or apart or row.cells[0].rstrip().endswith(":")):
            return index
    if full and _is_data(rows[full], rows[full + 1 :]) and not _stands_apart(rows[full - 1], rows[full]):
        return full - 1  # names, though too few
    return full


def _stands_apart(row: Row, following: Row) -> bool:
    return following.line > row.last_line + 1


def _heads(row: Row, below: list[Row]) -> bool:
    """The row holds only words, and numbers stand below one of them."""
    words = [cell.strip().lower() not in ("", "?", *MISSING_WORDS) for cell in row.cells[:200]]
    if any(row.values) or not below:
        return False
    columns = zip_longest(*(other.values for other in below[:10]), fillvalue=False)
    return any(word and 2 * sum(column) > len(column) for word, column in zip(words, columns, strict=False))


def _is_data(top: Row, below: list[Row]) -> bool:
    """Numbers can be names when they count up, and years and dates can when what stands below them is neither."""
    values = top.values
    if not any(values):
        return False
    words = top._replace(cells=["" if is_value else cell for cell, is_value in zip(top.cells, values, strict=False)])
    if _heads(words, below):
        return False
    numbers = [cell.strip() for cell in compress(top.cells, values)]
    if all(map(_TIME.fullmatch, numbers)) and below:
        return all(_TIME.fullmatch(cell.strip()) for cell in compress(below[0].cells, values) if cell.strip())
    return not _counts_up(numbers)


def _counts_up(numbers: list[str]) -> bool:
    first = int(numbers[0] == "1")
    return len(numbers) > 1 + first and numbers == [str(first + i) for i in range(len(numbers))]
