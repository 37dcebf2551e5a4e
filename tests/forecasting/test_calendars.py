import numpy as np
import pandas as pd
import pytest


def forecast_rows(cli, workdir, times, options="", code=0):
    lines = [f"{time},{10 + 2 * step}" for step, time in enumerate(times)]
    (workdir / "s.csv").write_text("\n".join(["when,y", *lines]) + "\n")
    outcome = cli(f"forecast LinearRegression s.csv --format csv --level none {options}", code)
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
        (["2020-01-28", "2020-02-03", "2020-03-17", "2020-04-09", "2020-05-30"], "", "2020-06-17"),
        (["2020-01-02", "2020-01-31", "2020-03-01", "2020-03-30", "2020-05-04"], "", "2020-06-01"),
        (["2020-01-06", "2020-02-10", "2020-04-20", "2020-05-25"], "", "2020-06-29"),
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


MONTHS = pd.date_range("2019-01-01", periods=30, freq="MS")
WEEKS = pd.date_range("2020-10-05", periods=30, freq="W-MON")  # through a week 53
DAYS = pd.date_range("2020-02-10", periods=30)


@pytest.mark.parametrize(
    ("names", "times", "following"),
    [
        ("d", MONTHS.strftime("%Y%m%d"), "20210701"),
        ("d", MONTHS.strftime("%Y%m"), "202107"),
        ("d", WEEKS.strftime("%G-W%V"), "2021-05-03"),
        ("week", WEEKS.strftime("%G%V"), "2021-05-03"),
        ("year,week", WEEKS.strftime("%G,%V"), "2021-05-03"),
        ("year,month", MONTHS.strftime("%Y,%-m"), "2021-07"),
        ("Month,Year", MONTHS.strftime("%B,%Y"), "2021-07"),
        ("year,quarter", [f"{2000 + n // 4},Q{n % 4 + 1}" for n in range(30)], "2007-07"),
        ("year,month,day", DAYS.strftime("%Y,%m,%d"), "2020-03-11"),
        ("date", (DAYS - pd.Timestamp("1899-12-30")).days, "2020-03-11"),
    ],
)
def test_newest_first_files_run_forwards_in_any_spelling(cli, workdir, names, times, following):
    lines = [f"{10 + 2 * step},{time}" for step, time in enumerate(times)]
    (workdir / "s.csv").write_text("\n".join([f"y,{names}", *lines[::-1]]))
    time, value, *_ = cli("forecast LinearRegression s.csv --format csv --horizon 1").out.splitlines()[1].split(",")
    assert (time, float(value)) == (following, pytest.approx(70))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y-%m", "%Y%m%d", "%G-W%V", "%d %b %Y"])
def test_a_stray_cell_among_dates_is_refused(cli, workdir, form):
    times = list(MONTHS.strftime(form))
    times[6] = "tbd"
    (workdir / "s.csv").write_text("date,y\n" + "".join(f"{time},{n}\n" for n, time in enumerate(times)))
    error = cli("forecast ZeroR s.csv", 1).err
    assert "Row 7 has 'tbd' in 'date'" in error
    assert "line 8" in error or form != "%Y-%m-%d"


def test_rows_become_steps_with_a_notice(cli, workdir):
    (workdir / "s.csv").write_text("y\n" + "".join(f"{201_901 + 37 * n}\n" for n in range(20)))
    assert "each row is a step" in cli("forecast ZeroR s.csv").err
    assert not cli("forecast ZeroR s.csv --time none").err


def test_a_stray_cell_does_not_change_the_target(cli, workdir):
    rows = [f"{time:%Y-%m},{'tbd' if n == 4 else n + 0.5},{n % 3}\n" for n, time in enumerate(MONTHS)]
    (workdir / "s.csv").write_text("month,sales,price\n" + "".join(rows))
    assert "line 6: Row 5 has 'tbd' in 'sales'" in cli("forecast ZeroR s.csv", 1).err
    assert "Target:       price" in cli("forecast ZeroR s.csv --target price").out
    assert "none is left" in cli("forecast ZeroR s.csv --missing tbd --predictors sales,price", 2).err
