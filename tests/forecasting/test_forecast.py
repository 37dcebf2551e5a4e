import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

STEPS = np.arange(120)
WAVE = np.sin(STEPS * np.pi / 6) + 0.5 * (STEPS % 12 == 11)


@pytest.fixture
def run(cli, workdir):
    def forecast(columns, options="", frequency="MS"):
        frame = pd.DataFrame(columns)
        if "date" not in frame:
            frame.insert(0, "date", pd.date_range("2010-01-01", periods=len(frame), freq=frequency))
        frame.to_csv(workdir / "s.csv", index=False)
        return json.loads(cli(f"forecast {options} -t s.csv --target y --format json").out)

    return forecast


def values(points):
    return [point["forecast"] for point in points]


def noise(seed=0):
    return np.random.default_rng(seed).normal(size=len(STEPS))


@pytest.mark.parametrize(
    ("signal", "frequency"),
    [
        (100 + STEPS / 2 + 12 * WAVE, "MS"),
        (100 * 1.01**STEPS * (1 + WAVE / 5), "MS"),
        (100 + 15 * WAVE, "MS"),
        (-5 - STEPS / 5 + 8 * WAVE, "MS"),
        (100 + STEPS / 3 + 20 * (STEPS % 7 > 4), "D"),
        (100 + STEPS + 10 * (STEPS % 4 == 3), "QS"),
        (200 - 100 * np.exp(-STEPS / 18) + 12 * WAVE, "MS"),
        ((100 + np.minimum(STEPS, 70)) * (1 + WAVE / 8), "MS"),
        (100 + 40 * (STEPS > 80) + 12 * WAVE, "MS"),
        (150 + np.repeat([0, 30, -20, 45], [25, 30, 33, 32]) + 12 * WAVE, "MS"),
    ],
    ids=[
        "additive",
        "multiplicative",
        "level",
        "negative",
        "weekly",
        "quarterly",
        "slowing",
        "stopped",
        "jump",
        "jumps",
    ],
)
def test_the_defaults_beat_seasonal_naive(run, signal, frequency):
    errors = [
        run({"y": signal + 2 * noise(seed)}, "--holdout 12", frequency)["holdout"]["errors"] for seed in range(10)
    ]
    assert sum(each["forecast"]["mae"] for each in errors) < sum(each["seasonal_naive"]["mae"] for each in errors)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--strategy direct --normalize across",
        "--predictors x --normalize mixed --trend difference",
        "--predictors x --strategy direct --range 0,500 --trend linear --season multiplicative",
        "--normalize none --lags 1-3,12 --trend growth",
    ],
)
def test_nothing_is_fitted_on_the_future(run, options):
    columns = {"y": 100 + STEPS + 12 * WAVE + noise(), "x": noise(1)}
    columns["y"][[50, 113]] = np.nan  # the second gap touches the held-out points
    changed = {name: np.where(STEPS < 114, column, -1000 * noise(2)) for name, column in columns.items()}
    changed["y"] = np.abs(changed["y"])
    first, second = (run(each, f"-N 30 --holdout 6 --horizon 1 {options}")["holdout"] for each in (columns, changed))
    assert first["errors"] != second["errors"]
    assert first["method"] == second["method"]
    for name in ("forecast", "naive", "seasonal_naive"):
        assert [point[name] for point in first["points"]] == [point[name] for point in second["points"]]


def test_errors_follow_their_formulas(run):
    series = 100 + STEPS + 12 * WAVE + noise()
    errors = run({"y": series}, "ZeroR --holdout 15")["holdout"]["errors"]
    for name, guess in {"naive": series[104], "seasonal_naive": np.resize(series[93:105], 15)}.items():
        gaps = np.abs(series[105:] - guess)
        expected = {"mae": gaps.mean(), "rmse": np.sqrt((gaps**2).mean()), "mape": 100 * (gaps / series[105:]).mean()}
        assert errors[name] == pytest.approx(expected)


