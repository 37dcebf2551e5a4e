"""A NaiveBayes model's facts in Weka's two layouts."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from wekalike.core.numbers import field, full, short
from wekalike.core.text_table import named_line

Row = tuple[str, list[str]]
_KERNEL = ": mean (weight)"
_TITLE = "Naive Bayes Classifier\n\n"


@lru_cache(4096)
def _short(value: float) -> str:
    """A model of words repeats a few numbers thousands of times."""
    return short(value + 0.0, 4)


def side_by_side(facts: dict[str, Any]) -> str:
    tables = [(column["name"], _rows(column)) for column in facts["columns"]]
    priors = [f"({short(prior, 2)})" for prior in facts["priors"]]
    rows = [row for _, table in tables for row in table]
    width = 1 + max(len(cell) for cells in (facts["classes"], priors, *(cells for _, cells in rows)) for cell in cells)
    titles = [title if title.endswith(_KERNEL) else "  " + title for title, _ in rows]
    name_width = 3 + max(map(len, ["  weight sum", *(name for name, _ in tables), *titles]))

    def line(name: str, cells: Iterable[str], start: int) -> str:
        return named_line(name, start, cells, width)

    lines = [line("", ["Class"], name_width - 1), line("Attribute", facts["classes"], name_width - 1)]
    lines += [line("", priors, name_width - 1), "=" * (name_width + width * len(priors)) + "\n"]
    for name, table in tables:
        lines += [name + "\n", *(line("  " + title, cells, name_width) for title, cells in table), "\n"]
    return _TITLE + "".join(lines)


def _rows(column: dict[str, Any]) -> list[Row]:
    if "labels" in column:
        counts = [*column["counts"].tolist(), column["counts"].sum(axis=0).tolist()]
        return [
            (label, [full(count) for count in row])
            for label, row in zip([*column["labels"], "[total]"], counts, strict=True)
        ]
    means, deviations, weights = (list(map(_short, column[key].tolist())) for key in ("means", "deviations", "weights"))
    precisions = [_short(column["precision"])] * len(means)
    if "kernels" not in column:
        return [("mean", means), ("std. dev.", deviations), ("weight sum", weights), ("precision", precisions)]
    kernels = [
        [f"{_short(mean)} ({_short(weight)})" for mean, weight in zip(own["means"], own["weights"], strict=True)]
        for own in column["kernels"]
    ]
    rows = [
        ("[# kernels]", [str(len(own)) for own in kernels]),
        ("[std. dev]", deviations),
        ("[precision]", precisions),
    ]
    depth = max(1, *map(len, kernels))
    ranks = enumerate(zip_longest(*(own or ["0"] * depth for own in kernels), fillvalue="--"), 1)
    return rows + [(f"K{rank}{_KERNEL}", list(cells)) for rank, cells in ranks]


def by_class(facts: dict[str, Any]) -> str:
    parts = [
        f"Class {label}: Prior probability = {field(prior, 4, 2)}\n\n"
        + "".join(f"{column['name']}:  {_estimator(column, own)}\n" for column in facts["columns"])
        for own, (label, prior) in enumerate(zip(facts["classes"], facts["priors"], strict=True))
    ]
    return _TITLE + "\n\n".join(parts)


def _estimator(column: dict[str, Any], own: int) -> str:
    if "labels" in column:
        counts = column["counts"][:, own]
        listed = "".join(f" {short(count, 2)}" for count in counts)
        return f"Discrete Estimator. Counts = {listed}  (Total = {short(counts.sum(), 2)})"
    deviation, precision = column["deviations"][own], full(column["precision"])
    if "kernels" not in column:
        return (
            f"Normal Distribution. Mean = {_short(column['means'][own])} StandardDev = {_short(deviation)} "
            f"WeightSum = {_short(column['weights'][own])} Precision = {precision}"
        )
    means, weights = column["kernels"][own]["means"], column["kernels"][own]["weights"]
    text = f"{len(means)} Normal Kernels. \nStandardDev = {field(deviation, 6, 4)} Precision = {precision}  \n"
    text += "Means = " + " ".join(map(full, means)) if len(means) else "Mean = 0"
    return text + ("\nWeights =  " + " ".join(map(full, weights)) if (weights != 1).any() else "")
