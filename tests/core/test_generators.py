import csv
import io
from collections import Counter

import numpy as np

from wekalike.core.data import generators


def test_vehicles_fill_their_ranges_and_are_equally_likely(cli):
    titles, *rows = csv.reader(io.StringIO(cli("generate vehicles --rows 8000 --seed 5").out))
    assert titles == ["wheels", "chassis", "pax", "vtype"]
    assert all(1850 < count < 2150 for count in Counter(row[3] for row in rows).values())
    values = {kind: np.array([row[:3] for row in rows if row[3] == kind], int) for kind in {row[3] for row in rows}}
    assert {kind: [*own.min(axis=0), *own.max(axis=0)] for kind, own in values.items()} == {
        "Bike": [1, 1, 1, 1, 1, 1],
        "Car": [4, 1, 1, 5, 4, 4],
        "Bus": [4, 12, 10, 9, 23, 39],
        "Truck": [18, 20, 1, 18, 29, 2],
    }


def test_the_shipped_vehicles_are_what_the_generator_gives(cli, workdir):
    assert cli("generate vehicles").out == (workdir / "datasets/vehicles.csv").read_text()
    assert cli("generate vehicles --seed 2").out != cli("generate vehicles").out


def test_blobs_have_the_asked_for_spread():
    data = generators.blobs(6000, 1, 3, 2, 0.5)
    for blob in (0, 1):
        np.testing.assert_allclose(data.take(data.column(3) == blob).cells[:, :3].std(axis=0), 0.5, rtol=0.06)


def test_baskets_hold_rules_to_find(cli):
    cli("generate baskets receipts.csv --rows 500")
    assert "==>" in cli("associate receipts.csv --transactions order,item").out
