import json

import numpy as np
import pandas as pd
import pytest


def long_table():
    """Three series of different lengths, whose rows are mixed."""
    random, parts = np.random.default_rng(0), []
    for shop, item, count in [("007", "tea", 40), ("7", "tea", 30), ("007", "=milk", 36)]:
        dates = pd.date_range("2020-01-01", periods=count, freq="MS").strftime("%Y-%m-%d")
        sales = np.round(50 + random.normal(size=count).cumsum() + 5 * (np.arange(count) % 12 == 3), 2)
        parts.append(pd.DataFrame({"date": dates, "y": sales, "item": item, "shop": shop}))
    return pd.concat(parts).sort_values("date", kind="stable")


@pytest.mark.parametrize("scheme", ["", "LinearRegression"])
def test_each_series_is_forecast_as_it_would_be_alone(run, scheme):
    table = long_table()
    result, errors = run(table, f"{scheme} --by shop,item --holdout 4"), []
    assert [tuple(each["key"].values()) for each in result["series"]] == [
        ("007", "tea"),
        ("7", "tea"),
        ("007", "=milk"),
    ]
    for series in result["series"]:
        key = series["key"]
        alone = run(table[(table["shop"] == key["shop"]) & (table["item"] == key["item"])], f"{scheme} --holdout 4")
        assert [row for row in result["forecast"] if row | key == row] == [key | row for row in alone["forecast"]]
        assert series["method"] == alone["method"]
        errors.append(alone["holdout"]["errors"]["forecast"]["mase"])
    assert result["holdout"]["errors"]["forecast"]["mase"] == pytest.approx(np.mean(errors))


def test_bad_series_are_named_and_lose_no_others(cli, workdir):
    table = long_table()
    bad = [table.head(2).assign(shop="short"), table.assign(shop="twice"), table.head(1).assign(shop="huge", y=1e200)]
    table = table[table["item"] == "tea"]
    table.to_csv(workdir / "good.csv", index=False)
    pd.concat([table, *bad]).to_csv(workdir / "s.csv", index=False)
    outcome = cli("forecast s.csv --by shop --format csv", 1)
    assert outcome.out == cli("forecast good.csv --by shop --format csv --threads 1").out
    assert outcome.out.startswith("shop,date,forecast,lower_80")
    assert "shop short is left out. 'y' has 2 known values" in outcome.err
    assert "shop twice is left out. Rows 73 and 74 both have" in outcome.err
    assert "shop huge: Row 179 has 1e+200" in cli("forecast s.csv --by shop --skip-bad-series").out
    failures = json.loads(cli("forecast s.csv --by shop --format json", 1).out)["failures"]
    assert [failure["key"]["shop"] for failure in failures] == ["short", "twice", "huge"]
    assert "3 of the 5 series" in cli("forecast s.csv --by shop --format csv --output kept.csv", 1).err
    assert (workdir / "kept.csv").read_text() == outcome.out


def test_an_id_or_a_part_of_the_date_is_not_the_default_target(cli, workdir):
    rows = [f"{2000 + i // 12},{i % 12 + 1},7,{2000 + i / 12},{i}\n" for i in range(30)]
    (workdir / "s.csv").write_text("year,month,sales,date,row_id\n" + "".join(rows))
    assert cli("forecast Naive s.csv --horizon 1 --level none --format csv").out == "date,forecast\n2002-07,7\n"


def test_a_run_fails_when_no_series_can_be_forecast(cli, workdir):
    long_table().to_csv(workdir / "s.csv", index=False)
    assert "No series can be forecast. For shop 007" in cli("forecast s.csv --by shop,item --holdout 39", 1).err
    assert "--by" in cli("forecast s.csv --target y", 1).err
    assert "is in --by" in cli("forecast s.csv --target y --by y", 2).err


def test_years_that_repeat_in_a_long_table_are_its_time(cli, workdir):
    rows = [
        f"{land},{year},{year - 2000 + size}\n" for year in range(2020, 2010, -1) for land, size in [("a", 0), ("", 50)]
    ]
    (workdir / "s.csv").write_text("land,year,y\n" + "".join(rows))
    out = cli("forecast Drift s.csv --by land --horizon 1 --level none --format csv").out
    assert out.splitlines() == ["land,year,forecast", "a,2021,21", ",2021,71"]


def test_a_cluster_gives_the_same_forecasts(cli, workdir):
    distributed = pytest.importorskip("distributed")
    long_table().to_csv(workdir / "s.csv", index=False)
    command = "forecast s.csv --by shop,item --holdout 27 --format json --skip-bad-series"
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        assert cli(f"{command} --scheduler {cluster.scheduler_address}") == cli(command)
