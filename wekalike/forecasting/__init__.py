"""Forecasts of a series, by the methods made for that or by any regression scheme."""

FORECASTERS = {
    "wekalike.forecasters.Combination": "combination",
    "wekalike.forecasters.ETS": "ets",
    "wekalike.forecasters.Theta": "theta",
    "wekalike.forecasters.Naive": "naive",
    "wekalike.forecasters.SeasonalNaive": "naive",
    "wekalike.forecasters.Drift": "naive",
}
