import json
import shlex

import pytest

from wekalike.cli.classify import Classify


@pytest.mark.parametrize(
    ("words", "scheme"),
    [
        ("d.csv", "Auto"),
        ("d.csv -x 5 --effort low --seed 3 --class-weights balanced", "Auto"),
        ("d.csv --grid effort=low,normal --missing -K", "Auto"),
        ("d.csv -K 0 -split-percentage 10", "LibSVM"),
        ("--kernel=linear d.csv --seed 3", "LibSVM"),
        ("d.csv --grid C=0.5,10", "LibSVM"),
        ("d.csv --class-weights '1 3'", "LibSVM"),
    ],
)
def test_the_default_is_auto_unless_an_option_is_libsvms(words, scheme):
    assert Classify.default_for(shlex.split(words)) == scheme


def test_auto_takes_zero_and_one_as_labels_and_leaves_ids_out(cli, workdir):
    rows = "".join(f"{i},C-{i},{i * 7 % 10},{int(i >= 20)}\n" for i in range(40))
    (workdir / "t.csv").write_text("id,code,size,left\n" + rows)
    report = json.loads(cli("classify t.csv -x 2 --format json").out)
    assert "Auto" in report["run"]["scheme"] and report["summary"]["accuracy"]["value"] < 70
    assert "rmse" in json.loads(cli("classify t.csv -x 2 --numeric left --format json").out)["summary"]
