import csv
import io
from itertools import combinations
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import mixed_table

import wekalike
from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.errors import UsageError
from wekalike.explanations.reasons import Reasons

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice", "error::RuntimeWarning")

BOTH = [
    "Auto --effort low",
    "GradientBoosting --from-splines",
    "GradientBoosting --trees 5 --min-leaf 1000",
    "AdditiveSplines",
    "RandomForest -I 5",
    "REPTree",
    "DecisionStump",
    "Bagging -I 3",
    "FilteredClassifier -F NominalToBinary -W RandomTree",
]
FOR_LABELS = [*BOTH, "J48", "J48 -B -A", "Logistic -R 1", "SimpleLogistic"]
FOR_NUMBERS = [
    *BOTH,
    "AdditiveRegression -S 0.5",
    "LinearRegression",
    "FilteredClassifier -F NominalToBinary -W SimpleLinearRegression",
]


def table_of(classes, **options):
    data = mixed_table(nominal_class=classes > 0, missing=0.1, **options)
    two = Attribute("kind", "nominal", ("a", "b")), np.minimum(data.targets(), 1)
    return data.with_columns({5: two}) if classes == 2 else data


def explained(model, data, count):
    table = wekalike.predict(model, data, explain=count)
    return {name: table.column(index) for index, name in enumerate(table.header.names)}


def all_amounts(model, data):
    predicted = model.model.predict(data)
    return Reasons(model, 1).amounts(data, predicted, predicted.argmax(axis=1).astype(float)), predicted.argmax(axis=1)


@pytest.mark.parametrize(
    ("scheme", "classes"),
    [(scheme, classes) for classes in (2, 3) for scheme in FOR_LABELS] + [(scheme, 0) for scheme in FOR_NUMBERS],
)
def test_the_amounts_add_up_to_the_prediction(scheme, classes):
    found = explained(wekalike.fit(scheme, table_of(classes)), table_of(classes, seed=1), 2)
    total = found["base"] + found["amount_1"] + found["amount_2"] + found["others"]
    assert (np.abs(found["amount_1"]) >= np.abs(found["amount_2"])).all()
    if not classes:
        assert_allclose(total, found["predicted"], atol=1e-9)
        return
    ranked = np.sort([values for name, values in found.items() if name.startswith("p_")], axis=0)
    scale = "log_odds" if "log_odds" in found else "probability"
    assert_allclose(total, np.log(ranked[-1] / ranked[-2]) if scale == "log_odds" else ranked[-1], atol=1e-9)
    assert_allclose(total, found[scale], atol=1e-9)


@pytest.mark.parametrize("scheme", ["Auto", "GradientBoosting --log-scale --trees 20", "LogTarget -W LinearRegression"])
def test_amounts_on_a_log_scale_add_up_in_the_units_of_the_class(scheme):
    x = np.random.default_rng(0).normal(size=(150, 3))
    found = explained(wekalike.fit(scheme, x, np.exp(x[:, 0] + x[:, 1]).round()), 2 * x, 3)
    assert_allclose(
        found["base"] + found["amount_1"] + found["amount_2"] + found["amount_3"], found["predicted"], atol=1e-9
    )


def shapley_values(worth, count):
    """By the definition: the mean rise in worth when a column joins each set of the others."""
    worths = {known: worth(known) for size in range(count + 1) for known in combinations(range(count), size)}
    return np.transpose(
        [
            sum(
                (worths[tuple(sorted((*known, column)))] - value) / (count * comb(count - 1, len(known)))
                for known, value in worths.items()
                if column not in known
            )
            for column in range(count)
        ]
    )


@pytest.mark.parametrize("scheme", ["J48 -U", "RandomForest -I 3", "REPTree -P"])
def test_wekas_trees_agree_with_brute_force(scheme):
    """These trees average over a missing value by the shares of the training rows, which is what unknown means."""
    model, rows = wekalike.fit(scheme, table_of(3)), table_of(3, seed=1, rows=12)
    amounts, classes = all_amounts(model, rows)

    def worth(known):
        hidden = {i: (rows.attributes[i], np.full(len(rows), np.nan)) for i in range(5) if i not in known}
        return model.model.predict(rows.with_columns(hidden))[np.arange(len(rows)), classes]

    assert_allclose(amounts[:, :5], shapley_values(worth, 5), atol=1e-9)


