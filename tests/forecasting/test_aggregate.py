"""Rows that share a time, against pandas' grouping."""

import numpy as np
import pandas as pd
import pytest

import wekalike


def receipts():
    random = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=40).delete(17).strftime("%Y-%m-%d")
    table = pd.DataFrame({"date": random.permutation(np.repeat(days, 6)), "shop": "a", "heat": random.random(234)})
    table["y"] = np.where(random.random(234) < 0.1, np.nan, random.integers(1, 20, 234))
    return table


@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize("options", ["Drift --by shop", "LinearRegression --predictors heat --lags 2"])
def test_the_forecast_is_that_of_the_combined_rows(run, how, options):
    table = receipts()
    combined = table.groupby(["date", "shop"], as_index=False).agg({"heat": "mean", "y": how})
    if how == "sum":
        combined.loc[len(combined)] = ["2024-01-18", "a", np.nan, 0]
    found, expected = run(table, f"{options} --aggregate {how}"), run(combined, options)
    pd.testing.assert_frame_equal(pd.DataFrame(found["forecast"]), pd.DataFrame(expected["forecast"]))


def test_the_messages_name_the_options(cli, workdir):
    receipts().to_csv(workdir / "r.csv", index=False)
    assert "--aggregate sum" in cli("forecast Naive r.csv", 1).err
    assert "--time" in cli("forecast Naive r.csv --aggregate sum --time none", 2).err
    notices = cli("forecast Naive r.csv --aggregate sum").err
    assert "no row at 1 of 40 steps" in notices
    assert "Forecasting 'y'. To forecast another column (heat)" in notices
    assert not cli("forecast Naive datasets/sales.csv --target sales").err
    assert "Forecasting" not in cli("forecast Naive r.csv --aggregate sum --ignore heat").err


def test_receipts_with_times_of_day_are_combined_by_day(run):
    table = receipts()
    minutes = pd.to_timedelta(np.random.default_rng(1).integers(480, 1200, len(table)), "min")
    timed = table.assign(date=(pd.to_datetime(table["date"]) + minutes).dt.strftime("%Y-%m-%d %H:%M"))
    assert run(timed, "Drift --aggregate sum")["forecast"] == run(table, "Drift --aggregate sum")["forecast"]


def zoned_receipts():
    """Ten sales of 10 on each day of March, between 9:00 and 22:00 in Los Angeles. The clocks change on the 10th."""
    minutes = pd.to_timedelta(np.random.default_rng(2).integers(540, 1320, 300), "min")
    times = (pd.date_range("2024-03-01", periods=30).repeat(10) + minutes).tz_localize("America/Los_Angeles")
    return pd.DataFrame({"time": times, "y": 10})


@pytest.mark.filterwarnings("ignore::wekalike.WekalikeNotice")
@pytest.mark.parametrize("form", ["csv", "parquet", "frame", "lists"])
def test_a_day_ends_at_the_midnight_of_its_own_zone(workdir, form):
    table = zoned_receipts()
    table.to_csv("r.csv", index=False)
    table.to_parquet("r.parquet")
    lists = {"time": [each.to_pydatetime() for each in table["time"]], "y": [10] * len(table)}
    source = {"frame": table, "lists": lists}.get(form, f"r.{form}")
    (series,) = wekalike.forecast(source, "y", scheme="Naive", aggregate="sum", period="1").report.run.series
    assert series.history["time"][-1] == pd.Timestamp("2024-03-30").timestamp() * 1000
    assert series.history["actual"].tolist() == [100] * 30
    assert wekalike.read(source).column(0)[0] == table["time"][0].timestamp() * 1000


def test_all_series_share_one_step(cli, workdir):
    hours = pd.date_range("2024-03-01", periods=480, freq="h")
    quiet = hours[np.random.default_rng(0).random(480) < 0.2]
    table = pd.DataFrame({"time": hours.append(quiet), "shop": ["busy"] * 480 + ["quiet"] * len(quiet), "y": 1})
    table.to_csv(workdir / "r.csv", index=False)
    outcome = cli("forecast Naive r.csv --aggregate sum --by shop --period 1 --horizon 1 --level none --format csv")
    assert "the rows of each day are combined" in outcome.err
    assert outcome.out.splitlines()[1:] == ["busy,2024-03-21,24", f"quiet,2024-03-21,{sum(quiet >= '2024-03-20')}"]
