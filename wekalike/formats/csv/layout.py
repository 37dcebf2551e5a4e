"""How a CSV file is laid out: its separator, its quotes, and which line names the columns."""

import re
from collections import Counter
from itertools import compress, islice, pairwise
from typing import NamedTuple

from wekalike.core.errors import LocatedError
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS, TOO_LONG, TOO_WIDE
from wekalike.core.monitor import notice
from wekalike.formats.csv.header_rows import (
    counts_up,
    further_header_rows,
    heads,
    is_data,
    looks_like_data,
    mention_skipped_title,
    recurs_as_values,
)
from wekalike.formats.csv.rows import NUMBER, Row, records
from wekalike.formats.names import without_repeats
from wekalike.formats.read_options import ReadOptions, separator_in

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_ROWS_JUDGED = 100
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d]([\w .()/-]*[\w.)])?").fullmatch
_R_WORDS = {"NA", "NaN", "Inf", "TRUE", "FALSE", "e", "E", "T", "Z"}  # with those in numbers and times
WHOLE_LINE_QUOTED = r'(?m)^"((?:[^"\n]|"")++)"(?=\r?$)'


class Layout(NamedTuple):
    separator: str
    names: list[str]
    lines_before: int  # before the first row of data
    single_quotes: bool  # values may be in single quotes with backslash escapes, as Weka writes them
    quotes_all: bool  # so quotes say nothing about the value in them
    bare_na: bool = False  # text is always in quotes, as R writes it, so NA without them is missing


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
        mention_skipped_title(file, top)
    _check_limits(top, file)
    line, below = _text_of(top, head), rows[first + 1 :]
    quotes_all = all(_is_quoted(name, line, quote) for name in top.cells[:200]) and any(
        map(_NEEDS_NO_QUOTES, top.cells)
    )
    bare_na = '"' in line and _has_only_quoted_words(head.split("\n", top.line - 1)[-1])
    if options.no_header:
        return Layout(separator, [""] * len(top.cells), top.line - 1, single_quotes, quotes_all, bare_na)
    if _lacks_first_name(top, below, separator, quotes_all):
        notice(f"{file}: line {top.line} has one name too few, so the first column is taken as row names, as in R.")
        top = top._replace(cells=["", *top.cells])
    further: list[Row] = []
    if not options.header_line:
        if is_data(top, below) and not _values_quoted_as_names(top, line, _text_of(rows[-1], head)):
            raise looks_like_data(file, top)
        if recurs_as_values(top, below):
            raise looks_like_data(file, top)
        if any(top.values) and counts_up([cell.strip() for cell in compress(top.cells, top.values)]):
            notice(f"{file}: the numbers on line {top.line} are taken as names. If they are data, add --no-header.")
        further = further_header_rows(top, below, file)
    # Padding stays only where quotes protect it.
    names = [cell if cell != cell.strip() and _is_quoted(cell, line) else cell.strip() for cell in top.cells]
    names = without_repeats(names, file)
    width, _ = _usual_width(below)
    if below and max(row.reach for row in [top, *below]) <= min(width, len(names)):  # a separator ends some lines
        names = (names + [""] * width)[:width]
    return Layout(separator, names, [top, *further][-1].last_line, single_quotes, quotes_all, bare_na and quotes_all)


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


def _lacks_first_name(top: Row, below: list[Row], separator: str, quotes_all: bool) -> bool:
    """R's write.table gives each row a name, and that column none. A decimal comma also makes rows one too long."""
    if not below or any(len(row.cells) != len(top.cells) + 1 for row in below) or not top.cells[-1].strip():
        return False
    if len({row.cells[0] for row in below}) < len(below) or not any(row.cells[-1].strip() for row in below):
        return False
    has_points = any("." in cell for row in below for cell in compress(row.cells, row.values))
    return quotes_all or (len(below) > 1 and len(top.cells) > 1 and (separator != "," or has_points))


def _has_only_quoted_words(text: str) -> bool:
    return set(re.findall(r"[^\W\d]+", re.sub('"[^"]*"?', "", text))) <= _R_WORDS