def test_boosted_trees_agree_with_brute_force():
    model = wekalike.fit("GradientBoosting --trees 4 --leaves 12 --min-leaf 2", table_of(0))
    rows, (trees,) = table_of(0, seed=1, rows=12), model.model.folds
    bins = trees.binning.bins(rows.cells).astype(int)

    def expected(tree, known, leaf=0, after=0):
        """The mean value and the training rows of a leaf, as it stood before the splits from `after` on."""
        start, end = trees.starts[tree : tree + 2]
        split = next((s for s in range(start + after, end) if trees.tests[s, 0] == leaf), None)
        if split is None:
            return trees.values[start + tree + leaf], trees.covers[start + tree + leaf]
        fresh, feature = split - start + 1, trees.features[split]
        (left, on_left), (right, on_right) = expected(tree, known, leaf, fresh), expected(tree, known, fresh, fresh)
        passes = (bins[feature] - trees.tests[split, 1]) % 256 <= trees.tests[split, 2]
        share = passes if trees.binning.columns[feature] in known else on_right / (on_left + on_right)
        return share * right + (1 - share) * left, on_left + on_right

    wanted = shapley_values(lambda known: sum(expected(tree, known)[0] for tree in range(4)) + np.zeros(12), 5)
    assert_allclose(all_amounts(model, rows)[0][:, :5], wanted, atol=1e-9)


def test_a_linear_amount_is_the_slope_times_the_distance_from_the_mean():
    x = np.random.default_rng(0).normal(5, size=(40, 2))
    found = explained(wekalike.fit("LinearRegression", x, 100 * x[:, 0] - x[:, 1] + 7), x.mean(axis=0)[None] + 1, 9)
    assert_allclose([found[name][0] for name in ("reason_1", "amount_1", "reason_2", "amount_2")], [0, 100, 1, -1])
    assert "reason_3" not in found


def test_words_and_date_parts_speak_for_their_columns():
    random = np.random.default_rng(0)
    days, is_angry = random.integers(19000, 19700, 200), random.random(200) < 0.5
    notes = [f"call {n} was {'very angry' if angry else 'quite calm'} today" for n, angry in enumerate(is_angry)]
    amount = 10.0 * is_angry + 3 * ((days + 3) % 7 > 4)
    columns = [text_column("note", notes), (Attribute("day", "date"), days * 864e5), (Attribute("amount"), amount)]
    data = Dataset.from_columns("calls", columns)
    found = explained(wekalike.fit("Auto --effort low", data), data, 2)
    assert set(found["reason_1"]) == {0}
    assert set(found["reason_2"]) == {1}
    assert_allclose(found["base"] + found["amount_1"] + found["amount_2"], amount, atol=0.5)


def test_a_threshold_changes_the_class_that_is_explained(cli):
    cli("classify Logistic datasets/diabetes.arff -no-cv --threshold 0.2 --grid ridge=1,2 -d m")
    rows = list(csv.DictReader(io.StringIO(cli("predict m datasets/diabetes.arff --explain 1").out)))
    odds = [float(row[f"p_{row['predicted']}"]) / (1 - float(row[f"p_{row['predicted']}"])) for row in rows]
    assert min(odds) < 1
    assert_allclose([float(row["log_odds"]) for row in rows], np.log(odds), atol=0.01)


@pytest.mark.parametrize("scheme", ["IBk", "LMT", "Bagging -W Logistic", "SimpleKMeans"])
def test_a_model_without_exact_amounts_is_refused(scheme):
    with pytest.raises(UsageError, match="exact amounts"):
        wekalike.predict(wekalike.fit(scheme, table_of(2)), table_of(2), explain=1)
