"""The method behind a forecast, in words and as JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekalike.core.numbers import plain
from wekalike.forecasting.contract import Method

_TRENDS = {"linear": "straight line", "difference": "differences", "growth": "growth rates"}


def labelled_lines(lines: dict[str, str]) -> str:
    """Those that are not empty. A value of several lines keeps its indent."""
    return "".join(
        f"{name + ':':14}" + text.replace("\n", "\n" + " " * 14) + "\n" for name, text in lines.items() if text
    )


def method_lines(method: Method) -> dict[str, str]:
    return {
        "Method": method.name,
        "Members": "\n".join(f"{weight:3.0%} {_member_text(member)}" for weight, member in method.members),
        "Season": season_text(method),
        "Trend": _TRENDS.get(method.trend or "", method.trend or ""),
        "Parameters": _parameter_text(method),
        "Lags": _spans(method.lags),
        "Predictors": ", ".join(method.predictors),
        "Known ahead": ", ".join(method.known),
        "Normalized": method.normalization or "",
        "Strategy": method.strategy or "",
    }


def season_text(method: Method) -> str:
    kind, longer = method.season.kind, " and ".join(plain(round(period, 2)) for period in method.longer_periods)
    if kind == "none":
        return f"period {longer}" if longer else kind
    return f"{kind}, period {method.period}" + f", and also {longer}" * bool(longer)


def method_facts(method: Method, *, brief: bool = False) -> dict[str, Any]:
    """The `brief` form is for a member of a combination."""
    members = [{"weight": weight} | method_facts(member, brief=True) for weight, member in method.members]
    season = method.season
    facts = {"name": method.name, "season": season.kind, "trend": method.trend, "parameters": dict(method.parameters)}
    if brief:
        return facts | ({"members": members} if members else {}) | ({"lags": method.lags} if method.lags else {})
    indices = np.zeros(0) if season.kind == "none" else season.indices
    return method._asdict() | facts | {"seasonal_indices": indices, "members": members}


def _member_text(member: Method) -> str:
    if len(member.members) > 1:
        return f"{member.name}, a mean of {len(member.members)} forms led by {member.members[0][1].name}"
    if member.members:
        return _member_text(member.members[0][1])
    return f"{member.name}, " + (_parameter_text(member) or f"lags {_spans(member.lags)}")


def _parameter_text(method: Method) -> str:
    return ", ".join(f"{name} {value:z.4g}" for name, value in method.parameters.items())


def _spans(lags: Sequence[int]) -> str:
    runs = np.split(np.array(lags), np.flatnonzero(np.diff(lags) > 1) + 1) if lags else []
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
