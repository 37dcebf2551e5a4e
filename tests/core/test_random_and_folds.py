"""The expected draws are those of java.util.Random."""

import numpy as np
import pytest
from tables import mixed_table

from wekalike.core.errors import DataError
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.evaluation.draws_loops import java_hash
from wekalike.evaluation.folds import cross_validation_folds, percentage_split


def test_draws_are_javas():
    assert JavaRandom(1).many_below(10, 5).tolist() == [5, 8, 7, 3, 4]
    assert JavaRandom(1).double() == 0.7308781907032909
    assert JavaRandom(1).int32() == -1155869325
    assert JavaRandom(1).permutation(10).tolist() == [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]


@pytest.mark.parametrize("seed", [0, -7, 2**40])
@pytest.mark.parametrize("bound", [1, 64, 1000, 2**30 + 1])
def test_bounded_draws_follow_the_published_formula(seed, bound):
    state, expected = (seed ^ 0x5DEECE66D) % 2**48, []
    while len(expected) < 50:
        state = (state * 0x5DEECE66D + 11) % 2**48
        bits = state >> 17
        if bound & (bound - 1) == 0:
            expected.append(bound * bits >> 31)
        elif bits - bits % bound + bound - 1 < 2**31:
            expected.append(bits % bound)
    assert JavaRandom(seed).many_below(bound, 50).tolist() == expected


@pytest.mark.parametrize("count", [2, 7, 31])
def test_folds_share_out_every_row_and_class(count):
    data = mixed_table(rows=31)
    folds = cross_validation_folds(data, count, JavaRandom(3))
    pairs = [folds[fold] for fold in range(count)]
    assert sorted(np.concatenate([test for _, test in pairs])) == list(range(31))
    assert all(sorted([*training, *test]) == list(range(31)) for training, test in pairs)
    shares = np.array([data.take(test).class_weights() for _, test in pairs])
    assert np.ptp(shares, axis=0).max() <= 1


def test_too_few_rows_are_refused_with_a_way_out():
    with pytest.raises(DataError, match="Use -x 5 or fewer"):
        cross_validation_folds(mixed_table(rows=5), 10, JavaRandom(1))
    with pytest.raises(DataError, match="none for training"):
        percentage_split(5, 1, None)


def test_the_sort_orders_values_and_leaves_ties_as_weka_does():
    assert weka_order(np.zeros(10)).tolist() == [0, 7, 6, 5, 4, 3, 8, 1, 2, 9]
    values = np.random.default_rng(0).integers(50, size=999).astype(float)
    values[::17] = np.nan
    np.testing.assert_array_equal(values[weka_order(values)], np.sort(values))


@pytest.mark.parametrize("text", ["", "hello", "naïve café", "a \U0001f600 smile, and a long tail after it"])
def test_a_text_is_hashed_by_its_utf16_units_as_in_java(text):
    units = np.frombuffer(text.encode("utf-16-le"), np.uint16).tolist()
    total = sum(unit * 31**power for power, unit in enumerate(reversed(units)))
    assert java_hash(text) == (total + 2**31) % 2**32 - 2**31
