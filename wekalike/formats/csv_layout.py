"""How a CSV file is laid out: its separator, its quotes, and which line names the columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice, pairwise
from typing import NamedTuple

from wekalike.core.errors import excerpt, located
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS
from wekalike.core.monitor import notice
from wekalike.formats.cell_loops import MISSING_WORDS
from wekalike.formats.read_options import ReadOptions, separator_in

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_ROWS_JUDGED = 100
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)*|\d*[.,]\d+)([eE][-+]?\d+)?")
_VALUE = re.compile(rf"{_NUMBER.pattern}|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}([ T].*)?")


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
    skipped = max(skipped, bool(announced))
    head = "\n" * skipped + "".join(head.split("\n", skipped)[skipped:])
    separator = separator_in(options.separator or (announced[1] if announced else ""))
    single_quotes = "'" in options.quotes if options.quotes else _has_single_quotes(head)
    quote = "'" if single_quotes and '"' not in head.replace('\\"', "") else '"'
    separator = separator or _find_separator(head, quote, file, usual_separator)
    rows = _first_rows(head, separator, quote)
    if not rows:
        raise located("there are no rows. Is it the right file, and complete?", file)
    first = 0 if options.header_line else _preamble_length(rows)
    top = rows[first]
    if first:
        notice(f"{file}: the table starts on line {top.line}, and what stands above it is skipped.")
    if len(top.cells) > MOST_COLUMNS:
        raise located(f"there are more than {MOST_COLUMNS} columns, which is the limit.", file, top.line)
    if max(map(len, top.cells)) > LONGEST_FIELD:
        raise located(f"a value is longer than the limit of {LONGEST_FIELD // 2**20} MB.", file, top.line)
    line = head.split("\n", top.line)[top.line - 1]
    quotes_all = line.count('"') >= 2 * len(top.cells) and not all(re.search(r"\W", name) for name in top.cells)
    if options.no_header:
        return Layout(separator, [""] * len(top.cells), top.line - 1, single_quotes, quotes_all)
    quoted_apart = line.count('"') > head.split("\n", rows[-1].line)[rows[-1].line - 1].count('"')
    quoted_apart = all(f'"{cell}"' in line for cell in compress(top.cells, top.values)) and (
        quoted_apart or not quotes_all
    )
    if not options.header_line and not quoted_apart and _is_data(top, rows[first + 1 :]):
        raise located(
            "the first row looks like data, not like names. Add --no-header, or if it does name the columns, "
            f"--header-line {top.line}.",
            file,
            top.line,
        )
    return Layout(separator, _names(top, line, file), top.last_line, single_quotes, quotes_all)


def _names(row: Row, line: str, file: str) -> list[str]:
    """Padding stays only where quotes protect it."""
    names = [cell if cell != cell.strip() and f'"{cell}"' in line else cell.strip() for cell in row.cells]
    for name, count in Counter(filter(None, names)).most_common(1):
        if count > 1:
            first, second, *_ = (i + 1 for i, other in enumerate(names) if other == name)
            raise located(f"columns {first} and {second} are both named '{excerpt(name)}'. Rename one.", file, row.line)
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
    if len(best) < 2 or "\t" in best:
        return "\t" if "\t" in best else best[0] if best else usual
    if best == [",", ";"] and all(_NUMBER.fullmatch(c.strip()) for r in split[";"][1:] for c in r.cells if "," in c):
        return ";"
    wider, other = sorted(best, key=lambda separator: -fits[separator][0])[:2]
    if fits[wider][0] == fits[other][0]:
        one, another = _SEPARATORS[wider], _SEPARATORS[other]
        raise located(
            f"the separator could be a {one} or a {another}. Say which with --separator {one} or {another}.", file
        )
    return wider


def _tops(rows: list[Row], width: int) -> bool:
    """False for a single column in which a few values hold the separator."""
    return len(rows[0].cells) > 1 or len(rows[-1].cells) > 1 or 2 * sum(len(r.cells) == width for r in rows) > len(rows)


def _preamble_length(rows: list[Row]) -> int:
    """How many rows of titles and notes stand above the table."""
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
    return row.cells[0].startswith("#") or following.line > row.last_line + 1


def _heads(row: Row, below: list[Row]) -> bool:
    """The row holds only words, and numbers stand below one of them."""
    words = [cell.strip().lower() not in ("", "?", *MISSING_WORDS) for cell in row.cells[:200]]
    if any(row.values) or not below:
        return False
    columns = zip(*(other.values for other in below[:10]), strict=False)
    return any(word and 2 * sum(column) > len(column) for word, column in zip(words, columns, strict=False))


def _is_data(top: Row, below: list[Row]) -> bool:
    """Numbers can be names when they rise, as years and positions do."""
    values = top.values
    numbers = [cell.strip() for cell, is_value in zip(top.cells, values, strict=False) if is_value]
    if not numbers or _heads(
        top._replace(cells=["" if v else c for c, v in zip(top.cells, values, strict=False)]), below
    ):
        return False
    if len(numbers) > 1 and all(n.isdecimal() and len(n) < 10 for n in numbers):
        steps = {int(b) - int(a) for a, b in pairwise(numbers)}
        return not (min(steps) > 0 and (len(steps) == 1 and numbers[0] == "0" or all(len(n) == 4 for n in numbers)))
    return True
