"""Notices of what is easy to overlook in how a table's columns were read."""

import re
from itertools import chain

from wekalike.core.errors import excerpt, listing
from wekalike.core.monitor import notice
from wekalike.formats.text import cells
from wekalike.formats.text.date_survey import stray_among_dates
from wekalike.formats.text.label_survey import LabelSurvey
from wekalike.formats.text.survey import Plan, Survey

_TOTAL = r"(?im)^(?:(?:sub-? ?|grand )?totals?\b.*|.* (?:sub)?total:?)$"


def mention_surprises(survey: Survey, plan: Plan) -> None:
    """An option that gives a column its kind silences the doubts about that kind."""
    units: dict[str, list[str]] = {}
    padded, stored_as_text = [], []
    for index, attribute in plan.attributes.items():
        labels, findings = survey.labels.get(index), int(survey.findings[index])
        if attribute.kind == "numeric" and attribute.unit and attribute.unit != cells.MIXED_UNITS:
            units.setdefault(attribute.unit, []).append(attribute.name)
        if labels is None or index in survey.wanted or attribute.is_numeric:
            continue
        if findings & (cells.NUMBER | cells.TEXT | cells.LONG) != cells.NUMBER:
            _mention_labels(survey, index, labels, len(attribute.labels) if attribute.is_nominal else None)
        elif findings & cells.DECLARED_TEXT:
            stored_as_text.append(attribute.name)
        elif findings & cells.CODE:
            padded.append(attribute.name)
    for sign, names in units.items():
        notice(
            f"The {sign} sign is dropped from {listing(names)}, to read the values as numbers. "
            "To keep the text, use --nominal."
        )
    for names, reason in (padded, "some start with 0 or +, as codes do"), (stored_as_text, "they are stored as text"):
        if names:
            notice(
                f"The numbers in {listing(names)} are read as text, because {reason}. "
                "To read them as numbers, use --numeric."
            )
    _mention_merged(survey, plan)
    mention_short_years(survey, plan)
    if survey.table.is_sheet:
        _mention_totals(survey, plan)


def _mention_labels(survey: Survey, index: int, labels: LabelSurvey, label_count: int | None) -> None:
    name, dates = excerpt(survey.names[index]), survey.dates[index]
    stray, kind, option = labels.stray, "number", "--numeric"
    if not stray:
        stray, kind, option = stray_among_dates(labels.firsts, dates.misfit), "date", "--date"
    if dates.fitting and dates.doubtful:
        notice(
            f"Column '{name}' is read as text, because in '{excerpt(dates.doubtful)}' the day or the month could "
            "come first. To read dates, add --date-order day or month."
        )
    elif stray:
        notice(
            f"Column '{name}' is read as text, because '{excerpt(stray)}' is not a {kind}. "
            f"If that means a missing value, add it with --missing. To find its line, give the column to {option}."
        )
    elif label_count is not None and (pair := labels.lookalikes()):
        fate = "are treated as one label" if label_count < len(labels.codes) else "are kept as two labels"
        notice(f"In column '{name}', '{excerpt(pair[0])}' and '{excerpt(pair[1])}' look alike, and {fate}.")


def _mention_merged(survey: Survey, plan: Plan) -> None:
    columns = [i for i in sorted(survey.merged) if i in plan.attributes and plan.attributes[i].kind == "numeric"]
    if columns:
        one, other = map(excerpt, survey.merged[columns[0]])
        others = f" The same happens in {listing(survey.names[i] for i in columns[1:])}." if columns[1:] else ""
        notice(
            f"In column '{excerpt(survey.names[columns[0]])}', '{one}' and '{other}' are read as one number.{others} "
            "If they are different codes, add --nominal."
        )


def mention_short_years(survey: Survey, plan: Plan) -> None:
    for index in plan.spellings:
        if guess := survey.dates[index].short_year:
            notice(
                f"Column '{excerpt(survey.names[index])}' has two-digit years, so their century is a guess: "
                f"'{excerpt(guess[0])}' is read as a date in {guess[1]}. Write four digits to be sure."
            )


def _mention_totals(survey: Survey, plan: Plan) -> None:
    """Rows of totals that were kept, since they could be data. Their word is in the first two columns of text."""
    if any(attribute.kind == "numeric" for attribute in plan.attributes.values()):
        surveys = (survey.labels[index] for index in sorted(survey.labels)[:2])
        text = "\n".join(label for label in chain.from_iterable(each.codes for each in surveys) if len(label) < 40)
        totals = re.findall(_TOTAL, text) if "total" in text.lower() else []
        # Among hundreds of names, such as those of films, a few hold the word by chance.
        if totals and (text.count("\n") < 100 * len(totals) or any(" " not in total for total in totals)):
            notice(
                f"{survey.table.file}: rows that may be totals are read as data: {listing(totals)}. "
                "If they add up other rows, remove them."
            )
