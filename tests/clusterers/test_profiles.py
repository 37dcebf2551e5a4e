import json

import pytest


@pytest.fixture
def customers(workdir):
    rows = [f"{200000 + i},{i % 3},north,yes,2020-01-0{1 + i % 3}\n" for i in range(6)]
    rows += [
        f"{'?' if i == 5 else 30 + i},{i % 3},{('south', 'east')[i % 2]},no,2024-01-0{1 + i % 3}\n" for i in range(6)
    ]
    (workdir / "t.csv").write_text("income,noise,region,member,joined\n" + "".join(rows))


def test_clusters_are_described_in_the_files_units_even_behind_a_filter(cli, customers):
    out = cli("cluster t.csv -N 2 --filter Standardize --ignore region").out.partition("What sets each cluster apart")[
        2
    ]
    lines = [line.split()[2:] for line in out.splitlines()]
    assert ["income", "32", "200002"] in lines
    assert ["member", "=", "no", "100%", "0%"] in lines
    assert ["joined", "2020-01-02", "2024-01-02"] in lines
    assert "noise" not in out


def test_json_gives_a_labels_share(cli, customers):
    profiles = json.loads(cli("cluster t.csv -N 2 --ignore joined --format json").out)["profiles"]
    traits = [trait for profile in profiles for trait in profile["traits"]]
    assert {"column": "region", "label": "north", "inside": 1, "elsewhere": 0} in traits
    assert {"column": "income", "label": None, "inside": 200002.5, "elsewhere": 32} in traits
