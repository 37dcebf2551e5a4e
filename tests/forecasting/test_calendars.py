import numpy as np
import pandas as pd
import pytest


def forecast_rows(cli, workdir, times, options="", code=0):
    lines = [f"{time},{10 + 2 * step}" for step, time in enumerate(times)]
    (workdir / "s.csv").write_text("\n".join(["when,y", *lines]) + "\n")
    outcome = cli(f"forecast LinearRegression s.csv --format csv {options}", code)
    return outcome.err if code else [line.split(",") for line in outcome.out.splitlines()[1:]]


@pytest.mark.parametrize(
    "frequency", ["D", "B", "W-MON", "2W", "28D", "MS", "ME", "BME", "BMS", "QS", "QE", "YS", "YE", "h", "15min", "bh"]
)
def test_dates_continue_as_in_pandas(cli, workdir, frequency):
    times = pd.date_range("2019-12-30 09:00", periods=72, freq=frequency)
    rows = forecast_rows(cli, workdir, times[:60], "--horizon 12")
    assert [pd.Timestamp(time) for time, _ in rows] == list(times[60:])
    assert [float(value) for _, value in rows] == pytest.approx(10 + 2 * np.arange(60, 72))


@pytest.mark.parametrize(
    ("times", "options", "following"),
    [
        ([f"2020-{month:02}" for month in range(5, 13)], "", "2021-01"),
        ([f"{year} Q{quarter}" for year in (2020, 2021) for quarter in "1234"], "", "2022-01"),
        (["2020-10-30", "2020-11-30", "2020-12-30", "2021-01-30"], "", "2021-02-28"),
        (range(1990, 2020, 5), "--time when", "2020"),
        ("abcdef", "", "7"),
        (["2020-01-01"] * 5, "--time none", "6"),
    ],
)
def test_other_kinds_of_time(cli, workdir, times, options, following):
    assert forecast_rows(cli, workdir, times, f"--horizon 1 {options}")[0][0].startswith(following)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["2020-01-01", "2020-01-02", "2020-01-02", "2020-01-03"], "Rows 2 and 3 both have"),
        (["2020-01-01", "2020-01-02", "2020-03-09", "2021-01-03"], "no regular step"),
        (["2020-01-01", "", "2020-01-03", "2020-01-04", "2020-01-05"], "Row 2 has a value but no 'when'"),
    ],
)
def test_times_that_make_no_series_are_explained(cli, workdir, times, message):
    error = forecast_rows(cli, workdir, times, code=1)
    assert message in error
    assert "--time none" in error
