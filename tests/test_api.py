import json
import re
import sqlite3
from contextlib import closing

import arff
import numpy as np
import pandas as pd
import pyarrow
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import wekalike


def timeless(text):
    return re.sub("(Time taken|Elapsed time).*", "", text)


@pytest.mark.parametrize(
    ("command", "scheme", "file", "keywords"),
    [
        ("classify J48 -M 5 -x 3 -s 7", "J48 -M 5", "labor", {"folds": 3, "fold_seed": 7}),
        ("classify LinearRegression -c MMAX -no-cv", "LinearRegression", "cpu", {"target": "MMAX", "no_cv": True}),
        ("cluster -N 3 -c class", "SimpleKMeans -N 3", "iris", {"target": "class"}),
        ("associate", "Apriori", "vote", {}),
    ],
)
def test_the_api_prints_what_the_command_prints(cli, command, scheme, file, keywords):
    result, command = wekalike.evaluate(scheme, f"datasets/{file}.arff", **keywords), f"{command} datasets/{file}.arff"
    assert timeless(str(result)) == timeless(cli(command).out)
    assert result.to_dict().keys() == json.loads(cli(f"{command} --format json").out).keys()


def as_frame(document):
    return pd.DataFrame(document["data"], columns=[name for name, _ in document["attributes"]])


FORMS = {
    "liac-arff": lambda document: document,
    "pandas": as_frame,
    "pandas with an index": lambda document: as_frame(document).set_index(np.arange(57)[::-1] * 3),
    "categories": lambda document: as_frame(document).astype({"class": "category", "pension": "category"}),
    "arrow": lambda document: pyarrow.Table.from_pandas(as_frame(document)),
    "columns": lambda document: pyarrow.Table.from_pandas(as_frame(document)).to_pydict(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_table_holds_the_files_values(workdir, form):
    document = arff.loads((workdir / "datasets/labor.arff").read_text())
    table = FORMS[form](document)
    assert wekalike.to_liac(wekalike.read(table))["data"] == document["data"]
    model = wekalike.fit("NaiveBayes", "datasets/labor.arff")
    assert_array_equal(wekalike.predict(model, table).cells, wekalike.predict(model, "datasets/labor.arff").cells)


def test_liac_arffs_other_forms_are_read():
    text = "@relation r\n@attribute n numeric\n@attribute c {p,q}\n@data\n{0 2}\n{1 q}\n"
    for options in ({"return_type": arff.LOD}, {"encode_nominal": True}):
        assert_array_equal(wekalike.read(arff.loads(text, **options)).cells, [[2, 0], [0, 1]])


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, scipy.sparse.csr_matrix])
def test_arrays_take_their_classes_separately(workdir, form):
    iris = wekalike.read("datasets/iris.arff")
    x, y = form(iris.cells[:, :4]), np.array(iris.attributes[4].labels)[iris.column(4).astype(int)]
    model = wekalike.fit("J48", x, y)
    assert (np.array(wekalike.to_arrow(wekalike.predict(model, x))["predicted"]) == y).sum() == 147
    assert wekalike.evaluate(model, x, y).summary["correct"] == 147
    assert wekalike.evaluate("J48", x, y).summary["correct"] == 144


def test_long_ids_dates_and_booleans_survive_a_frame():
    frame = pd.DataFrame({"id": [2**60 + 1, 7], "day": pd.to_datetime(["2024-02-29", None]), "paid": [True, False]})
    rows = wekalike.to_liac(wekalike.read(frame))["data"]
    assert rows == [[str(2**60 + 1), "2024-02-29", "true"], ["7", None, "false"]]


def test_models_pass_between_python_and_the_command_line(cli, workdir):
    model = wekalike.fit("RandomForest -I 5", "datasets/glass.arff")
    wekalike.save(model, workdir / "m.model")
    wekalike.write(wekalike.predict(model, "datasets/glass.arff"), "scored.csv")
    assert cli("predict m.model datasets/glass.arff").out == (workdir / "scored.csv").read_text()


