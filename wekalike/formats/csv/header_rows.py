"""Which of a table's first rows are names or units, and which are data. A row that could be data is data."""

import re
from itertools import compress, zip_longest

from wekalike.core.errors import DataError, LocatedError
from wekalike.core.monitor import notice
from wekalike.formats.csv.rows import DATE, Row
from wekalike.formats.text.judging_loops import MISSING_WORDS

_TIME = re.compile(rf"(18|19|20)\d\d|{DATE}")
# These patterns are compiled only when a row of words needs them, which spares most runs the time.
_SYMBOL = (
    r"(?:[kMGTcdhmnµμu]?(?:m|g|s|l|L|t|W|Wh|J|V|A|Pa|Hz|mol|bar|cal|B|N)|[hdKCF]|ha|min|sec|hrs?|yrs?|ft|in|mi|lbs?|oz"
    r"|gal|mph|kph|rpm|bpm|psi|pp[mbt]|deg ?[CF]?|dB|mmHg|pcs|pct|USD|EUR|GBP|CHF|JPY|[%‰$€£¥]|°[CF]?|(?i:(?:year|month"
    r"|week|day|hour|minute|second|unit|count|euro|dollar|tonne|ton|metre|meter|litre|liter|degree)s?|percent))"
    r"(?:[²³]|\^?-?[123])?"
)
_UNIT = rf"[(\[][^)\]]+[)\]]|in \S+|(?:1/|1000 |'000 ?)?{_SYMBOL}(?: ?[/*· ] ?{_SYMBOL})*|-+"
# What stands for a measurement that is too small, withheld or not made, or is a number with a sign.
_RESULT = r"(?i)[<>≤≥~].*|\W*\d[\d., ]*\W*|(?-i:\([DXSZ]\))|\(?(n\.?/?[adqrs]\.?|b?[dq]l|b?lo[dq]|tr|trace|nil)\)?"
_SURVEY_WORDS = ("Response", "Open-Ended Response")  # SurveyMonkey's second row
_QUALTRICS_IDS = '{"ImportId":'  # its third row, below the questions
_FEWEST_ROWS_TO_JUDGE = 8


def looks_like_data(file: str, top: Row) -> DataError:
    advice = f"Add --no-header, or if it does name the columns, --header-line {top.line}."
    return LocatedError(f"the first row looks like data, not like names. {advice}", file, top.line)


def mention_skipped_title(file: str, top: Row) -> None:
    notice(f"{file}: the table starts on line {top.line}, and the lines above it are skipped.")


def further_header_rows(top: Row, below: list[Row], file: str) -> list[Row]:
    """The rows of units or of a survey's questions that follow the names."""
    if len(below) < 2 or any(below[0].values):
        return []
    row, rest, columns = below[0], below[1:], _distinct_values(below[1:])
    filled = {index: cell.strip() for index, cell in enumerate(row.cells[: len(columns)]) if cell.strip()}
    is_new = bool(filled) and all(cell not in columns[index] for index, cell in filled.items())
    has_ids = rest[0].cells[0].startswith(_QUALTRICS_IDS)
    if has_ids or (is_new and _is_survey_row(row)):
        for each in below[: 1 + has_ids]:
            notice(f"{file}: line {each.line} is part of a survey's header, and is skipped.")
        return below[: 1 + has_ids]
    if len(rest) < 2 or not is_new or any(re.fullmatch(_RESULT, cell) for cell in filled.values()):
        return []
    values = [other.values for other in rest[:10]]
    above_numbers = [index for index in filled if 2 * sum(any(v[index : index + 1]) for v in values) > len(values)]
    is_apart = all(index in above_numbers or cell[0] in "([-" for index, cell in filled.items())
    if heads(row, rest) and is_apart and (len(filled) > 1 or next(iter(filled.values()))[0] in "(["):
        if all(re.fullmatch(_UNIT, cell) for cell in filled.values()):
            notice(f"{file}: line {row.line} gives the columns' units, and is skipped.")
            return [row]
        if len(set(filled.values())) > 1:
            raise LocatedError(
                "this row holds words, and the rows below it hold numbers. "
                f"If the words name the columns, add --header-line {row.line}. "
                f"If they are data, add --header-line {top.line}, and --missing for a word that means missing.",
                file,
                row.line,
            )
    above_labels = [index for index in filled if 3 * len(columns[index]) <= len(rest)]
    if heads(row, rest) + len({*above_numbers, *above_labels}) > 2 and len(rest) >= _FEWEST_ROWS_TO_JUDGE:
        notice(
            f"{file}: line {row.line} is read as data, though it is unlike the rows below. "
            f"If it is part of the header, remove it or add --header-line {row.line}."
        )
    return []


def _is_survey_row(row: Row) -> bool:
    """It is empty below the respondent's id."""
    return not row.cells[0].strip() and any(cell.strip() in _SURVEY_WORDS for cell in row.cells)


def _distinct_values(rows: list[Row]) -> list[set[str]]:
    columns = zip_longest(*(row.cells[:200] for row in rows), fillvalue="")
    return [set(map(str.strip, column)) - {""} for column in columns]


def recurs_as_values(top: Row, below: list[Row]) -> bool:
    """Nearly every name is one of several labels in its column. In a table of baskets it would be the only one."""
    others = [row for row in below if row.cells != top.cells]  # joined files repeat their header
    pairs = list(zip(top.cells, _distinct_values(others), strict=False))
    recurring = [labels for name, labels in pairs if name.strip() in labels]
    return 4 * len(recurring) >= 3 * len(pairs) and 2 * sum(len(labels) > 1 for labels in recurring) > len(recurring)


def heads(row: Row, below: list[Row]) -> bool:
    """The row holds only words, and numbers stand below one of them."""
    words = [cell.strip().lower() not in ("", "?", *MISSING_WORDS) for cell in row.cells[:200]]
    if any(row.values) or not below:
        return False
    columns = zip_longest(*(other.values for other in below[:10]), fillvalue=False)
    return any(word and 2 * sum(column) > len(column) for word, column in zip(words, columns, strict=False))


def is_data(top: Row, below: list[Row]) -> bool:
    """Numbers can be names when they count up, and years and dates can when what stands below them is neither."""
    values = top.values
    if not any(values):
        return False
    words = top._replace(cells=["" if is_value else cell for cell, is_value in zip(top.cells, values, strict=False)])
    if heads(words, below):
        return False
    numbers = [cell.strip() for cell in compress(top.cells, values)]
    if all(map(_TIME.fullmatch, numbers)) and below:
        return all(_TIME.fullmatch(cell.strip()) for cell in compress(below[0].cells, values) if cell.strip())
    return not counts_up(numbers)


def counts_up(numbers: list[str]) -> bool:
    first = int(numbers[0] == "1")
    return len(numbers) > 1 + first and numbers == [str(first + i) for i in range(len(numbers))]
