"""Forecasts of a series by any regression scheme."""
