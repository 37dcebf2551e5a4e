"""Weka's summary, per-class table and confusion matrix."""

import math
from collections.abc import Sequence

import numpy as np

from wekalike.core.numbers import digit_count, field, fixed
from wekalike.core.numerics.arrays import Floats
from wekalike.core.text_table import MarkedText
from wekalike.evaluation.statistics import Statistics

PER_CLASS_COLUMNS = {
    "tp_rate": ("TP Rate", 9),
    "fp_rate": ("FP Rate", 9),
    "precision": ("Precision", 11),
    "recall": ("Recall", 9),
    "f_measure": ("F-Measure", 11),
    "mcc": ("MCC", 9),
    "roc_area": ("ROC Area", 10),
    "prc_area": ("PRC Area", 10),
}


def per_class_text(statistics: Statistics, labels: Sequence[str]) -> str:
    def row(start: str, values: dict[str, float], end: str) -> str:
        shown = {key: "?" if math.isnan(value) else fixed(value, 3) for key, value in values.items()}
        return start.ljust(17) + "".join(shown[key].ljust(w) for key, (_, w) in PER_CLASS_COLUMNS.items()) + end

    lines = [" " * 17 + "".join(title.ljust(width) for title, width in PER_CLASS_COLUMNS.values()) + "Class"]
    for index, label in enumerate(labels):
        lines.append(row("", {key: values[index] for key, values in statistics.per_class.items()}, label))
    return "\n".join([*lines, row("Weighted Avg.", statistics.weighted_average, ""), ""])


def confusion_text(confusion: Floats, labels: Sequence[str]) -> MarkedText:
    """The diagonal, which counts the right answers, is marked."""
    # Weka looks only above the nearest whole number, and so shows a weight of 0.75 as 1.
    counts = np.array([0.0, *set(confusion[confusion != 0].tolist())])  # np.unique would take 5 ms to import numpy.ma
    decimals = 2 if (np.abs(counts - np.rint(counts)) >= 0.01 - 1e-6).any() else 0
    extra = 3 if decimals else 0
    width = 1 + max(digit_count(confusion.max()) - 1 + extra, int(math.log(len(labels)) / math.log(26)))
    names = [_letters(index) for index in range(len(labels))]
    shown = {value: field(value, width, decimals) for value in counts.tolist()}
    lines = ["".join(f" {name:>{width - extra}}{' ' * extra}" for name in names) + "   <-- classified as"]
    spans, line_start = [], len(lines[0]) + 1
    for index, (row, name, label) in enumerate(zip(confusion, names, labels, strict=True)):
        cells = list(map(shown.__getitem__, row.tolist()))
        end = line_start + len(" ".join(["", *cells[: index + 1]]).rstrip())
        spans.append((end - len(cells[index].strip()), end))
        lines.append(" " + " ".join(cells) + f" | {name:>{width}} = {label}")
        line_start += len(lines[-1]) + 1
    text = MarkedText("\n".join([*lines, ""]))
    text.spans = spans
    return text


def _letters(index: int) -> str:
    """a to z, then aa, ab and so on."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)
