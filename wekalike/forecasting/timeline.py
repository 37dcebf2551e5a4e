"""Which columns tell the time of each row, in the spellings that readers leave as labels or numbers."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.data import ISO_DATE, Attribute, Dataset
from wekalike.core.data.labels import as_labels, recode
from wekalike.core.errors import DataError, UsageError, excerpt, listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.text.date_spellings import SPELLINGS, parse_spelled
from wekalike.formats.text.dates import DAY, parse_dates

ROW_ORDER = "or use the order of the rows with --time none"
DAYS, _MONTHS = "yyyy-MM-dd", "yyyy-MM"
_MONTH_PATTERNS = [_MONTHS, "yyyy/MM", "MM/yyyy", "MM-yyyy", "MM.yyyy", "yyyy'M'MM", "MMM yyyy", "MMM-yyyy"]
_MONTH_PATTERNS += ["yyyy MMM", "yyyy-MMM", "MMM-yy"]
_COMPACT = {len(each): each for each in ("yyyyMM", "yyyyMMdd", "yyyyMMddHH", "yyyyMMddHHmm", "yyyyMMddHHmmss")}
_QUARTER = re.compile(r"(?i)(?:(\d{4})[-/ ]?)?Q([1-4])(?:[-/ ]?(\d{4}))?")
_WEEK = re.compile(r"(?i)(\d{4})[-/ ]?W(\d\d?)(?:-?([1-7]))?")
_TIME_NAME = re.compile(r"(?i)(?:^|[\W_])(?:date|datetime|datum|day|week|month|period|time|timestamp|ds)(?:$|[\W_])")
_EARLIEST, _LATEST = parse_dates(["1000", "2200"], "yyyy")
_SERIAL_OF_1970 = 25_569
_TRIED_LABELS = 20


class StrayCell(DataError):
    """One value keeps a column from being read as `kind`, which is numeric or date."""

    def __init__(self, message: str, column: str, value: str, kind: str) -> None:
        super().__init__(message)
        self.column, self.value, self.kind = column, value, kind


class Timeline(NamedTuple):
    columns: list[int]
    attribute: Attribute
    times: Floats


def find_time(data: Dataset, named: str | None, taken: Collection[int], is_long: bool) -> Timeline | None:
    """The named columns, or else the first of dates, or else one called year.

    `taken` columns have other roles. In a long table, which holds many series, times repeat.
    """
    if named is not None and named.lower() == "none":
        return None
    free = data.header.find_columns(named) if named else [i for i in range(len(data.attributes)) if i not in taken]
    for index in sorted(free, key=lambda i: data.attributes[i].kind != "date"):
        if dated := _dates_of(data, index):
            return dated
    by_name = {data.attributes[i].name.strip().lower(): i for i in free}
    by_name |= {full: by_name[short] for short, full in (("yr", "year"), ("qtr", "quarter")) if short in by_name}
    if "year" in by_name and (joined := _joined(data, by_name)):
        return joined
    if named:
        index = data.header.find_column(named)
        if not (time := data.attributes[index]).is_numeric:
            raise UsageError(
                f"'{time.name}' holds {listing(time.labels, 3)}, which are not read as dates. "
                f"Give their format with --date and --date-format, {ROW_ORDER}."
            )
    elif "year" in by_name and (is_long or len(np.unique(data.column(by_name["year"]))) == len(data)):
        index = by_name["year"]
        if not data.attributes[index].is_numeric:
            return None
    else:
        return None
    return Timeline([index], data.attributes[index], data.column(index))


def _dates_of(data: Dataset, index: int) -> Timeline | None:
    attribute, values = data.attributes[index], data.column(index)
    name, known = attribute.name, values[~np.isnan(values)]
    if attribute.kind == "date":
        return Timeline([index], attribute, values)
    if not len(known):
        return None
    is_named = bool(_TIME_NAME.search(name))
    if attribute.is_numeric:
        if is_named and known.min() >= 20_000 and known.max() < 60_000:  # the years 1954 to 2064
            notice(f"The numbers in '{name}' are taken as a spreadsheet's dates. If they are not, add --time none.")
            times = np.rint((values - _SERIAL_OF_1970) * 86_400) * 1000
            return _dated([index], name, ISO_DATE if (known % 1).any() else DAYS, times)
        if known.min() < 100_000 or (known % 1).any() or not re.match("19|20", str(int(np.median(known)))):
            return None
        attribute, values = as_labels(attribute, values, "nominal")
    if not (reading := _best_reading(attribute.labels, name)):
        return None
    pattern, times = reading[0], recode(values, reading[1])
    strays = np.flatnonzero(np.isnan(times) & ~np.isnan(values))
    if not len(strays):
        # Readers settle the order of day and month, so whole dates that they left as labels were asked to be.
        return None if pattern in SPELLINGS else _dated([index], name, pattern, times)
    # Amounts can look like compact dates, so those need a name that says time.
    if 2 * len(strays) < len(known) and (is_named or pattern not in _COMPACT.values()):
        raise _stray_date(attribute, values, int(strays[0]))
    return None


def _dated(columns: list[int], name: str, pattern: str, times: Floats) -> Timeline:
    return Timeline(columns, Attribute(name, "date", date_format=pattern), times)


def _stray_date(attribute: Attribute, codes: Floats, row: int) -> StrayCell:
    value = attribute.labels[int(codes[row])]
    return StrayCell(
        f"Row {row + 1} has '{excerpt(value)}' in '{attribute.name}', whose other values are dates. "
        f"Correct it or remove the row, {ROW_ORDER}.",
        attribute.name,
        value,
        "date",
    )


def _best_reading(labels: Sequence[str], name: str) -> tuple[str, Floats] | None:
    """The spelling that fits most labels, if any fits: the pattern to show it in, and each label's moment."""
    tried = labels[:: max(1, len(labels) // _TRIED_LABELS)]
    if not any(re.search(r"\d\d", label) for label in tried):
        return None
    spellings = ["week", *_MONTH_PATTERNS, *_COMPACT.values(), *SPELLINGS]
    if "week" in name.lower():
        spellings.insert(0, "numbered week")
    fitting = {each: _moments(labels, each) for each in spellings if not np.isnan(_moments(tried, each)).all()}
    if not fitting:
        return None
    best = min(fitting, key=lambda each: np.isnan(fitting[each]).sum())
    return DAYS if "week" in best else best, fitting[best]


def _moments(labels: Sequence[str], spelling: str) -> Floats:
    if spelling == "numbered week":
        return _iso_weeks([re.sub(r"^(\d{4})[-/]?(\d\d?)$", r"\1W\2", label) for label in labels])
    if spelling == "week":
        return _iso_weeks(labels)
    if spelling in _COMPACT.values():
        labels = [label if len(label) == len(spelling) else "" for label in labels]
    elif spelling == _MONTHS:
        labels = [
            f"{found[1] or found[3]}-{3 * int(found[2]) - 2}" if (found := _QUARTER.fullmatch(label)) else label
            for label in labels
        ]
    moments = parse_spelled(labels, spelling)
    return np.where((moments > _EARLIEST) & (moments < _LATEST), moments, np.nan)


def _iso_weeks(labels: Sequence[str]) -> Floats:
    """Each week's Monday, unless it names its day. Week 1 holds 4 January, and a week's year is its Thursday's."""
    parts = [found.groups("1") if (found := _WEEK.fullmatch(label)) else ("1970", "0", "1") for label in labels]
    year, week, day = np.array(parts).astype(np.int64).T
    first, following = ((year - 1970 + n).astype("datetime64[Y]").astype("datetime64[D]").astype(int) for n in (0, 1))
    monday = first + 3 - (first + 6) % 7 + 7 * (week - 1)
    return np.where((week > 0) & (monday + 3 < following), (monday + day - 1.0) * DAY, np.nan)


def _joined(data: Dataset, by_name: dict[str, int]) -> Timeline | None:
    """A date from the column year and those of its parts, such as month and day."""
    forms = [
        ("year month day hour", "{}-{}-{} {}:00", "yyyy-MM-dd HH:mm"),
        ("year month day", "{}-{}-{}", DAYS),
        ("year week", "{}W{}", "week"),
        ("year month", "{}-{}", _MONTHS),
        ("year quarter", "{}Q{}", _MONTHS),
    ]
    for names, template, spelling in forms:
        if not all(name in by_name for name in names.split()):
            continue
        columns = [by_name[name] for name in names.split()]
        parts = [_part_texts(data, index) for index in columns]
        texts = [template.format(*row) for row in zip(*parts, strict=True)]
        times = _moments(texts, spelling)
        if np.isnan(times).any() and "MM" in spelling:
            times = np.fmax(times, parse_dates(texts, spelling.replace("MM", "MMM")))
        strays = [row for row in np.flatnonzero(np.isnan(times)).tolist() if all(part[row] for part in parts)]
        if 2 * len(strays) >= len(data):
            continue
        if strays:
            raise DataError(
                f"Row {strays[0] + 1} has the {', '.join(names.split())} '{excerpt(texts[strays[0]])}', "
                f"which is not a valid date. Correct it or remove the row, {ROW_ORDER}."
            )
        return _dated(columns, "date", DAYS if spelling == "week" else spelling, times)
    return None


def _part_texts(data: Dataset, index: int) -> list[str]:
    """Without the letter of Q1, W05 or M01. A missing value is empty."""
    attribute, codes = as_labels(data.attributes[index], data.column(index), "nominal")
    labels = [*(re.sub(r"(?i)^[QWM](?=\d)", "", label) for label in attribute.labels), ""]
    return [labels[code] for code in np.nan_to_num(codes, nan=-1).astype(np.int64).tolist()]
