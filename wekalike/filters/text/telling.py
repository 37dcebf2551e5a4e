"""The words that set each class apart in the training rows."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints

_WORDS_SHOWN = 12
_MOST_CLASSES = 100
_PRIOR_SHARE = 0.1  # of each word's total count, which is added on both sides of a comparison

Telling = tuple[tuple[str, tuple[str, ...]], ...]


def row_groups(data: Dataset) -> tuple[tuple[str, ...], Floats]:
    """The names of the classes, and each row's. A numeric class is cut at its median."""
    if data.header.class_index is None or data.header.target.is_string:
        return (), np.zeros(len(data))
    target, values = data.header.target, data.targets()
    known = ~np.isnan(values)
    if target.is_nominal or not known.any():
        return target.labels, values
    return (f"low {target.name}", f"high {target.name}"), np.where(known, values > np.median(values[known]), np.nan)


def can_tell(names: tuple[str, ...]) -> bool:
    return 1 < len(names) <= _MOST_CLASSES


def telling_words(words: list[str], counts: dict[str, tuple[Ints, Ints]]) -> Telling:
    """`counts` has for each class the numbers of its words, and how often each occurs.

    Words rank by the z-score of their log odds in the class against the rest (Monroe, Colaresi and Quinn, 2008),
    which favours neither common nor rare ones.
    """
    totals = np.zeros(len(words))
    for numbers, own in counts.values():
        totals[numbers] += own
    found, everything = [], totals.sum()
    for name, (numbers, own) in counts.items():
        prior, room = _PRIOR_SHARE * totals[numbers], _PRIOR_SHARE * everything + 1
        inside, outside = own + prior, totals[numbers] - own + prior
        odds = inside / (own.sum() + room - inside), outside / (everything - own.sum() + room - outside)
        scores = np.log(odds[0] / odds[1]) / np.sqrt(1 / inside + 1 / outside)
        best = np.argsort(-scores, kind="stable")[:_WORDS_SHOWN]
        found.append((name, tuple(words[number] for number in numbers[best[scores[best] > 0]].tolist())))
    return tuple(found) if len(found) > 1 else ()
