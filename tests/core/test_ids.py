import json

import numpy as np
import pytest

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.ids import is_id
from wekalike.core.data.labels import text_column
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.scheme import scheme_named

COUNTING = np.arange(1.0, 41)
SCATTERED = np.random.default_rng(0).permutation(1000)[:40].astype(float)
pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")


def judged(name, values):
    return is_id(Dataset.from_columns("t", [(Attribute(name), values)]), 0)


@pytest.mark.parametrize(
    "name", ["Id", "PassengerId", "userid", "ID no.", "idno", "order_key", "index", "RowNumber", "rownames"]
)
def test_different_whole_numbers_under_an_ids_name_are_an_id(name):
    assert judged(name, SCATTERED)
    assert not judged(name, SCATTERED + 0.5)
    assert not judged(name, SCATTERED % 7)


@pytest.mark.parametrize("name", ["year", "x", "amount_paid", "valid", "width", "growth", "monkey"])
def test_an_ordinary_column_that_counts_up_is_no_id(name):
    assert not judged(name, COUNTING)


def test_an_index_of_something_is_an_id_only_when_it_counts():
    assert judged("sample_index", COUNTING)
    assert not judged("price_index", SCATTERED)


@pytest.fixture(params=["t.csv", "t.arff"])
def sorted_file(request, workdir):
    streets = [f"{min(i, 37)}-Elm" for i in range(40)]
    rows = "".join(f"{i},{streets[i]},{i * 7 % 10},{'pq'[i >= 20]}\n" for i in range(40))
    (workdir / "t.csv").write_text("Id,address,size,y\n" + rows)
    kinds = {"Id": "numeric", "address": "{" + ",".join(streets[:38]) + "}", "size": "numeric", "y": "{p,q}"}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    (workdir / "t.arff").write_text(f"@relation t\n{header}@data\n{rows}")
    return request.param


@pytest.mark.parametrize("command", ["classify NaiveBayes {} -no-cv", "cluster {} -c y"])
def test_ids_are_left_out_unless_their_kind_is_stated(cli, sorted_file, command):
    def model(options):
        return json.loads(cli(f"{command.format(sorted_file)} --format json {options}").out)["model"]["text"]

    assert "Id" not in model("") and "address" not in model("")
    assert "Id" in (stated := model("--numeric Id --nominal address")) and "address" in stated


def test_select_and_experiment_leave_ids_out(cli, sorted_file):
    assert "Selected attributes: 3 : 1" in cli(f"select {sorted_file}").out
    assert "Selected attributes: 1,3 : 2" in cli(f"select {sorted_file} --numeric Id").out
    result = json.loads(cli(f"experiment {sorted_file} --scheme J48 --repeats 1 --format json").out)["results"][0]
    assert result["mean"] <= 50


class Omnivore(Classifier):
    reads_text = prefers_labels = True

    def train(self, data):
        raise AssertionError("only its roles are asked for")


def test_a_scheme_may_ask_for_prose_and_for_labels_but_gets_no_ids():
    columns = [
        text_column("code", [f"C-{i}" for i in range(40)]),
        text_column("address", [f"{i} Elm Street" for i in range(40)]),
        text_column("remark", [f"came late on day {i}" for i in range(40)]),
        (Attribute("left"), COUNTING % 2),
    ]
    for scheme in (Omnivore(), scheme_named("Bagging", "classifier")):
        if not isinstance(scheme, Omnivore):
            vars(scheme)["classifier"] = Omnivore()
        data = assign_roles(Dataset.from_columns("t", columns), scheme, "")
        assert [attribute.carried for attribute in data.attributes] == [True, True, False, False]
        assert data.header.target.labels == ("0", "1")


def test_a_column_that_was_empty_in_training_may_hold_anything_or_be_absent(cli, workdir):
    (workdir / "t.csv").write_text("days,remark,late\n" + "".join(f"{i},,no\n{i + 30},,yes\n" for i in range(5)))
    cli("classify J48 t.csv -no-cv -d m")
    for new in ("days,remark\n2,phoned\n35,\n", "days\n2\n35\n"):
        (workdir / "new.csv").write_text(new)
        assert cli("predict m new.csv").out.splitlines()[1:] == ["1,no,1,0", "2,yes,0,1"]
