import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

STEPS = np.arange(120)
WAVE = np.sin(STEPS * np.pi / 6) + 0.5 * (STEPS % 12 == 11)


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
    ],
    ids=["additive", "multiplicative", "level", "negative", "weekly", "quarterly"],
)
def test_the_defaults_beat_seasonal_naive(run, signal, frequency):
    errors = [run({"y": signal + 2 * noise(seed)}, "--holdout 12", frequency)["holdout"]["errors"] for seed in range(4)]
    assert sum(each["forecast"]["mae"] for each in errors) < sum(each["seasonal_naive"]["mae"] for each in errors)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "ETS --period 4,12",
        "--strategy direct --normalize across -N 30",
        "--predictors x --normalize mixed --trend difference -N 30",
        "--predictors x --strategy direct --range 0,500 --trend linear --season multiplicative -N 30",
        "--normalize none --lags 1-3,12 --trend growth -N 30",
    ],
)
def test_nothing_is_fitted_on_the_future(run, options):
    columns = {"y": 100 + STEPS + 12 * WAVE + noise(), "x": noise(1)}
    columns["y"][[50, 113]] = np.nan  # the second gap touches the held-out points
    changed = {name: np.where(STEPS < 114, column, -1000 * noise(2)) for name, column in columns.items()}
    changed["y"] = np.abs(changed["y"])
    first, second = (run(each, f"{options} --holdout 6 --horizon 1")["holdout"] for each in (columns, changed))
    assert first["errors"] != second["errors"]
    assert first["method"] == second["method"]
    for name in ("forecast", "lower_80", "upper_95", "naive", "seasonal_naive"):
        assert [point[name] for point in first["points"]] == [point[name] for point in second["points"]]


def test_errors_follow_their_formulas(run):
    series = 100 + STEPS + 12 * WAVE + noise()
    errors = run({"y": series}, "ZeroR --holdout 15")["holdout"]["errors"]
    for name, guess in {"naive": series[104], "seasonal_naive": np.resize(series[93:105], 15)}.items():
        gaps = np.abs(series[105:] - guess)
        expected = {"mae": gaps.mean(), "rmse": np.sqrt((gaps**2).mean()), "mape": 100 * (gaps / series[105:]).mean()}
        scale = np.abs(series[12:105] - series[:93]).mean()
        assert errors[name] == pytest.approx(expected | {"mase": gaps.mean() / scale})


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


@pytest.mark.parametrize("option", ["--known", "--predictors", "--by"])
def test_an_empty_list_of_columns_is_like_no_list(run, option):
    columns = {"y": 100 + STEPS + 12 * WAVE + noise()}
    plain = run(columns, "LinearRegression --period 12")
    assert run(columns, f"LinearRegression --period 12 {option} ,")["forecast"] == plain["forecast"]


def test_order_and_the_way_gaps_are_written_change_nothing(run):
    signal = 100 + STEPS + 12 * WAVE
    frame = pd.DataFrame({"date": pd.date_range("2010-01-01", periods=120, freq="ME"), "y": signal}).head(108)
    frame.loc[[11, 40, 41, 106], "y"] = np.nan
    result = run(frame, "LinearRegression")
    assert run(frame.dropna().sample(frac=1, random_state=0), "LinearRegression")["forecast"] == result["forecast"]
    assert_allclose(values(result["forecast"]), signal[108:], atol=0.1)


def test_each_origin_is_the_test_of_a_shorter_series(run):
    series = 100 + STEPS + 12 * WAVE + noise()
    rolled = run({"y": series}, "ETS --holdout 6 --origins 3 --origin-step 4")["holdout"]
    singles = [run({"y": series[:end]}, "ETS --holdout 6")["holdout"] for end in (112, 116, 120)]
    assert values(rolled["points"]) == [value for each in singles for value in values(each["points"])]
    assert [each["method"] for each in rolled["origins"]] == [each["method"] for each in singles]
    assert [point["origin"][:7] for point in rolled["points"][::6]] == ["2018-10", "2019-02", "2019-06"]
    for figure in ("mae", "mase"):
        mean = np.mean([each["errors"]["forecast"][figure] for each in singles])
        assert rolled["errors"]["forecast"][figure] == pytest.approx(mean)


def test_the_report_shows_the_method_that_was_tested(cli):
    tested, final = cli("forecast Theta datasets/sales.csv --holdout 80").out.split("=== Error on held-out points ===")
    assert "Season:       none" in tested
    assert "period 12" not in tested
    assert "period 12" in final


