"""The check that a word among the numbers of a class has not turned a regression into hundreds of classes."""

import re
from shlex import quote

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, excerpt

# A leading zero marks a code.
_IS_NUMBER = re.compile(r"(?!0\d)[-+]?[$€£¥]?\s?[\d.,]*\d([eE][-+]?\d+)?\s?[$€£¥%]?").fullmatch
_FEWEST_NUMBERS = 21  # distinct ones; fewer may well be codes for labels
_MOST_WORDS = 5  # distinct ones
_MOST_ROWS_PER_NUMBER = 10
_LONGEST_ADVICE = 255  # characters; an option that is to be pasted must not be cut as short as an excerpt
_MANY_NUMBERS = 50  # distinct ones; so many are a measure, such as an age, however often each occurs


def refuse_spoiled_class(data: Dataset, index: int) -> None:
    target = data.attributes[index]
    if not target.inferred or target.stated or len(target.labels) < _FEWEST_NUMBERS:
        return
    words = [code for code, label in enumerate(target.labels) if not _IS_NUMBER(label)]
    numbers = len(target.labels) - len(words)
    fewest = np.clip(len(data) / _MOST_ROWS_PER_NUMBER, _FEWEST_NUMBERS, _MANY_NUMBERS)
    if not 0 < len(words) <= _MOST_WORDS or numbers < fewest:
        return
    codes = data.column(index)
    for row in np.flatnonzero(np.isin(codes, words))[:1]:
        word, name = target.labels[int(codes[row])], target.name
        raise DataError(
            f"The class '{excerpt(name)}' holds numbers, but row {data.row_numbers()[row]} has '{excerpt(word)}'. "
            f"Correct it, or add --missing {quote(word[:_LONGEST_ADVICE])} to leave such rows out. "
            f"To take each number as a label, add --nominal {quote(name[:_LONGEST_ADVICE])}."
        )