def test_transform_filters_a_table():
    assert_array_equal(wekalike.transform("Normalize", np.array([[1.0], [3], [2]])).cells, [[0], [1], [0.5]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wekalike.scheme("J48", confidance=0.1), "Did you mean confidence?"),
        (lambda: wekalike.scheme("LibSVM", cost=-1), "above 0"),
        (lambda: wekalike.read(np.zeros(3)), "needs rows and columns"),
        (lambda: wekalike.read(42), "cannot be read as a table"),
        (lambda: wekalike.fit("ZeroR", np.zeros((3, 1)), [1, 2]), "3 rows and 2 classes"),
        (lambda: wekalike.predict(wekalike.fit("ZeroR", np.eye(3)), np.eye(5)), "takes 2 columns"),
        (lambda: wekalike.fit("Normalize", np.eye(3)), "transform"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(wekalike.WekalikeError, match=re.escape(message)):
        call()


def test_every_public_name_exists():
    assert [getattr(wekalike, name).__name__ for name in wekalike.__all__] == wekalike.__all__


@pytest.mark.parametrize("scheme", ["KStar", "IBk", "LWL", "HierarchicalClusterer", "DBSCAN -E 0.3 -M 2"])
def test_a_model_does_not_change_with_the_array_that_trained_it(scheme):
    rows = np.random.default_rng(0).random((40, 3))
    model, new = wekalike.fit(scheme, rows), rows.copy()
    before = wekalike.predict(model, new).matrix()
    rows[:] = rows[::-1] * 3
    np.testing.assert_array_equal(wekalike.predict(model, new).matrix(), before)


def test_columns_may_be_given_in_any_form_and_files_in_any_layout(workdir):
    rows, classes = np.random.default_rng(0).random((40, 3)), np.arange(40) % 2 == 0
    frame = wekalike.read(rows).to_pandas()
    for ids in (frame.columns[-1:], 3, np.int64(3), {"x3"}):
        assert wekalike.fit("J48", frame, classes, ids=ids).header.attributes[2].is_id
    assert wekalike.fit("LinearRegression", frame, np.int64(2)).header.target.name == "x2"
    frame.to_csv(workdir / "bare.csv", header=False, index=False)
    assert wekalike.fit("J48", "bare.csv", classes, no_header=True).row_count == 40


def test_the_reading_options_reach_the_test_file_when_the_target_is_values(workdir):
    with closing(sqlite3.connect("t.db")) as database:
        database.executescript("create table t (x1, class); insert into t values (1, 'a'), (9, 'b')")
    rows, classes = np.arange(10.0)[:, None], np.repeat(["a", "b"], 5)
    result = wekalike.evaluate("J48", rows, classes, test="sqlite:///t.db", query="select * from t")
    assert "supplied test set of 2 instances" in str(result)


def test_a_number_that_is_also_the_name_of_another_column_is_refused():
    frame = wekalike.read(np.random.default_rng(0).random((9, 4))).to_pandas()
    for keywords in ({"target": 2}, {"ids": [1]}, {"ignore": [2]}, {"nominal": 1}):
        with pytest.raises(wekalike.UsageError, match="could mean the column named"):
            wekalike.fit("ZeroR", frame.set_axis(range(4), axis=1), **keywords)
    numbered = frame.set_axis(range(4), axis=1)
    with pytest.raises(wekalike.UsageError, match="could mean the column named"):
        wekalike.predict(wekalike.fit("ZeroR", numbered), numbered, ids=[2])
    assert wekalike.fit("ZeroR", frame, ignore=iter(["x1"])).header.names == ["x2", "x3", "x4"]
    assert wekalike.fit("ZeroR", frame.set_axis(range(1, 5), axis=1), 2).header.target.name == "2"
    assert wekalike.predict(wekalike.fit("ZeroR", frame), frame, ids=iter(["x1"])).header.names[0] == "x1"


def test_a_keyword_of_another_function_is_named_as_such():
    rows = np.random.default_rng(0).random((40, 3))
    with pytest.warns(wekalike.WekalikeNotice, match="ignores split_percentage"):
        model = wekalike.fit("LinearRegression", rows, split_percentage=50)
    with pytest.raises(wekalike.UsageError, match="Give it to fit"):
        wekalike.predict(model, rows, threshold=0.3)
    with pytest.raises(wekalike.UsageError, match="already has its filters"):
        wekalike.evaluate(wekalike.fit("SimpleKMeans", rows), rows, filter="Normalize")
    with pytest.raises(wekalike.UsageError, match="not a scheme"):
        wekalike.select(rows, evaluator=3)
