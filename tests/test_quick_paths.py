"""The short cuts for arrays, for single rows and for wide vectors must give what the plain way gives."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special, stats

import wekalike
from wekalike.classifiers.bayes import precision
from wekalike.classifiers.linear.logistic_loops import class_errors, class_table, two_class_table
from wekalike.clusterers.kmeans import lloyd
from wekalike.core.data import Attribute
from wekalike.core.numerics.product_loops import rows_times_vector
from wekalike.formats import reading
from wekalike.formats.typed import number_frames
from wekalike.runs import array_prediction

RANDOM = np.random.default_rng(5)
ROWS = RANDOM.normal(size=(900, 7)) + RANDOM.normal(size=(3, 7))[RANDOM.integers(3, size=900)]
TARGETS = {
    "two": ROWS[:600, 0] + ROWS[:600, 1] ** 2 > 1.5,
    "three": np.array(["a", "b", "c"])[np.digitize(ROWS[:600, 2], np.quantile(ROWS[:, 2], [0.3, 0.7]))],
    "number": ROWS[:600, 0] * ROWS[:600, 3],
    "none": None,
}
MODELS = [
    ("Logistic", "two"),
    ("Logistic", "three"),
    ("LinearRegression", "number"),
    ("NaiveBayes", "three"),
    ("NaiveBayes -D", "two"),
    ("J48", "three"),
    ("DecisionStump", "two"),
    ("REPTree", "number"),
    ("M5P", "number"),
    ("RandomForest -I 5", "two"),
    ("RandomForest -I 5", "number"),
    ("IBk -K 3", "three"),
    ("LibSVM -S 3", "number"),
    ("SimpleKMeans -N 12", "none"),
    ("EM -N 3 -K 1", "none"),
]


@pytest.mark.parametrize(("scheme", "target"), MODELS)
def test_an_array_and_its_single_rows_are_predicted_as_a_table_is(scheme, target, monkeypatch):
    model, rows = wekalike.fit(scheme, ROWS[:600], TARGETS[target]), ROWS[600:].copy()
    monkeypatch.setattr(array_prediction, "_WORTH_SHARING", 0)
    monkeypatch.setattr(type(model.model), "block_cells", 700, raising=False)
    rows[[3, 250], [0, 2]] = np.nan
    expected, found = wekalike.predict(model, wekalike.read(rows)), array_prediction.predict_array(model, rows)
    assert found.header == expected.header
    np.testing.assert_allclose(found.matrix(), expected.matrix(), rtol=1e-11, atol=1e-13)
    from_sparse = array_prediction.predict_array(model, sparse.csr_array(rows))
    np.testing.assert_allclose(from_sparse.matrix(), expected.matrix(), rtol=1e-9, atol=1e-11)
    frame = pd.DataFrame(rows, columns=model.header.names[:7])
    np.testing.assert_array_equal(array_prediction.predict_array(model, frame).matrix(), found.matrix())
    np.testing.assert_allclose(wekalike.predict(model, frame.iloc[:, ::-1]).matrix(), expected.matrix(), rtol=1e-11)
    for row in (0, 3, 4):
        single = wekalike.predict(model, rows[row : row + 1]).matrix()
        np.testing.assert_allclose(single[0, 1:], expected.matrix()[row, 1:], rtol=1e-11, atol=1e-13)
    copied = pickle.loads(pickle.dumps(model))  # it now keeps compiled objects, which must be left out
    np.testing.assert_array_equal(wekalike.predict(copied, rows).matrix(), found.matrix())
    rows[280, 1] = np.inf
    with pytest.raises(wekalike.DataError, match="Row 281 has an infinite value in column 'x2'"):
        wekalike.predict(model, rows)


@pytest.mark.parametrize("distance", ["EuclideanDistance", "EuclideanDistance -D"])
@pytest.mark.parametrize(("width", "count"), [(1, 5), (7, 12), (90, 30)])
@pytest.mark.parametrize("offset", [0, 1e12])
def test_the_nearest_centres_of_an_array_are_those_of_brute_force(distance, width, count, offset):
    random = np.random.default_rng(width)
    rows = random.integers(-30, 30, (1300, width)) * random.choice([0.25, 1, 64], width) + offset  # with many ties
    model = wekalike.fit(f'SimpleKMeans -N {count} -I 1 -A "{distance}"', rows[:count])
    low, span = (0, 1) if "-D" in distance else (rows[:count].min(axis=0), np.ptp(rows[:count], axis=0))
    gaps = ((rows - low) / span)[:, None] - (model.model.centres - low) / span
    expected = (gaps**2).cumsum(axis=2)[:, :, -1].argmin(axis=1)
    np.testing.assert_array_equal(wekalike.predict(model, rows).column(1), expected)
    rows[1299, 0] = 1e200
    with pytest.raises(wekalike.DataError, match="Row 1,?300"):
        wekalike.predict(model, rows)


@pytest.mark.parametrize("first", [False, True])
def test_a_long_array_of_flags_is_read_as_a_list_of_them_is(first):
    for flags in (np.arange(1500) >= 1200, np.zeros(1500, bool), np.arange(1500) % 2 == 1):
        found, expected = wekalike.read({"c": flags ^ first}), wekalike.read({"c": (flags ^ first).tolist()})
        assert found.header == expected.header
        np.testing.assert_array_equal(found.matrix(), expected.matrix())


def odd_frame(random):
    count = int(random.choice([1, 3, 40]))
    makers = [
        lambda: random.normal(size=count),
        lambda: random.integers(-3, 9, count),
        lambda: random.integers(0, 2, count).astype(np.int32),
        lambda: np.where(random.random(count) < 0.5, np.nan, random.integers(0, 5, count)),
        lambda: np.arange(count) + int(random.choice([1, 20200101, 10**15, 2**60])),
        lambda: np.full(count, random.choice([np.nan, np.inf, -999, 0])),
        lambda: random.choice(["a", "b", ""], count),
        lambda: random.random(count).astype(np.float32),
    ]
    chosen = random.choice(8, 16, p=[0.3, 0.2, 0.1, 0.1, 0.1, 0.1, 0.05, 0.05])
    names = [f"c{i}" for i in range(16)]
    names[random.choice([0, 5])] = str(random.choice(["Unnamed: 0", "", " a", "c1", "C1", "id", "zip", "date", "7"]))
    frame = pd.DataFrame(dict(enumerate(makers[kind]() for kind in chosen))).set_axis(names, axis=1)
    return frame.reindex(range(count + 1)) if random.random() < 0.2 else frame  # with an empty row


@pytest.mark.filterwarnings("ignore::wekalike.WekalikeNotice")
@pytest.mark.parametrize("seed", range(60))
def test_a_frame_is_read_in_bulk_as_it_is_column_by_column(seed, monkeypatch):
    frame = odd_frame(np.random.default_rng(seed))

    def both_ways():
        first = reading.read(frame)
        return first, reading.read(frame.iloc[:, :11], like=first.header), reading.read(frame, like=first.header)

    found = both_ways()
    monkeypatch.setattr(number_frames, "_FEWEST_COLUMNS", 10**6)
    for quick, plain in zip(found, both_ways(), strict=True):
        assert repr(quick.header) == repr(plain.header)
        np.testing.assert_array_equal(quick.cells, plain.cells)


def test_a_row_of_an_array_without_any_value_gets_a_notice():
    model, rows = wekalike.fit("Logistic", ROWS[:600], TARGETS["two"]), ROWS[600:].copy()
    rows[4] = np.nan
    with pytest.warns(wekalike.WekalikeNotice, match="Every input is missing in row 5"):
        assert np.isfinite(wekalike.predict(model, rows).cells).all()


def test_a_saved_index_before_many_columns_of_numbers_is_an_id():
    frame = pd.DataFrame(RANDOM.normal(size=(40, 20))).add_prefix("c").reset_index(names="Unnamed: 0")
    assert wekalike.read(frame).attributes[0].is_string


def test_sparse_rows_with_repeated_unordered_and_zero_cells_are_tidied():
    given = sparse.csr_array(([1.0, 2.0, 3.0, 0.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    cells = wekalike.read(given).cells
    assert (cells.starts.tolist(), cells.columns.tolist(), cells.values.tolist()) == ([0, 2, 2], [0, 2], [2, 4])
    assert given.indices.tolist() == [2, 0, 2, 1]


def test_the_vectorised_exponential_errs_only_in_the_last_digit():
    margins = np.concatenate([RANDOM.normal(size=3000) * 10 ** RANDOM.uniform(-9, 2.2, 3000), [0, 720, -800, 1e300]])
    odds = np.exp(-np.abs(margins))
    found = two_class_table(margins)
    np.testing.assert_allclose(found.min(axis=1), odds / (1 + odds), rtol=7e-16, atol=1e-323)
    np.testing.assert_array_equal(found[:, 0] > found[:, 1], margins > 0)


@pytest.mark.parametrize("count", [0, 2, 300])
def test_the_softmax_and_its_errors_are_those_of_scipy(count):
    margins = RANDOM.normal(size=(150, count)) * 10 ** RANDOM.uniform(-3, 3, (150, 1))
    classes, weights = RANDOM.integers(count + 1, size=150), RANDOM.choice([0, 1, 1, 2.5], 150)
    logs = special.log_softmax(np.column_stack([margins, np.zeros(150)]), axis=1)
    np.testing.assert_allclose(class_table(margins), np.exp(logs), rtol=1e-12, atol=1e-300)
    loss = class_errors(margins.T, classes, weights)
    assert loss == pytest.approx(-logs[np.arange(150), classes] @ weights, rel=1e-13)
    errors = (np.exp(logs) - np.eye(count + 1)[classes]) * weights[:, None]
    np.testing.assert_allclose(margins, errors[:, :-1], rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("count", [12, 60, 400, 5000])
def test_naive_bayes_series_gives_the_area_under_the_normal_curve(count):
    classes = np.arange(count) % 2 == 1
    trained = wekalike.fit("NaiveBayes", (RANDOM.normal(size=count) + classes)[:, None], classes)
    model, new = trained.model, np.linspace(-6, 6, 640)[:, None]
    _, means, deviations = model.table
    gaps = np.abs(np.rint(new / model.precisions[0]) - means)
    areas = stats.norm.sf((gaps - 0.5) / deviations) - stats.norm.sf((gaps + 0.5) / deviations)
    expected = areas / areas.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(wekalike.predict(trained, new).cells[:, 2:], expected, rtol=3e-11, atol=1e-30)


@pytest.mark.parametrize("shape", [(0, 3), (5, 1), (16, 2), (21, 40)])
def test_rows_times_a_vector_give_the_plain_sums(shape):
    cells, vector = RANDOM.normal(size=shape), RANDOM.normal(size=shape[1] - 1)
    expected = [sum((row[:-1] * vector).tolist()) + 0.5 for row in cells]
    np.testing.assert_allclose(rows_times_vector(cells[:, :-1], vector, 0.5)[:, 0], expected, rtol=1e-14)


def test_naive_bayes_counts_distinct_values_without_sorting(monkeypatch):
    monkeypatch.setattr(precision, "_FEWEST_ROWS_UNSORTED", 10)
    rows = RANDOM.normal(size=(5000, 3))
    rows[1:400:2, 0], rows[200:202, 0] = rows[600:800, 0], (0.0, -0.0)
    rows[:, 1], rows[7, 2] = rows[:, 1].round(1), np.nan
    assert precision._seldom_repeating(rows, np.arange(3)).tolist() == [0, 2]
    distinct = [np.unique(column[column == column]) for column in rows.T]
    found = wekalike.fit("NaiveBayes", rows, rows[:, 0] > 0).model.precisions[:3]
    np.testing.assert_allclose(found, [np.diff(values).mean() for values in distinct], rtol=1e-12)


@pytest.mark.parametrize("outlier", [1, 1e18])
def test_running_sums_of_unscaled_k_means_give_the_centres_of_fresh_ones(outlier, monkeypatch):
    rows = np.vstack([ROWS * scale for scale in (1, 1.1, 1.2, 1.3, 1.4, 1.5)])
    rows[17, 0] = outlier
    fresh = wekalike.fit('SimpleKMeans -N 8 -A "EuclideanDistance -D"', rows).model
    monkeypatch.setattr(lloyd, "_SMALL_CELLS", 0)
    running = wekalike.fit('SimpleKMeans -N 8 -A "EuclideanDistance -D"', rows).model
    assert running.iterations == fresh.iterations
    np.testing.assert_array_equal(running.centres, fresh.centres)


@pytest.mark.parametrize("options", ["", "-M", "-A ManhattanDistance"])
def test_k_means_finds_the_same_clusters_in_sparse_rows_as_in_full_ones(options, monkeypatch):
    monkeypatch.setattr(lloyd, "_SMALL_CELLS", 0)
    monkeypatch.setattr(lloyd, "_FEW_TERMS", 0)
    numbers = np.where(ROWS > 2.9, np.nan, ROWS * (ROWS > 0))
    labels = np.where(ROWS[:, 1] < -2, np.nan, np.digitize(ROWS[:, 0], [0, 1]))
    full = wekalike.read(numbers).appended([(Attribute("kind", "nominal", ("a", "b", "c")), labels)])
    expected, found = (wekalike.fit(f"SimpleKMeans -N 5 {options}", data).model for data in (full, full.as_sparse()))
    np.testing.assert_array_equal(found.centres, expected.centres)
    assert found.error == pytest.approx(expected.error, rel=1e-12)


DIGESTS = """
import hashlib, numpy as np, wekalike
rows = np.random.default_rng(1).normal(size=(1501, 13))
gapped = np.where(rows > 2.8, np.nan, rows)
two, three = rows[:, 0] + rows[:, 1] > 0, np.array(["a", "b", "c"])[rows[:, :3].argmax(axis=1)]
jobs = [(scheme, two) for scheme in ("Logistic", "NaiveBayes", "IBk -K 3", "MultilayerPerceptron -N 3", "LibSVM -B")]
for scheme, labels in *jobs, ("Logistic", three), ("SimpleKMeans -N 9 -M", None), ("EM -N 5 -K 2", None):
    for table in rows, gapped:
        model = wekalike.fit(scheme, table, labels)
        found = wekalike.predict(model, table).matrix().tobytes() + repr(model.facts()).encode()
        print(hashlib.sha256(found).hexdigest())
"""


def test_the_loops_give_the_same_bits_at_every_vector_width():
    settings = {name: value for name, value in os.environ.items() if not name.startswith("WEKALIKE_NO_AVX")}
    widest, narrower, plain = (
        subprocess.check_output([sys.executable, "-W", "ignore", "-c", DIGESTS], env=settings | switch).split()
        for switch in ({}, {"WEKALIKE_NO_AVX512": "1"}, {"WEKALIKE_NO_AVX2": "1"})
    )
    assert len(set(plain)) == 16
    assert widest == narrower == plain


@pytest.mark.parametrize("options", ["", "-A 'EuclideanDistance -R 1,3'"])
def test_k_means_refuses_a_huge_value_in_a_column_that_does_not_count(options):
    rows = np.random.default_rng(0).normal(size=(5000, 4)) * [1, 0, 1, 1]
    model = wekalike.fit(f"SimpleKMeans -N 3 {options}", rows)
    rows[77, 1] = 1e200
    with pytest.raises(wekalike.DataError, match="Row 78"):
        wekalike.predict(model, rows)
