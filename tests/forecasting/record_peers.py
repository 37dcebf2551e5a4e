"""Writes peers.json: what statsforecast and statsmodels make of datasets/sales.csv. Run it where they are installed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from statsforecast import models
from statsforecast.ets import ets_f, forecast_ets
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.forecasting.theta import ThetaModel

HERE = Path(__file__).parent
SALES = pd.read_csv(HERE.parent.parent / "datasets/sales.csv")["sales"].to_numpy(float)
HORIZON = 14


def smoothing(error, slope, season):
    """By statsmodels, at fixed parameters and with the first states that it finds best."""
    kinds, names = {"N": None, "A": "add", "Ad": "add", "M": "mul"}, ("alpha", "beta", "gamma", "phi")
    model = ETSModel(pd.Series(SALES), kinds[error], kinds[slope], slope == "Ad", kinds[season], 12)
    values = {"smoothing_level": 0.4, "smoothing_trend": 0.1, "smoothing_seasonal": 0.5, "damping_trend": 0.9}
    fit = model.fit_constrained({key: values[key] for key in values if key in model.param_names}, disp=False)
    states = [fit.initial_level, *([fit.initial_trend] if slope != "N" else [])]
    record = {
        "form": [error, slope, season],
        "fixed": {name: values[key] for name, key in zip(names, values, strict=True) if key in model.param_names},
        "first_states": states + (fit.initial_seasonal.tolist() if season != "N" else []),
        "forecast": fit.forecast(HORIZON).tolist(),
    }
    if error == "A":  # it has no formula for the others
        record["variance_ratios"] = list(fit.get_prediction(96, 95 + HORIZON).var_pred_mean / fit.mse)
    return record


def smoothing_of_ratios(slope):
    """By statsforecast, at the parameters that it ends with. statsmodels updates such a season by another rule."""
    fit = ets_f(SALES, 12, f"M{slope}M", False, alpha=0.4, beta=0.1, gamma=0.5)
    fixed = dict(zip(("alpha", "beta", "gamma"), fit["par"].tolist(), strict=False))
    states = fit["states"][0].tolist()
    return {
        "form": ["M", slope, "M"],
        "fixed": {name: value for name, value in fixed.items() if name != "beta" or slope != "N"},
        "first_states": states[:-12] + states[-12:][::-1],
        "forecast": forecast_ets(fit, HORIZON)["mean"].tolist(),
    }


def whole(model):
    forecast = model.forecast(SALES, HORIZON, level=[95])
    return {"forecast": forecast["mean"].tolist(), "upper_95": forecast["hi-95"].tolist()}


def theta(weight):
    fit = ThetaModel(SALES, period=12).fit()
    return {
        "theta": weight,
        "alpha": fit.params["alpha"],
        "forecast": np.asarray(fit.forecast(HORIZON, weight)).tolist(),
    }


if __name__ == "__main__":
    forms = [(e, t, s) for e in "AM" for t in ("N", "A", "Ad") for s in "NA"]
    recorded = {
        "ets": [smoothing(*form) for form in forms] + [smoothing_of_ratios(slope) for slope in "NA"],
        "theta": [theta(2), theta(5)],
        "chosen_form": models.AutoETS(12).fit(SALES).model_["method"],
        "Naive": whole(models.Naive()),
        "SeasonalNaive": whole(models.SeasonalNaive(12)),
        "Drift": whole(models.RandomWalkWithDrift()),
    }
    (HERE / "peers.json").write_text(json.dumps(recorded) + "\n")
