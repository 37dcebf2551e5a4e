"""A model file that has been changed is refused as damaged, before anything uses it."""

import io
import json
import zipfile

import numpy as np
import pytest
from tables import mixed_table

from wekalike.core.errors import DataError
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.core.schemes.trained import train
from wekalike.formats.models.model_file import load_model, save_model


class SavedModel:
    """The parts of a model's file, to be changed and then loaded."""

    def __init__(self, scheme, data):
        save_model(train(parse_scheme(scheme), data), "m.model")
        load_model("m.model")
        with zipfile.ZipFile("m.model") as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.document = json.loads(self.members.pop("model.json"))

    def fields(self, *path):
        found = self.document["trained"]["fields"]
        for key in path:
            found = found[key]
            found = found if isinstance(found, list) else found.get("fields", found)
        return found

    def change_array(self, path, change):
        name, stream = f"{self.fields(*path)['array']}.npy", io.BytesIO()
        np.save(stream, change(np.load(io.BytesIO(self.members[name]))))
        self.members[name] = stream.getvalue()

    def write(self, method=zipfile.ZIP_STORED):
        with zipfile.ZipFile("m.model", "w", method) as archive:
            for name, content in {"model.json": json.dumps(self.document), **self.members}.items():
                archive.writestr(name, content)

    def assert_refused(self, cause, method=zipfile.ZIP_STORED):
        self.write(method)
        with pytest.raises(DataError, match=f"damaged .*{cause}.*train it again"):
            load_model("m.model")


@pytest.fixture
def tree(workdir):
    return SavedModel("REPTree", mixed_table(nominal_class=False))


def test_an_array_header_that_is_never_closed(tree):
    tree.members["0.npy"] = tree.members["0.npy"].replace(b"}", b" ", 1)
    tree.assert_refused("")


def test_a_whole_number_too_large_for_a_float(tree):
    tree.fields("model")["offset"] = 10**400
    tree.assert_refused("too large")


def test_a_truth_value_in_place_of_a_column(workdir):
    rule = SavedModel("OneR", mixed_table())
    rule.fields("model")["column"] = True
    rule.assert_refused("wrong type")


def test_half_a_surrogate_pair_in_a_label(tree):
    tree.fields("header", "attributes", 3)["labels"][0] = "\ud800"
    tree.assert_refused("labels")


@pytest.mark.parametrize("name, cause", [("\ud800", "not text"), ("width", "one name")], ids=["surrogate", "repeated"])
def test_a_bad_column_name(tree, name, cause):
    tree.fields("header", "attributes", 0)["name"] = name
    tree.assert_refused(cause)


def test_tallies_that_repeat_a_column(tree):
    tree.change_array(["model", "parts", 1, "columns"], np.zeros_like)
    tree.assert_refused("out of order")


def test_tallies_that_overflow(workdir):
    tree = SavedModel("J48", mixed_table())
    tree.change_array(["model", "nodes", "tallies", "values"], lambda values: np.full_like(values, 1e308))
    tree.assert_refused("too large")


def test_a_sparse_row_longer_than_its_width(tree):
    tree.change_array(["model", "nodes", "tallies", "starts"], lambda starts: np.where(starts, starts[-1], 0))
    tree.assert_refused("length of a sparse row")


def test_an_array_of_pickled_objects(tree):
    tree.change_array(["model", "nodes", "gains"], lambda gains: gains.astype(object))
    tree.assert_refused("not a plain array")


def test_a_packing_method_whose_output_cannot_be_capped(tree):
    tree.assert_refused("unknown method", zipfile.ZIP_BZIP2)


@pytest.mark.parametrize(
    "change",
    [
        lambda saved: saved.document.update(format=99),
        lambda saved: saved.fields()["model"].update(type="later-tree"),
        lambda saved: saved.fields("model").update(later_field=1),
        lambda saved: saved.fields("scheme").update(scheme="weka.classifiers.trees.Later"),
        lambda saved: saved.fields("scheme", "options").update({"--later": 1}),
        lambda saved: (
            saved.document.update(written_by="9.0"),
            saved.fields("scheme", "options").update({"--seed": ""}),
        ),
    ],
    ids=["format", "record", "field", "scheme", "option", "value"],
)
def test_a_model_from_a_newer_release_asks_for_an_upgrade(tree, change):
    change(tree)
    tree.write()
    with pytest.raises(DataError, match="upgrade wekalike"):
        load_model("m.model")


def test_every_option_is_saved_with_its_value(tree):
    assert tree.fields("scheme", "options")["--unpruned"] is False
    assert len(tree.fields("scheme", "options")) == len(vars(parse_scheme("REPTree")))
