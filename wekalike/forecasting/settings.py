"""What users can choose about a forecast."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from wekalike.core.errors import UsageError
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Ints
from wekalike.core.options.declarations import Options, choice, columns, integer, option, text
from wekalike.core.options.value_types import ValueType
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import scheme_named

LONGEST_HORIZON = 100_000
DEFAULT_SCHEME, NETWORK = "Combination", "MultilayerPerceptron"


def scheme_defaults(scheme: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Series are short and noisy, so the network is small, penalised, and trained until it settles."""
    if scheme != NETWORK:
        return {}
    normalised_already = {"no_input_scaling": True, "no_class_scaling": True}
    options = {"hidden": "4", "activation": "tanh", "weight_decay": 0.02, **normalised_already}
    trainer = given.get("trainer", "online" if given.keys() & {"learning_rate", "momentum", "decay"} else "bfgs")
    if "minibatch_size" in given and "trainer" not in given:
        trainer = "minibatch"
    # Weka's rate suits inputs between -1 and 1, and is too long a step for these.
    return options | {"trainer": trainer} | ({"learning_rate": 0.01} if str(trainer).lower() == "online" else {})


def default_network() -> Classifier:
    return scheme_named(NETWORK, "classifier", **scheme_defaults(NETWORK, {}))


class _Numbers(ValueType):
    """Numbers joined by commas, or none, held in rising order."""

    def __init__(self, metavar: str, allowed: str, accept: Callable[[list[float]], bool]) -> None:
        self.metavar, self.allowed, self._accept = metavar, allowed, accept

    def convert(self, value: Any) -> tuple[float, ...]:
        words = value if isinstance(value, list | tuple) else str(value).replace("%", "").split(",")
        numbers = [] if str(value).lower() == "none" else sorted(set(map(float, words)))
        if not self._accept(numbers):
            raise ValueError
        return tuple(numbers)

    def show(self, value: tuple[float, ...]) -> str:
        return ",".join(map(plain, value)) or "none"


_LEVELS = _Numbers(
    "PERCENTAGES",
    "percentages from 1 to 99.99, such as 80,95, or none",
    lambda levels: all(1 <= level <= 99.99 for level in levels),
)
_PERIODS = _Numbers(
    "STEPS",
    "a whole number from 1, which longer periods may follow, as in 7,365.25",
    lambda periods: (
        bool(periods)
        and periods[0].is_integer()
        and all(1 <= period <= 2**53 for period in periods)
        and all(period >= 2 * periods[0] >= 4 for period in periods[1:])
    ),
)


def _lag_numbers(lags: str) -> Ints:
    if lags.strip().isdecimal():
        lags = f"1-{lags}"
    spans = [re.fullmatch(r"\s*(\d{1,5})(?:-(\d{1,5}))?\s*", part) for part in lags.removesuffix(",").split(",")]
    bounds = [(int(span[1]), int(span[2] or span[1])) if span else (0, 0) for span in spans]
    if not all(1 <= low <= high for low, high in bounds):
        raise ValueError
    return np.unique(np.concatenate([np.arange(low, high + 1) for low, high in bounds]))


def _bounds(limits: str) -> tuple[float, float]:
    low, high = map(float, limits.split(","))
    if not -LARGEST_NUMBER <= low < high <= LARGEST_NUMBER:
        raise ValueError
    return low, high


class ForecastSettings(Options):
    """Forecasting"""

    target: str | None = columns(
        "-c", None, "The column to forecast. Unless given, the last numeric one that is not an id or a date."
    )
    time: str | None = columns(
        "",
        None,
        "The column of dates or steps, or several such as year,month. With none, the order of the rows is used. "
        "Found automatically unless given.",
    )
    by: str | None = columns("", None, "Columns that tell the series of a long table apart. Each one is forecast.")
    aggregate: str | None = choice(
        "", None, "Combine the rows of a series that share a time, such as a day's receipts.", ["sum", "mean"]
    )
    horizon: int | None = integer(
        "",
        None,
        "How many steps to forecast. Unless given, the file's rows without a target, or else one season, or else 10.",
        low=1,
        high=LONGEST_HORIZON,
    )
    holdout: int = integer(
        "",
        0,
        "Test the method by hiding this many points at the end and forecasting them.",
        low=0,
        high=LONGEST_HORIZON,
    )
    origins: int = integer(
        "",
        1,
        "Repeat the --holdout test from this many starting points, each earlier than the last.",
        low=1,
        high=10_000,
    )
    origin_step: int | None = integer(
        "", None, "Steps between those starting points. The same as --holdout unless given.", low=1
    )
    level: tuple[float, ...] = option(
        "", "80,95", "The prediction intervals: how often, in percent, the true value should fall inside.", _LEVELS
    )
    period: tuple[float, ...] | None = option(
        "", None, "Steps in each season, or 1 for none. Taken from the dates unless given.", _PERIODS
    )
    season: str = choice("", "auto", "The kind of season.", ["auto", "none", "additive", "multiplicative"])

    def check(self) -> None:
        if self.origins > 1 and not self.holdout:
            raise UsageError("--origins repeats the test of --holdout. Add --holdout, such as 12.")
        if self.origin_step and self.origins == 1:
            raise UsageError("--origin-step is the distance between several origins. Add --origins, such as 5.")


class Lagging(Options):
    """Forecasting with a regression scheme"""

    lags: str | None = text(
        "",
        None,
        "The earlier steps that are inputs. Chosen from the series unless given.",
        metavar="LAGS",
        allowed="a count such as 12, or a list such as 1-3,12",
        accept=lambda lags: _lag_numbers(lags).size,
    )
    predictors: str | None = columns("", None, "Other numeric columns whose earlier values are inputs.")
    known: str | None = columns("", None, "Columns known in advance, such as a price. The file needs future rows.")
    strategy: str = choice(
        "",
        "iterated",
        "iterated feeds each forecast back as an input, and direct fits a model for each step ahead.",
        ["iterated", "direct"],
    )
    trend: str = choice("", "auto", "How the trend is taken out.", ["auto", "none", "linear", "difference", "growth"])
    normalize: str | None = choice(
        "",
        None,
        "How inputs are scaled: along each column (the default), across the inputs of each row, the target across "
        "and the others along (mixed), or by --range.",
        ["along", "across", "mixed", "range", "none"],
    )
    range: str | None = text(
        "",
        None,
        "The lowest and highest values of the target, used for scaling.",
        metavar="LOW,HIGH",
        allowed="two numbers, the lower one first",
        accept=_bounds,
    )

    def check(self) -> None:
        if self.normalize == "range" and not self.range:
            raise UsageError("--normalize range needs the limits. Add them, as in --range 0,100.")
        if self.range and self.normalize not in (None, "range"):
            raise UsageError(f"--range and --normalize {self.normalize} are two ways to scale. Keep one.")

    @property
    def normalization(self) -> str:
        return self.normalize or ("range" if self.range else "along")

    def given_lags(self) -> Ints | None:
        return _lag_numbers(self.lags) if self.lags else None

    def given_range(self) -> tuple[float, float] | None:
        return _bounds(self.range) if self.range else None
