"""The right answer where Weka's trees crash, mislead or ignore an option."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import from_arff, mixed_table

from wekalike.core.schemes.scheme import parse_scheme


def predictions(scheme, data):
    return parse_scheme(scheme).fit(data).predict(data)


def test_reduced_error_pruning_keeps_only_what_held_out_rows_confirm():
    # The last of three folds is every third row of each class. `real` holds in it, and `chance` is reversed.
    rows = [f"{c if i < 27 else 'ba'[c == 'b']},{'pq'[(i >= 27) != (i % 3 == 2)]},{c}" for c in "ab" for i in range(30)]
    header = "@relation r\n@attribute real {a,b}\n@attribute chance {p,q}\n@attribute y {a,b}\n@data\n"
    data = from_arff(header + "\n".join(rows)).with_class(2)
    text = parse_scheme("J48 -R").fit(data).describe(data.header)
    assert "real = a: a (20.0/2.0)\nreal = b: b (20.0/2.0)\n" in text
    growing = data.take(np.arange(60) % 3 != 2)
    assert "chance" in parse_scheme("J48 -U").fit(growing).describe(data.header)


@pytest.mark.parametrize("scheme", ["J48", "REPTree", "RandomTree -K 5"])
def test_inputs_in_small_units_give_the_same_tree(scheme):
    data = mixed_table().select([0, 1, 5])
    tiny = data.with_columns({i: (data.attributes[i], data.column(i) * 2.0**-40) for i in (0, 1)})
    assert_allclose(predictions(scheme, tiny), predictions(scheme, data))
    assert not re.search(r"[<>]=? -?0\b(?!\.)", parse_scheme(scheme).fit(tiny).describe(tiny.header))


@pytest.mark.parametrize("scheme", ["REPTree", "RandomTree -K 5 -depth 2", "DecisionStump"])
@pytest.mark.parametrize(("scale", "shift"), [(2.0**-30, 0), (1, 1e10)])
def test_a_class_in_small_units_or_far_from_zero_gives_the_same_tree(scheme, scale, shift):
    data = mixed_table(nominal_class=False)
    moved = data.with_columns({5: (data.header.target, data.targets() * scale + shift)})
    assert_allclose((predictions(scheme, moved) - shift) / scale, predictions(scheme, data), atol=1e-4)


def test_a_missing_label_is_spread_once_wherever_its_row_stands():
    header = "@relation r\n@attribute x {p,q}\n@attribute y numeric\n@data\n"
    data = from_arff(header + "?,5\np,0\np,0\nq,10\nq,10\n").with_class(1)
    assert_allclose(predictions("RandomTree", data)[:, 0], [5, 1, 1, 9, 9])


def test_thresholds_on_one_path_never_read_alike(cli):
    path = []
    for line in cli("classify RandomTree datasets/glass.arff -no-cv").out.splitlines():
        if found := re.match(r"((?:\|   )*)(\w+) (?:<|>=) (\S+)", line):
            path[len(found[1]) // 4 :] = [(found[2], found[3])]
            assert len(set(path)) == len(path)
    assert path


def test_an_empty_leaf_names_what_it_predicts():
    header = "@relation r\n@attribute x {p,q,r}\n@attribute y {a,b}\n@data\n"
    data = from_arff(header + "p,a\nq,b\nq,b\n").with_class(1)
    assert "x = r : b (0/0)" in parse_scheme("RandomTree").fit(data).describe(data.header)


def test_a_confidence_that_would_prune_nothing_is_refused(cli):
    assert "-U" in cli("classify J48 datasets/iris.arff -C 0.6", code=2).err


def test_boosting_says_when_it_can_do_nothing(cli):
    assert "-W J48" in cli("classify AdaBoostM1 datasets/glass.arff -no-cv").err


@pytest.mark.parametrize("options", ["-U -S", "-U -R", "-U -C 0.1", "-R -C 0.1", "-N 4", "-Q 2"])
def test_j48_refuses_options_that_would_do_nothing(cli, options):
    assert "emove" in cli(f"classify J48 datasets/iris.arff {options}", code=2).err


def test_a_label_seen_only_in_held_out_rows_gets_its_parents_answer():
    header = "@relation r\n@attribute x {p,q,r}\n@attribute y {a,b}\n@data\n"
    data = from_arff(header + "p,a\np,a\nr,a\n" + "p,a\n" * 9 + "q,b\n" * 6).with_class(1)
    model = parse_scheme("J48 -R").fit(data)
    model.check(data.header)
    assert "x = r: a (0.0)" in model.describe(data.header)
    assert_allclose(model.predict(data)[2], [2 / 3, 1 / 3])