@pytest.mark.parametrize("strategy", ["iterated", "direct"])
@pytest.mark.parametrize("scaling", ["--normalize along", "--normalize across", "--normalize none", "--range -3,9"])
def test_a_linear_recurrence_is_continued(run, strategy, scaling):
    wave = 3 + np.sin(np.arange(126) * 0.7)
    options = f"LinearRegression -S 1 -C --lags 4 --horizon 6 --period 1 --trend none --strategy {strategy} {scaling}"
    assert_allclose(values(run({"y": wave[:120]}, options)["forecast"]), wave[120:], atol=1e-4)


def test_the_network_learns_what_no_line_can(run):
    series = [0.3]
    for _ in range(200):
        series.append(3.9 * series[-1] * (1 - series[-1]))
    result = run({"y": series[:-1]}, "--period 1 --horizon 1 --lags 1 --weight-decay 0")
    assert values(result["forecast"]) == pytest.approx(series[-1:], abs=0.01)


@pytest.mark.parametrize("strategy", ["iterated", "direct"])
def test_a_leading_predictor_is_used(run, strategy):
    lead = noise()
    options = f"LinearRegression --predictors x --period 1 --horizon 3 --strategy {strategy}"
    assert_allclose(values(run({"y": 5 * lead[:-3], "x": lead[3:]}, options)["forecast"]), 5 * lead[-3:], atol=1e-4)


def test_future_rows_give_the_columns_known_in_advance(run):
    offer = noise() > 0.5
    series = 50 + 30.0 * offer
    columns = {"y": np.where(STEPS < 112, series, np.nan), "offer": np.where(offer, "yes", "no")}
    assert_allclose(
        values(run(columns, "LinearRegression --known offer --period 1")["forecast"]), series[112:], atol=1e-4
    )


def test_order_and_the_way_gaps_are_written_change_nothing(run):
    signal = 100 + STEPS + 12 * WAVE
    frame = pd.DataFrame({"date": pd.date_range("2010-01-01", periods=120, freq="ME"), "y": signal}).head(108)
    frame.loc[[11, 40, 41, 106], "y"] = np.nan
    result = run(frame, "LinearRegression")
    assert run(frame.dropna().sample(frac=1, random_state=0), "LinearRegression")["forecast"] == result["forecast"]
    assert_allclose(values(result["forecast"]), signal[108:], atol=0.1)


def test_a_jump_is_neither_season_nor_trend(run):
    signal = 100 + 40 * (STEPS > 100) + 12 * WAVE
    assert_allclose(values(run({"y": signal[:108]}, "LinearRegression")["forecast"]), signal[108:], atol=0.01)


def test_counts_are_not_forecast_below_zero(run):
    assert min(values(run({"y": (110.0 - STEPS).clip(0)}, "--trend linear")["forecast"])) == 0


def test_the_users_options_win_over_the_default_networks(cli):
    def scheme_line(options):
        return cli(f"forecast datasets/sales.csv {options}").out.splitlines()[2]

    assert scheme_line("--seed 3") == scheme_line("-S 3") != scheme_line("")
    assert " -H 2 " in scheme_line("-H 2")
    assert "bfgs" in scheme_line("-H 2")
    assert "bfgs" not in scheme_line("-L 0.02")


def test_csv_holds_the_time_and_the_forecast(cli):
    lines = cli("forecast datasets/sales.csv --horizon 2 --holdout 3 --format csv").out.splitlines()
    assert lines[0] == "month,forecast"
    assert [line[:7] for line in lines[1:]] == ["2025-01", "2025-02"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("OneR datasets/sales.csv", 2, "regression scheme"),
        ("datasets/iris.arff --target class", 1, "'class' is not numeric"),
        ("datasets/sales.csv --holdout 95", 1, "Lower it"),
        ("datasets/sales.csv --lags 200", 1, "shorter --lags"),
        ("datasets/sales.csv --lags 3-1", 2, "such as 1-3,12"),
        ("datasets/sales.csv --horizon 500 --strategy direct", 1, "--strategy iterated"),
        ("datasets/sales.csv --normalize range", 2, "--range 0,100"),
        ("datasets/cpu.arff --season additive", 2, "--period"),
        ("datasets/cpu.arff --known CACH", 1, "Add rows"),
        ("datasets/cpu.arff --target CACH --trend growth", 1, "--trend difference"),
    ],
)
def test_failures_say_what_to_do(cli, options, code, message):
    assert message in cli(f"forecast {options}", code).err
