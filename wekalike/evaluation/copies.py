"""Rows that are copies of one another, as when two exports overlap. A model that has met one copy knows the next.

Rows can also be equal by chance, as in a table of a few yes-or-no columns. New rows will repeat those too, so they are
no leak. There are two signs of copying. Where chance makes equal rows, it makes still more that differ in only a few
columns, and copying makes none. And where chance makes many pairs, it makes single rows and triples too.
"""

from typing import Any, TypeAlias

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.ids import group_numbers
from wekalike.core.data.labels import recode
from wekalike.core.numerics.arrays import Bools, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.table_loops import row_hashes

_Hashes: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]

_FEWEST_COPIED = 10  # distinct rows
_LEAST_SHARE = 0.02  # of the rows; fewer copies move no figure by much
_LARGEST_SHARE = 0.1  # a row that is this common is a usual value, not a copy
_MOST_NEAR_PER_COPIED = 0.5
# Beside a usual row, chance repeats rows that differ from it in one column. Only a quarter of those merge with it.
_MOST_NEAR_BESIDE_USUAL = 0.1
_RARE_CHANCE = 0.01
_SAMPLED_CELLS = 500_000


def copy_groups(data: Dataset) -> Ints | None:
    """A number for each row that its copies share. None unless there are many, and chance does not explain them."""
    compared = _compared(data)
    hashes = _hashes(data, compared)
    sizes = _repeats(hashes)
    is_usual = sizes > _LARGEST_SHARE * len(data)
    others = sizes[~is_usual]
    copied = np.count_nonzero(others > 1)
    if copied < _FEWEST_COPIED or others.sum() - len(others) < _LEAST_SHARE * len(data):
        return None
    most_near = copied * (_MOST_NEAR_BESIDE_USUAL if is_usual.any() else _MOST_NEAR_PER_COPIED)
    if not _has_peak(others) and _nearly_equal(data, compared, len(sizes)) >= most_near:
        return None
    groups = np.unique(hashes, return_inverse=True)[1]
    return group_numbers(np.where(is_usual[groups], np.nan, groups))


def copies_among_test_rows(training: Dataset, test: Dataset) -> int:
    """How many test rows are copies of training rows. 0 if there are few, or if chance explains them."""
    compared = _compared(training)
    known, tested = np.sort(_hashes(training, compared)), np.sort(_hashes(_with_texts_of(training, test), compared))
    if np.array_equal(tested, known):
        return len(test)
    # On a million rows, this search takes a fortieth of the time of np.isin.
    is_known = known.take(np.searchsorted(known, tested), mode="clip") == tested
    if (count := int(np.count_nonzero(is_known))) < min(len(test), max(_FEWEST_COPIED, _LEAST_SHARE * len(test))):
        return 0
    # Usual rows come up in any test, so the judgement rests on the others.
    sizes = _repeats(known)
    is_usual = sizes > max(1, _LARGEST_SHARE * len(training))
    usual_count = int(np.count_nonzero(np.isin(tested, known[np.cumsum(sizes)[is_usual] - 1])))
    found, tried, others = count - usual_count, len(test) - usual_count, sizes[~is_usual]
    if not found or found < min(tried, _FEWEST_COPIED):
        return 0
    # By chance a new row repeats a training row about as often as those repeat one another (Good and Turing).
    repeating = others[others > 1].sum()
    if found < _FEWEST_COPIED:  # a tiny test set, all of which is known
        return count if ((repeating + 1) / (others.sum() + 1)) ** found < _RARE_CHANCE else 0
    expected = tried * repeating / others.sum()
    return count if found > expected + 4 * np.sqrt(expected + 1) or copy_groups(training) is not None else 0


def _compared(data: Dataset) -> Bools:
    return np.array([not attribute.carried for attribute in data.attributes], bool)


def _hashes(data: Dataset, compared: Bools) -> _Hashes:
    multipliers = JavaRandom(1).doubles(len(compared)).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) | np.uint64(1)
    return row_hashes(data.cells, multipliers * compared)


def _repeats(hashes: _Hashes) -> Ints:
    """How often each distinct value occurs."""
    ordered = np.sort(hashes)
    return np.diff(np.flatnonzero(ordered[1:] != ordered[:-1]), prepend=-1, append=len(hashes) - 1)


def _has_peak(sizes: Ints) -> bool:
    """Whether the number n(k) of distinct rows that occur k times is too great for chance, for pairs or for triples.

    Independent rows obey n(k)² ≤ n(k - 1) · n(k + 1) · (k + 1) / k on average, whatever their distribution.
    The root of a count has a standard error of 1/2, and each root is given two of those in favour of chance.
    """
    roots, times = np.sqrt(np.bincount(sizes, minlength=5)), np.array([2, 3])
    bounds = (roots[times - 1] + 1) * (roots[times + 1] + 1) * np.sqrt((times + 1) / times)
    return bool((roots[times] - 1 > np.sqrt(bounds)).any())


def _nearly_equal(data: Dataset, compared: Bools, distinct: int) -> int:
    """How many distinct rows merge with others when a few columns are left out. Free text stays.

    Three sets are tried: the quarter of the inputs that vary most, the quarter that vary least, and the class.
    """
    inputs = np.array([i for i in data.header.inputs if compared[i] and not data.attributes[i].is_string], np.int64)
    step = 1 + len(data) * len(compared) // _SAMPLED_CELLS
    sample = np.sort(np.nan_to_num(data.take(slice(0, None, step)).matrix()[:, inputs]), axis=0)
    varied = np.argsort(-np.count_nonzero(sample[1:] != sample[:-1], axis=0), kind="stable")
    quarter, kept = (len(inputs) + 3) // 4, np.tile(compared, (3, 1))
    kept[0, inputs[varied[:quarter]]] = False
    kept[1, inputs[varied[::-1][:quarter]]] = False
    kept[2, data.header.target_index] = False
    return distinct - min(len(_repeats(_hashes(data, each))) for each in kept)


def _with_texts_of(training: Dataset, test: Dataset) -> Dataset:
    """Each table numbers its own free texts. This gives the test rows' texts the numbers of the training rows'."""
    changes = {}
    for index in (i for i in training.header.text_columns if not training.attributes[i].carried):
        codes = {text: code for code, text in enumerate(training.attributes[index].labels)}
        table = [codes.get(text, len(codes)) for text in test.attributes[index].labels]
        changes[index] = test.attributes[index], recode(test.column(index), table)
    return test.with_columns(changes)
