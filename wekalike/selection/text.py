"""Weka's account of a selection. The select command prints it, and so does AttributeSelectedClassifier."""

import math
from collections.abc import Iterator

from wekalike.core.data import Header
from wekalike.core.numbers import field
from wekalike.selection.contract import Evaluator, Selection


def selection_text(evaluator: Evaluator, selection: Selection, header: Header) -> Iterator[str]:
    yield "\n=== Attribute Selection on all input data ===\n\nSearch Method:\n" + _indented(selection.description)
    kind = "nominal" if header.target.is_nominal else "numeric"
    role = f"supervised, Class ({kind}): {header.target_index + 1} {header.target.name}"
    yield f"\nAttribute {'Subset ' * evaluator.judges_subsets}Evaluator "
    yield f"({role if evaluator.is_supervised else 'unsupervised'}):\n"
    yield _indented([evaluator.title, *evaluator.describe()]) + selection.details
    header = selection.chosen_from(header)
    columns = selection.columns.tolist()
    numbers = ",".join(str(column + 1) for column in columns) + f" : {len(columns)}" if columns else ""
    if selection.ranking is not None:
        yield "Ranked attributes:\n" + "".join(_ranked_lines(selection, header)) + "\n"
    yield f"Selected attributes: {numbers}\n"
    if selection.ranking is None:
        yield "".join(f"{'':21}{header.attributes[column].name}\n" for column in columns)


def named_column(header: Header, column: int, indent: int = 0) -> str:
    """The end of a line: a column's number and name."""
    return f"{column + 1:{number_width(header) + indent}} {header.attributes[column].name}\n"


def number_width(header: Header) -> int:
    return int(math.log(len(header.attributes)) + 1)


def _ranked_lines(selection: Selection, header: Header) -> Iterator[str]:
    """The smallest fraction gets three significant digits."""
    scores = selection.scores[selection.columns].tolist()
    decimals = max((int(abs(math.log10(abs(score) % 1)) + 3) for score in scores if score % 1), default=0)
    whole = max((2 if score < 1 else len(str(int(score))) for score in scores), default=0)
    for score, column in zip(scores, selection.columns.tolist(), strict=True):
        yield field(score, whole + decimals + 1, decimals) + named_column(header, column, 1)


def _indented(lines: list[str]) -> str:
    return "".join(f"\t{line}\n" if line else "\n" for line in lines)
