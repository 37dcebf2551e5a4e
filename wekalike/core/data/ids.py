"""Which columns only name a row, and which rows belong together."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from wekalike.core.data.dataset import Dataset
from wekalike.core.data.header import Attribute
from wekalike.core.numerics.arrays import Floats, Ints

JUDGED_ROWS = 100_000  # ids are told from a table's first rows, which a table in parts can supply too
_FEWEST_DISTINCT = 5
_FEWEST_NEARLY_DISTINCT = 20
_NEARLY_DISTINCT = 0.8  # the share of the values that differ
_LONGEST_CODE = 40
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall
_SAYS_POSITION = re.compile(r"index|idx|row(s|names?|num|number|no|nr|index|idx)?").fullmatch
_SAYS_ID = re.compile(r"[a-z]*id|id(s|no|nr|num|number)|identifier|(row|p)?key").fullmatch
_MERELY_ENDS_IN_ID = re.compile(
    r"[a-z]*(paid|said|laid|oid|acid|lipid|valid|fluid|liquid|solid)|(a|b|k|l|m|gr|hum|rap|hybr|cov|medica)id"
).fullmatch
_MAY_SAY_EITHER = re.compile("id|key|row|index").search
_FILLERS = frozenset(["number", "num", "no", "nr", "name", "names", "level", "record", "original"])


def suspects_among(attributes: Sequence[Attribute]) -> list[int]:
    """The columns that are not plain numbers or whose names may speak of an id. One search settles most wide tables."""
    may_speak = _MAY_SAY_EITHER(" ".join([each.name for each in attributes]).lower())
    return [i for i, each in enumerate(attributes) if each.kind != "numeric" or (may_speak and _words_of(each))]


def could_be_id(attribute: Attribute) -> bool:
    """Judged without the values. A kind that the user has stated is never overruled."""
    if attribute.stated or attribute.carried:
        return False
    if attribute.kind == "numeric":
        return any(_says_id(word) or _SAYS_POSITION(word) for word in _words_of(attribute))
    return len(attribute.labels) >= _FEWEST_DISTINCT


def is_id(data: Dataset, index: int) -> bool:
    """Whole numbers under an id's name, or text, that almost never repeat."""
    attribute = data.attributes[index]
    if not could_be_id(attribute):
        return False
    values = data.take(slice(JUDGED_ROWS)).column(index) if len(data) > JUDGED_ROWS else data.column(index)
    values = values[~np.isnan(values)]
    if attribute.kind != "numeric":
        return len(attribute.labels) >= _NEARLY_DISTINCT * len(values) and _seldom_repeat(values)
    if (values != np.rint(values)).any() or not _seldom_repeat(values):
        return False
    words = _words_of(attribute)
    if is_named_as_id(attribute) or all(_SAYS_POSITION(word) or word in _FILLERS for word in words):
        return True
    # In a longer name such as price_index the word may stand for a measure, so the values must also count the rows.
    return bool(np.ptp(values) == len(values) - 1 or (np.diff(values) > 0).all())


def is_named_as_id(attribute: Attribute) -> bool:
    """As in PassengerId, id_number and order_key, but not key_presses."""
    words = [word for word in _words_of(attribute) if word not in _FILLERS]
    return bool(words) and (words[0] == "id" or _says_id(words[-1]))


def is_prose(attribute: Attribute, fewest_words: float) -> bool:
    """Whether a text column has words to learn from. Codes and house numbers are not words."""
    texts = attribute.labels[:1000]
    if is_named_as_id(attribute):
        return False
    if sum(map(len, texts)) > _LONGEST_CODE * len(texts):
        return True
    words = sum(not any(map(str.isdigit, word)) for text in texts for word in text.split())
    # Some scripts put no spaces between words, and there about two letters make one.
    words += sum(letter >= "\u0e00" for text in texts if not text.isascii() for letter in text) // 2
    return words >= fewest_words * len(texts)


def group_numbers(values: Floats) -> Ints:
    """A number for each row that the rows of one value share. A row without a value is a group by itself."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1].astype(np.int64)


def repeating_id(data: Dataset, columns: Iterable[int], fewest_groups: int) -> int | None:
    """The first of the columns whose values repeat, and still divide the rows into enough groups."""
    for index in columns:
        sizes = np.bincount(group_numbers(data.column(index)))
        if fewest_groups <= len(sizes) < len(data) and 2 * sizes.max() <= len(data):
            return index
    return None


def _words_of(attribute: Attribute) -> list[str]:
    """Empty for a name that cannot speak of an id or a position."""
    return [word.lower() for word in _WORDS(attribute.name)] if _MAY_SAY_EITHER(attribute.name.lower()) else []


def _says_id(word: str) -> bool:
    return bool(_SAYS_ID(word)) and not _MERELY_ENDS_IN_ID(word)


def _seldom_repeat(values: Floats) -> bool:
    distinct = np.count_nonzero(np.diff(np.sort(values))) + 1  # np.unique would load numpy.ma, which slows a small run
    if len(values) < _FEWEST_NEARLY_DISTINCT:
        return int(distinct) == len(values) >= _FEWEST_DISTINCT
    return int(distinct) >= _NEARLY_DISTINCT * len(values)