@pytest.mark.parametrize(
    ("frequency", "count", "short", "long"), [("D", 1200, 7, 365.25), ("B", 900, 5, 260.89), ("h", 700, 24, 168)]
)
def test_a_longer_season_is_continued(run, frequency, count, short, long):
    steps = np.arange(count + 90)
    signal = 12 + 2 * (steps % short == 1) + 6 * np.sin(2 * np.pi * steps / long)
    result = run({"y": signal[:count] + np.random.default_rng(0).normal(size=count)}, "--horizon 90", frequency)
    assert (result["method"]["period"], result["method"]["longer_periods"]) == (short, [long])
    assert np.abs(values(result["forecast"]) - signal[count:]).mean() < 0.5


def test_random_walks_seldom_get_a_yearly_season(run):
    walks = np.random.default_rng(0).normal(size=(10, 1200)).cumsum(axis=1)
    assert sum(bool(run({"y": walk}, "Theta", "D")["method"]["longer_periods"]) for walk in walks) <= 1


def test_the_network_counts_only_in_a_long_series(run):
    cycle = 10 * np.sin(np.arange(300) * 0.55) + np.random.default_rng(0).normal(size=300)
    short, long = (run({"y": cycle[:count]}, "--period 1")["method"]["members"] for count in (150, 300))
    assert [member["name"] for member in short] == ["ETS", "Theta", "Smoothed drift"]
    assert long[-1]["name"] == "MultilayerPerceptron"
    assert sum(member["weight"] for member in long) == pytest.approx(1)


@pytest.mark.parametrize("scheme", ["", "ETS", "Theta", "Naive", "SeasonalNaive", "Drift", "LinearRegression"])
@pytest.mark.parametrize("series", [[0.0] * 30, [5.0] * 4, [7, np.nan, 7, np.nan, 7, np.nan, 7], [-1e90] * 250])
def test_a_constant_stays_constant(run, scheme, series):
    for point in run({"y": series}, f"{scheme} --period 2")["forecast"]:
        assert [point[name] for name in ("lower_95", "forecast", "upper_95")] == pytest.approx(series[:1] * 3)


def test_counts_are_not_forecast_below_zero(run):
    assert min(values(run({"y": (110.0 - STEPS).clip(0)}, "--trend linear")["forecast"])) == 0


def test_the_users_options_win_over_the_default_networks(cli):
    def scheme_line(options):
        return cli(f"forecast datasets/sales.csv {options}").out.splitlines()[2]

    assert scheme_line("--seed 3") == scheme_line("-S 3") != scheme_line("")
    assert "Combination" in scheme_line("--season additive")
    assert " -H 4 " in scheme_line("--lags 3")
    assert " -H 2 " in scheme_line("-H 2")
    assert "bfgs" in scheme_line("-H 2")
    assert "bfgs" not in scheme_line("-L 0.02")


def test_csv_holds_the_time_the_forecast_and_its_bounds(cli):
    lines = cli("forecast datasets/sales.csv --horizon 2 --holdout 3 --format csv").out.splitlines()
    assert lines[0] == "month,forecast,lower_80,upper_80,lower_95,upper_95"
    assert [line[:7] for line in lines[1:]] == ["2025-01", "2025-02"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("OneR datasets/sales.csv", 2, "regression scheme"),
        ("datasets/iris.arff --target class", 1, "'class' is not numeric"),
        ("datasets/sales.csv --holdout 95", 1, "Lower it"),
        ("datasets/sales.csv --holdout 12 --origins 8", 1, "with --origins 8 leaves too few"),
        ("datasets/sales.csv --origins 3", 2, "Add --holdout"),
        ("datasets/sales.csv --level 0.95", 2, "such as 80,95"),
        ("datasets/sales.csv --period 7.5", 2, "a whole number"),
        ("ETS datasets/sales.csv --lags 3", 2, "is for a regression scheme"),
        ("ETS datasets/sales.csv --beta 0.1", 2, "needs an --alpha"),
        ("ETS datasets/cpu.arff --target CACH --error multiplicative", 1, "--error additive"),
        ("Naive datasets/sales.csv --season additive", 2, "Remove --season"),
        ("SeasonalNaive datasets/sales.csv --period 100", 1, "use Naive"),
        ("Thetta datasets/sales.csv", 2, "Did you mean Theta?"),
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
