"""The jobs of the commands from Python, and tables and results as other libraries take them."""

import html
import json
import re

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

import wekalike

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
IRIS, SALES, DIABETES = "datasets/iris.arff", "datasets/sales.csv", "datasets/diabetes.arff"
JOBS = {
    f"describe {IRIS} -c class": lambda: wekalike.describe(IRIS, "class"),
    f"select {IRIS} -x 3": lambda: wekalike.select(IRIS, folds=3),
    f"select CfsSubsetEval {IRIS} -s GreedyStepwise": lambda: wekalike.select(
        IRIS, evaluator="CfsSubsetEval", search="GreedyStepwise"
    ),
    f"forecast Theta {SALES} --target sales --horizon 3 --holdout 6": lambda: wekalike.forecast(
        SALES, "sales", scheme="Theta", horizon=3, holdout=6
    ),
    f"forecast MultilayerPerceptron -N 20 {SALES} --lags 2": lambda: wekalike.forecast(
        SALES, scheme="MultilayerPerceptron -N 20", lags=2
    ),
    "recall datasets/letters.csv datasets/letter-probes.csv --rule hebbian": lambda: wekalike.recall(
        "datasets/letters.csv", "datasets/letter-probes.csv", rule="hebbian"
    ),
    f"experiment {IRIS} {DIABETES} --scheme OneR --scheme J48 -x 2 --repeats 2": lambda: wekalike.experiment(
        [IRIS, DIABETES], schemes=["OneR", wekalike.scheme("J48")], folds=2, repeats=2
    ),
    f"classify J48 {DIABETES} -x 2 --importance --threshold 0.3": lambda: wekalike.evaluate(
        "J48", DIABETES, folds=2, importance=True, threshold=0.3
    ),
}


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(each) for key, each in value.items() if "seconds" not in key}
    return list(map(timeless, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("command", JOBS)
def test_a_job_gives_what_its_command_prints(cli, command):
    result = JOBS[command]()
    assert timeless(result.to_dict()) == timeless(json.loads(cli(f"{command} --format json").out))
    assert len(result.table().to_pandas()) == len(cli(f"{command} --format csv").out.splitlines()) - 1
    assert repr(result).startswith("<Result")


def test_an_experiment_takes_named_frames_and_mentions_failures(workdir):
    frame = wekalike.read(IRIS).to_pandas()
    with pytest.warns(wekalike.WekalikeNotice, match="M5P on flowers"):
        result = wekalike.experiment({"flowers": frame}, "class", schemes=["OneR", "M5P"], folds=2, repeats=1)
    assert "flowers" in str(result)


def test_a_forecast_takes_its_times_from_a_pandas_index():
    series = pd.Series(np.arange(12.0), pd.date_range("2024-01-01", periods=12, freq="MS"), name="sales")
    table = wekalike.forecast(series, scheme="Naive", horizon=1).table().to_pandas()
    assert table.iloc[0, :2].tolist() == [pd.Timestamp("2025-01-01"), 11]


@pytest.mark.parametrize("costs", [[[0, 1], [5, 0]], {("tested_positive", "tested_negative"): 5}])
def test_costs_may_be_numbers(workdir, costs):
    result = wekalike.evaluate("OneR", DIABETES, costs=costs, folds=2)
    (_, alarms), (misses, _) = result.to_dict()["tests"][-1]["confusion_matrix"]["counts"]
    assert result.summary["total_cost"] == alarms + 5 * misses


def test_the_roc_area_and_the_thresholds_follow_from_the_predictions(workdir):
    result = wekalike.evaluate("Logistic", DIABETES, folds=2, importance=True)
    rows = result.predictions().to_pandas()
    positive, scores = rows["actual"] == "tested_positive", rows["p_tested_positive"]
    assert result.summary["roc_area"] == pytest.approx(roc_auc_score(positive, scores))
    point = result.thresholds().to_pandas().iloc[300]
    assert point["True Positives"] == (positive & (scores >= point["Threshold"])).sum()
    assert result.importance().to_pandas()["name"][0] == "plas"


def test_a_fitted_filter_keeps_what_it_learned():
    scaling = wekalike.fit_filter("Normalize", {"size": [10, 20], "class": ["a", "b"]}, "class")
    assert_allclose(wekalike.transform(scaling, {"size": [15, 30]}).column(0), [0.5, 2])


@pytest.mark.parametrize("as_column", [False, True])
@pytest.mark.parametrize(
    "labels",
    [np.array([7, -1]), np.array([True, False]), np.array([2.0, 1.0]), np.array(["1", "2"]), pd.Categorical([3, 1])],
    ids=["int", "bool", "float", "text", "category"],
)
def test_predictions_have_the_type_of_the_target(workdir, labels, as_column):
    X, y = pd.DataFrame({"x": np.arange(20.0) % 2}), labels[np.arange(20) % 2]
    model = wekalike.fit("J48", X.assign(y=y)) if as_column else wekalike.fit("J48", X.to_numpy(), y)
    wekalike.save(model, "m.model")
    table = wekalike.predict("m.model", X.to_numpy())
    for predicted in (table.to_pandas()["predicted"].tolist(), wekalike.to_arrow(table)["predicted"].to_pylist()):
        assert list(map(repr, predicted)) == list(map(repr, y.tolist()))


def test_rows_and_clusters_are_numbered_by_integers():
    X = np.array([[0.0], [9]])
    assert wekalike.predict(wekalike.fit("SimpleKMeans", X), X).to_pandas().dtypes.tolist() == [np.int64] * 2


def test_a_forecast_takes_bare_values():
    assert wekalike.forecast(np.arange(9), scheme="Naive", horizon=1).table().column(1) == [8]


def test_bins_of_whole_numbers_stay_text():
    binned = wekalike.transform("Discretize -B 2", {"size": [1, 2, 3, 4]}).to_pandas()
    assert binned["size"].nunique() == 2
    assert "2.5" in binned["size"][0]


def test_other_libraries_take_a_table_as_it_is(workdir):
    labor = wekalike.read("datasets/labor.arff")
    assert pyarrow.table(labor).equals(wekalike.to_arrow(labor))
    assert polars.DataFrame(labor).shape == (57, 17)
    frame = labor.to_pandas()
    assert tuple(frame["vacation"].cat.categories) == labor.attributes[11].labels
    assert_array_equal(frame["vacation"].cat.codes, np.nan_to_num(labor.column(11), nan=-1))


def test_jupyter_shows_pages_in_which_users_text_stays_text():
    table = {"<b>x</b>": [0, 0, 1, 1] * 3, "class": ['"><script>', '"><script>', "b", "b"] * 3}
    result = wekalike.evaluate("J48", table, folds=2)
    for shown in (result, result.model):
        (page,) = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', shown._repr_html_()).groups()
        assert 'id="tree"' in html.unescape(page)
        assert "<b>" not in html.unescape(page)
    assert "&lt;b&gt;x" in wekalike.select(table)._repr_html_()


def test_dir_lists_the_whole_api():
    assert {"fit", "forecast", "register", "Dataset"} <= set(dir(wekalike))
    assert all(getattr(wekalike, name).__doc__ for name in wekalike.__all__)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: wekalike.evaluate("OneR", IRIS, costs=[[0, 1], [1, 0]]), "3 rows of 3 numbers"),
        (lambda: wekalike.evaluate("OneR", IRIS, costs={("a", "b"): 2}), "The labels are Iris-setosa"),
        (lambda: wekalike.evaluate("OneR", IRIS, folds=2).importance(), "importance=True"),
        (lambda: wekalike.fit(object(), IRIS), "not a scheme"),
        (lambda: wekalike.predict(wekalike.scheme("J48"), IRIS), "not a trained model"),
        (lambda: wekalike.select(IRIS).model, "Only a result of evaluate"),
        (lambda: wekalike.select(IRIS).plot("a.png"), "no pictures"),
        (lambda: wekalike.select(IRIS, evaluator=wekalike.scheme("J48")), "not an attribute evaluator"),
        (lambda: wekalike.forecast(SALES, horizont=3), "Did you mean horizon"),
    ],
)
def test_mistakes_are_explained(workdir, mistake, words):
    with pytest.raises(wekalike.UsageError, match=words):
        mistake()
