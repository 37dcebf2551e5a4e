"""The methods beside the recorded output of statsforecast and statsmodels, and their intervals on known processes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from wekalike.core.schemes.scheme import parse_scheme
from wekalike.forecasting.contract import History
from wekalike.forecasting.ets import ETS
from wekalike.forecasting.job import Forecasting
from wekalike.forecasting.seasons import Season, classical_season
from wekalike.forecasting.settings import ForecastSettings, Lagging
from wekalike.forecasting.smoothing import Form, Smoothed
from wekalike.forecasting.smoothing_loops import fit_models

PEERS = json.loads(Path(__file__).with_name("peers.json").read_text())
SALES = pd.read_csv(Path(__file__).parents[2] / "datasets/sales.csv")["sales"].to_numpy(float)
WORDS = {"N": "none", "A": "additive", "Ad": "damped", "M": "multiplicative"}
each_form = pytest.mark.parametrize("peer", PEERS["ets"], ids=lambda peer: "".join(peer["form"]))


def forecast_of(scheme, values, lagging=None, **settings):
    job = Forecasting(settings=ForecastSettings(time="none", **settings), lagging=lagging or Lagging())
    return job.forecast(parse_scheme(scheme), pd.DataFrame({"y": values})).series[0].forecast


@each_form
def test_smoothing_from_the_same_first_states_is_the_peers(peer):
    form, (level, *states) = Form(*map(WORDS.get, peer["form"])), peer["first_states"]
    alpha, beta, gamma, phi = ({"alpha": 0, "beta": 0, "gamma": 0, "phi": 1} | peer["fixed"]).values()
    slope = states.pop(0) if form.slope != "none" else 0
    season = states or [0]
    model = np.array([[alpha, beta / alpha, gamma / (1 - alpha), phi, level, slope, *season]])
    kind = np.array([[len(season), form.error != "additive", form.season == "multiplicative"]])
    (last,), _ = fit_models(SALES, kind, model, np.zeros(model.shape, bool), model[0], model[0])
    fit = Smoothed(form, alpha, beta, gamma, phi, *last[4:6], Season(form.season, last[6:]), 96, 1, 0)
    values, deviations = fit.forecast(14)
    assert_allclose(values, peer["forecast"], rtol=1e-9)
    if form.error == "additive":
        assert_allclose(deviations**2, peer["variance_ratios"], rtol=1e-9)


@pytest.mark.parametrize(("kind", "indices"), [("additive", [9, -3, -6]), ("multiplicative", [1.3, 0.9, 0.8])])
def test_the_deviations_under_relative_errors_are_those_of_simulated_paths(kind, indices):
    form, by_ratio = Form("multiplicative", "damped", kind), kind == "multiplicative"
    fit = Smoothed(form, 0.4, 0.1, 0.3, 0.9, 100, 4, Season(kind, np.array(indices)), 0, 0.03**2, 0)
    level, slope, season, deviations = 100, 4, list(indices), []
    for step, share in enumerate(np.random.default_rng(0).normal(0, 0.03, (9, 20_000))):
        level, slope, index = level + 0.9 * slope, 0.9 * slope, season[step % 3]
        error = share * (level * index if by_ratio else level + index)
        deviations.append(np.std(error + (level * index if by_ratio else level + index)))
        season[step % 3] = index + 0.3 * (share * index if by_ratio else error)
        shift = share * level if by_ratio else error
        level, slope = level + 0.4 * shift, slope + 0.1 * shift
    assert_allclose(fit.forecast(9)[1], deviations, rtol=0.03)


@each_form
def test_ets_at_fixed_parameters_is_the_peers(peer):
    """Each finds its own first states, of which a little is remembered."""
    error, slope, season = map(WORDS.get, peer["form"])
    options = " ".join(f"--{name} {value}" for name, value in peer["fixed"].items())
    forecast = forecast_of(
        f"ETS --error {error} --slope {slope} {options}", SALES, period=12, season=season, horizon=14
    )
    assert_allclose(forecast["forecast"], peer["forecast"], rtol=1e-6 if season == "none" else 0.015)


@pytest.mark.parametrize("peer", PEERS["theta"], ids=lambda peer: peer["theta"])
def test_theta_at_fixed_parameters_is_that_of_statsmodels(peer):
    forecast = forecast_of(f"Theta --theta {peer['theta']} --alpha {peer['alpha']}", SALES, period=12, horizon=14)
    assert_allclose(forecast["forecast"], peer["forecast"], rtol=1e-6)


@pytest.mark.parametrize("scheme", ["Naive", "SeasonalNaive", "Drift"])
def test_naive_forecasts_and_intervals_are_statsforecasts(scheme):
    forecast = forecast_of(scheme, SALES, period=12, horizon=14)
    for name, values in PEERS[scheme].items():
        assert_allclose(forecast[name], values, rtol=1e-6)


def test_ets_chooses_the_form_that_statsforecast_does():
    assert str(ETS().fits(History("sales", SALES, 12, "auto"))[0].form) == PEERS["chosen_form"]


def test_ets_recovers_the_parameters_of_a_simulated_series():
    level, slope, season, values = 0.0, 0.0, [3.0, -1.0, -4.0, 2.0], []
    for step, error in enumerate(np.random.default_rng(0).normal(size=1500)):
        values.append(level + 0.9 * slope + season[step % 4] + error)
        level, slope = level + 0.9 * slope + 0.5 * error, 0.9 * slope + 0.15 * error
        season[step % 4] += 0.2 * error
    fit = ETS().fits(History("y", np.array(values), 4, "auto"))[0]
    assert str(fit.form) == "ETS(A,Ad,A)"
    assert [fit.alpha, fit.beta, fit.gamma, fit.phi, fit.variance] == pytest.approx([0.5, 0.15, 0.2, 0.9, 1], abs=0.06)


@pytest.mark.parametrize(
    ("scheme", "strategy"),
    [(name, "iterated") for name in ("Combination", "ETS", "Theta", "LinearRegression")]
    + [("LinearRegression", "direct")],
)
def test_the_intervals_of_a_random_walk_widen_with_the_root_of_the_horizon(scheme, strategy):
    walk = np.random.default_rng(1).normal(size=600).cumsum()
    forecast = forecast_of(scheme, walk, Lagging(strategy=strategy), horizon=9)
    assert_allclose(forecast["upper_80"] - forecast["forecast"], 1.2816 * np.sqrt(np.arange(1, 10)), rtol=0.2)


def test_a_scheme_that_learns_its_rows_by_heart_gets_no_narrow_interval():
    forecast = forecast_of("IBk", np.random.default_rng(0).normal(size=300), horizon=1, level=95)
    assert forecast["upper_95"] - forecast["forecast"] > 1.96


@pytest.mark.parametrize("first", [1e20, 1e90])
def test_one_value_that_dwarfs_the_rest_leaves_ratios_above_zero(first):
    indices = classical_season(np.array([first, *[1.0] * 39]), 4, "multiplicative").indices
    assert (indices > 0).all() and indices.mean() == pytest.approx(1)