def lines_are_quoted(head: str) -> bool:
    """A spreadsheet that took each line for one cell saves the lines in quotes."""
    if not re.search(WHOLE_LINE_QUOTED, head):
        return False
    unquoted = re.sub(WHOLE_LINE_QUOTED, lambda line: line[1].replace('""', '"'), head)
    for separator in _SEPARATORS:
        widths = [len(row.cells) for row in _first_rows(unquoted, separator, '"')]
        as_saved = [len(row.cells) for row in _first_rows(head, separator, '"')]
        if len(as_saved) == len(widths) > 1 and min(widths) == max(widths) > 1 and 1 in as_saved[1:]:
            return 3 * unquoted.count(separator + " ") < unquoted.count(separator) or '""' in head  # not prose
    return False


def _text_of(row: Row, head: str) -> str:
    return "\n".join(head.split("\n", row.last_line)[row.line - 1 : row.last_line])


def _is_quoted(cell: str, line: str, quote: str = '"') -> bool:
    return quote + cell.replace(quote, 2 * quote) + quote in line


def _has_single_quotes(head: str) -> bool:
    """Each value that starts with an apostrophe ends with one. A lone such value must need the quotes."""
    if "'" not in head:
        return False
    opened = re.findall(r"""(?m)(?:^|[,;\t|]) *(?:(")|('(?:[^'\\\n]|\\.|'')*'(?= *(?:[,;\t|\r]|$)))|')""", head)
    quoted = [value for _, value in opened]
    return all(quoted) and (len(quoted) > 1 or any(re.search(r"[ ,;\\{}%]", value) for value in quoted))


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
    if best == [",", ";"] and all(NUMBER.fullmatch(c.strip()) for r in split[";"][1:] for c in r.cells if "," in c):
        return ";"
    wider, other = sorted(best, key=lambda separator: -fits[separator][0])[:2]
    if fits[wider][0] == fits[other][0]:
        one, another = _SEPARATORS[wider], _SEPARATORS[other]
        raise LocatedError(
            f"the separator could be a {one} or a {another}. Say which with --separator {one} or {another}.", file
        )
    return wider


def _is_spaced(rows: list[Row]) -> bool:
    """Rows of equally many words, of which at least two are numbers. The names may be one too few."""
    return (
        len(rows) > 1
        and len({row.reach for row in rows[1:]}) == 1
        and rows[1].reach - rows[0].reach in ((0, 1) if rows[0].reach > 1 else (0,))
        and 2 * sum(sum(row.values) > 1 for row in rows) >= len(rows)
    )


def _tops(rows: list[Row], width: int) -> bool:
    """False for a single column in which a few values hold the separator."""
    return len(rows[0].cells) > 1 or len(rows[-1].cells) > 1 or 2 * sum(len(r.cells) == width for r in rows) > len(rows)


def _preamble_length(rows: list[Row]) -> int:
    """How many rows of titles and notes stand above the table."""
    comments = next((i for i, row in enumerate(rows) if not row.cells[0].startswith("#")), 0)
    if comments and heads(rows[comments], rows[comments + 1 :]):
        return comments
    width, _ = _usual_width(rows)
    reach = max(row.reach for row in rows if len(row.cells) == width)
    full = next(i for i, row in enumerate(rows) if row.reach == reach and len(row.cells) == width)
    while (
        full + 2 < len(rows) and _stands_apart(rows[full], rows[full + 1]) and heads(rows[full + 1], rows[full + 2 :])
    ):
        full += 1  # a title that happens to hold as many separators as a row
    headed = heads(rows[full], rows[full + 1 :])
    for index, row in enumerate(rows[:full]):
        lone = sum(bool(cell.strip()) for cell in row.cells) == 1
        apart = any(_stands_apart(*pair) for pair in pairwise(rows[index : full + 1])) and not any(rows[full].values)
        if not (headed or lone or apart or row.cells[0].rstrip().endswith(":")):
            return index
    if full and is_data(rows[full], rows[full + 1 :]) and not _stands_apart(rows[full - 1], rows[full]):
        return full - 1  # names, though too few
    return full


def _stands_apart(row: Row, following: Row) -> bool:
    return following.line > row.last_line + 1
