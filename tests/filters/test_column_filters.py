"""Filters of columns, against numpy, scikit-learn and plain restatements of their rules."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import MinMaxScaler
from tables import from_arff, mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme

CLASS = Attribute("c", "nominal", ("a", "b", "c"))


def fit(text, data):
    return parse_scheme(text, "filter").fit(data)


def filtered(text, data):
    return fit(text, data).apply_to_training(data)


def one_column(values, classes=None):
    classes = np.zeros(len(values)) if classes is None else np.array(classes, float)
    return Dataset.from_columns("t", [(Attribute("x"), np.array(values, float)), (CLASS, classes)]).with_class(1)


def entropy(rows):
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(c for _, c in rows).values())


def fayyad_irani(rows):
    splits = [(rows[:i], rows[i:]) for i in range(1, len(rows)) if rows[i - 1][0] < rows[i][0]]
    if not splits:
        return []
    sides = min(splits, key=lambda pair: round(sum(len(side) * entropy(side) for side in pair), 9))
    gain = entropy(rows) - sum(len(side) * entropy(side) for side in sides) / len(rows)
    k, k1, k2 = (len({c for _, c in part}) for part in (rows, *sides))
    cost = math.log2(3**k - 2) - k * entropy(rows) + k1 * entropy(sides[0]) + k2 * entropy(sides[1])
    if gain <= 0 or gain <= (math.log2(len(rows) - 1) + cost) / len(rows):
        return []
    return [*fayyad_irani(sides[0]), (sides[0][-1][0] + sides[1][0][0]) / 2, *fayyad_irani(sides[1])]


@pytest.mark.parametrize("seed", range(8))
def test_supervised_cuts_follow_fayyad_and_irani(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(3, size=120)
    values = np.round(2.5 * classes + random.normal(size=120), seed % 3)
    want = fayyad_irani(sorted(zip(values.tolist(), classes.tolist(), strict=True)))
    assert want
    assert fit("supervised.Discretize", one_column(values, classes)).points.tolist() == want


def test_rows_without_a_class_move_no_cut():
    assert fit("supervised.Discretize", one_column([0, 1, 2, 3], [0, np.nan, np.nan, 1])).points.tolist() == [1.5]


def test_optimised_bins_share_the_range_equally(cli):
    data = from_arff(cli("filter AllFilter datasets/iris.arff").out)
    cuts = fit("Discretize -O -R 3", data).points
    assert_allclose(np.diff([1, *cuts, 6.9]), 5.9 / 7)


def test_a_value_equal_to_a_cut_goes_down():
    assert filtered("Discretize -B 2", one_column([0, 1, 1.001, 2])).column(0).tolist() == [0, 0, 1, 1]


def test_adjacent_doubles_are_still_separated():
    low = np.nextafter(1, 2)
    assert filtered("Discretize -F -B 2", one_column([low, np.nextafter(low, 2)])).column(0).tolist() == [0, 1]


def test_tiny_numbers_keep_distinct_labels():
    data = one_column([1e-9, 2e-9, 4e-9])
    assert filtered("NumericToNominal", data).attributes[0].labels == ("1e-09", "2e-09", "4e-09")
    assert filtered("Discretize -B 2", data).attributes[0].labels == ("'(-inf-2.5e-09]'", "'(2.5e-09-inf)'")


def test_a_new_number_has_no_label():
    with pytest.warns(UserWarning, match="count as missing"):
        later = fit("NumericToNominal", one_column([3, 1, 2])).apply(one_column([2, 0, 2.5, 9, np.nan]))
    assert_array_equal(later.column(0), [1, np.nan, np.nan, np.nan, np.nan])


def test_scaling_agrees_with_numpy_and_scikit_learn():
    data = mixed_table(missing=0.1)
    numbers = data.cells[:, :3]
    assert_allclose(filtered("Normalize -S 4 -T -1", data).cells[:, :3], MinMaxScaler((-1, 3)).fit_transform(numbers))
    standard = (numbers - np.nanmean(numbers, axis=0)) / np.nanstd(numbers, axis=0, ddof=1)
    assert_allclose(filtered("Standardize", data).cells[:, :3], standard)


def test_a_scaled_date_is_a_number():
    data = from_arff("@relation d\n@attribute day date yyyy-MM-dd\n@data\n2020-01-01\n2020-01-03\n2020-01-05\n")
    scaled = filtered("Normalize", data)
    assert (scaled.attributes[0].kind, scaled.column(0).tolist()) == ("numeric", [0, 0.5, 1])


def test_new_columns_never_take_an_old_name():
    data = from_arff(
        "@relation d\n@attribute a {x,y}\n@attribute a=y numeric\n@attribute a=y_1 {p}\n@data\nx,1,p\ny,2,p\n"
    )
    assert filtered("NominalToBinary -R 1", data).header.names == ["a=y_", "a=y", "a=y_1"]
    assert filtered("Discretize -D -B 2", data).header.names == ["a", "a=y_1_", "a=y_1"]


def test_removing_every_column_is_refused():
    with pytest.raises(UsageError, match="no column"):
        fit("Remove -R first-last", mixed_table())


@pytest.mark.parametrize("method", ["quartiles", "deviations"])
def test_outliers_lie_beyond_the_fences(method):
    values = np.append(np.random.default_rng(1).standard_t(2, size=202), np.nan)
    low, high = np.nanpercentile(values, [25, 75])
    reach = 1.5 * (high - low)
    if method == "deviations":
        low = high = np.nanmean(values)
        reach = 1.5 * np.nanstd(values, ddof=1)
    outside, data = (values < low - reach) | (values > high + reach), one_column(values)
    blanking = fit(f"Outliers --method {method} --factor 1.5", data)
    assert (blanking.low[0], blanking.high[0]) == pytest.approx((low - reach, high + reach))
    assert outside.any()
    assert_array_equal(blanking.apply(data).column(0), np.where(outside, np.nan, values))
    dropping = fit(f"Outliers --method {method} --factor 1.5 --drop-rows", data)
    assert_array_equal(dropping.apply_to_training(data).column(0), values[~outside])
    assert_array_equal(dropping.apply(data).column(0), values)


def test_a_rare_flag_is_no_outlier():
    flags = one_column([0] * 30 + [1])
    assert len(filtered("Outliers --drop-rows", flags)) == 31


@pytest.mark.parametrize(
    "text",
    [
        *("Discretize -B 4", "Discretize -F -B 4 -D", "Discretize -O", "supervised.Discretize -D -E"),
        *("supervised.Discretize -K", "NumericToNominal", "Normalize", "Standardize", "ReplaceMissingValues"),
        *("Outliers --factor 0.5", "Outliers --factor 0.5 --drop-rows", "AttributeSelection"),
    ],
)
def test_fitting_on_sparse_rows_gives_the_same_table(text):
    data = mixed_table(rows=200, missing=0.05)
    cells = np.where(np.abs(data.cells - 3) < 1, 0, data.cells)
    cells[:, 5] = data.targets()
    wide = [
        *zip(data.attributes, cells.T, strict=True),
        *((Attribute(f"z{i}"), cells[:, 0] > 6 + i / 9) for i in range(9)),
    ]
    dense = Dataset.from_columns("t", wide).with_class(5)
    sparse = filtered(text, replace(dense, cells=SparseRows.of(dense.cells)))
    assert sparse.header == filtered(text, dense).header
    assert_allclose(sparse.matrix(), filtered(text, dense).matrix(), atol=1e-12)


def test_supervised_samples_leave_out_rows_without_a_class():
    data = one_column([0, 1, 2, 3], [0, np.nan, np.nan, 1])
    with pytest.warns(UserWarning, match="without a class"):
        assert filtered("supervised.Resample -B 1 -Z 200", data).column(0).tolist() == [0, 0, 3, 3]


@pytest.mark.parametrize("name", ["Resample", "supervised.Resample"])
def test_a_sample_and_its_inverse_make_up_the_table(name):
    data = one_column(range(50), np.arange(50) % 2)
    drawn, rest = (filtered(f"{name} -Z 40 -no-replacement {invert}", data).column(0) for invert in ("", "-V"))
    assert len(drawn) == 20
    assert sorted([*drawn, *rest]) == list(range(50))


def test_multifilter_keeps_a_seed_that_was_set():
    data = one_column(range(20))
    assert_array_equal(filtered('MultiFilter -F "Randomize -S 5"', data).cells, filtered("Randomize -S 5", data).cells)


@pytest.mark.parametrize("scheme", ["NominalToBinary", "NominalToBinary -A", "supervised.NominalToBinary"])
def test_indicators_of_sparse_rows_are_those_of_dense_rows(scheme):
    data = mixed_table(nominal_class=False, missing=0.2)
    fitted = parse_scheme(scheme).fit(data)
    sparse = fitted.apply(replace(data, cells=SparseRows.of(data.cells)))
    np.testing.assert_array_equal(sparse.cells.dense(), fitted.apply(data).cells)
