"""Tables that are unusual but valid give the result of their ordinary twins."""

import json
import math

import pytest


def test_a_column_of_labels_without_any_value_is_never_chosen(cli, workdir):
    (workdir / "e.csv").write_text("note,a,b,y\n,1,2,1.5\n,2,1,2.5\n,3,5,3\n,4,4,4.1\n")
    chosen = [cli(f"select CfsSubsetEval e.csv {kind} note").out for kind in ("--nominal", "--numeric")]
    assert chosen[0] == chosen[1]
    assert "Selected attributes: 2" in chosen[0]


def test_boosting_does_not_fail_on_tiny_weights(cli, workdir):
    header = "@relation r\n@attribute a numeric\n@attribute y {p,q}\n@data\n"
    (workdir / "w.arff").write_text(header + "".join(f"{a},{y},{{1e-300}}\n" for a, y in enumerate("pppqpq")))
    report = json.loads(cli("classify AdaBoostM1 w.arff -no-cv -W ZeroR --format json").out)
    assert report["model"]["votes"] == pytest.approx([math.log(4 / 2)])
