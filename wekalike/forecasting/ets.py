"""Exponential smoothing, in the form that suits the series best."""

import numpy as np

from wekalike.core.errors import DataError, UsageError
from wekalike.core.options.declarations import choice, real
from wekalike.forecasting.contract import Forecaster, History, Method, Outlook
from wekalike.forecasting.smoothing import Form, Smoothed, fit_forms
from wekalike.forecasting.smoothing_loops import ALPHA, BETA, GAMMA, PHI

_ERRORS, _SLOPES = ("additive", "multiplicative"), ("none", "additive", "damped")


class ETS(Forecaster):
    """Exponential smoothing of the level, the slope and the season.

    Every form that the options allow is fitted, and the one with the least corrected AIC is kept. The command's
    --season limits the kind of season.
    """

    example = "wekalike forecast ETS datasets/sales.csv --slope damped"

    error: str = choice(
        "", "auto", "Additive errors keep their size, and multiplicative ones grow with the series.", ["auto", *_ERRORS]
    )
    slope: str = choice("", "auto", "The kind of trend. A damped one levels off.", ["auto", *_SLOPES])
    alpha: float | None = real(
        "", None, "How quickly the level adapts to new values. Fitted unless given.", above=0, below=1
    )
    beta: float | None = real(
        "", None, "How quickly the slope adapts to new values. Fitted unless given.", low=0, below=1
    )
    gamma: float | None = real(
        "", None, "How quickly the season adapts to new values. Fitted unless given.", low=0, below=1
    )
    phi: float | None = real(
        "", None, "The share of a damped slope that is kept at each step. Fitted unless given.", above=0, high=1
    )

    def check(self) -> None:
        if self.beta is not None and (self.alpha is None or self.beta > self.alpha):
            raise UsageError("--beta needs an --alpha that is at least as large. Give one, or remove --beta.")
        if self.gamma is not None and (self.alpha is None or self.alpha + self.gamma > 1):
            raise UsageError("--gamma needs an --alpha, and their sum may be at most 1. Give one, or remove --gamma.")
        if self.phi is not None and self.slope not in ("auto", "damped"):
            raise UsageError(f"--phi applies only to a damped slope. Remove --phi, or remove --slope {self.slope}.")
        if self.beta is not None and self.slope == "none":
            raise UsageError("--beta smooths the slope, and there is none. Remove --beta, or remove --slope none.")

    def forecast(self, history: History, horizon: int) -> Outlook:
        best = self.fits(history)[0]
        return Outlook(*best.forecast(horizon), method_of(best))

    def fits(self, history: History) -> list[Smoothed]:
        """At least one, the best first."""
        forms = self._forms(history)
        if not (forms and (fits := fit_forms(history.values, history.period, forms, self._fixed()))):
            raise DataError(
                f"'{history.name}' or its smoothed level falls to 0, so its errors cannot be multiplicative. "
                "Use --error additive."
            )
        return fits

    def _forms(self, history: History) -> list[Form]:
        """The simplest first. A parameter that is given rules out the forms that lack it."""
        errors = _ERRORS if self.error == "auto" else (self.error,)
        slopes = _SLOPES[2 if self.phi else self.beta is not None :] if self.slope == "auto" else (self.slope,)
        seasons = ("none", *_ERRORS)[self.gamma is not None :] if history.season == "auto" else (history.season,)
        if self.gamma is not None and history.season == "none":
            raise DataError(
                f"--gamma smooths the season, and '{history.name}' has no season. Remove --gamma, or check --period."
            )
        forms = [Form(error, slope, season) for season in seasons for error in errors for slope in slopes]
        if np.fmin.reduce(history.values) <= 0:
            return [form for form in forms if "multiplicative" not in form]
        # Additive errors with a multiplicative season are unstable, so they are fitted only when both are asked for.
        return [form for form in forms if (form.error, form.season) != _ERRORS] or forms

    def _fixed(self) -> dict[int, float]:
        alpha = self.alpha or np.nan
        given = {ALPHA: (self.alpha, 1), BETA: (self.beta, alpha), GAMMA: (self.gamma, 1 - alpha), PHI: (self.phi, 1)}
        return {place: value / whole for place, (value, whole) in given.items() if value is not None}


def method_of(fit: Smoothed) -> Method:
    form, parameters = fit.form, {"alpha": fit.alpha}
    if form.slope != "none":
        parameters["beta"] = fit.beta
    if form.season != "none":
        parameters["gamma"] = fit.gamma
    if form.slope == "damped":
        parameters["phi"] = fit.phi
    return Method(str(form), fit.season, "linear" if form.slope == "additive" else form.slope, parameters)
