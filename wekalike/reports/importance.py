"""Permutation importance as text and as a table."""

import math
from collections.abc import Iterator
from typing import Any

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numbers import fixed, short
from wekalike.core.text_table import Prose, TextTable
from wekalike.evaluation.importance import SHORTLIST, importance, is_shortlisted
from wekalike.evaluation.scoring import Scores
from wekalike.reports.report import section

_LONGEST_BAR = 12


def importance_text(scores: Scores) -> Iterator[str]:
    found, header = importance(scores), scores.data.header
    yield section("Permutation importance")
    yield Prose(
        f"Rise in the {found.measure} ({short(found.error, 4)}) on held-out rows "
        f"when a column is shuffled, over {found.shuffles} shuffles.\n"
    )
    if is_shortlisted(scores.data):
        yield Prose(
            f"For each model, only the {SHORTLIST} columns that it relies on most are measured. The rest count as 0.\n"
        )
    yield "\n"
    titles, highest = ["Column", "Mean", "Deviation", ""], found.mean.max(initial=0)
    rows = [
        [header.attributes[column].name, fixed(mean, 4), fixed(deviation, 4), _bar(mean, highest)]
        for column, mean, deviation in zip(found.columns.tolist(), found.mean, found.deviation, strict=True)
    ]
    plain = "".join(f"{mean:>12} {deviation:>12}  {name}\n" for name, mean, deviation, _ in [titles, *rows])
    yield TextTable(titles, rows, "<>><", stressed=3).written_as(plain)


def _bar(value: float, highest: float) -> str:
    return "▇" * round(value / highest * _LONGEST_BAR) if 0 < value <= highest < math.inf else ""


def importance_document(scores: Scores) -> dict[str, Any]:
    found = importance(scores)
    names = text_column("name", [scores.data.attributes[column].name for column in found.columns])
    figures = [(Attribute("mean"), found.mean), (Attribute("deviation"), found.deviation)]
    table = Dataset.from_columns("importance", [(Attribute("column"), found.columns + 1), names, *figures])
    return {"measure": found.measure, "error": found.error, "shuffles": found.shuffles, "columns": table}
