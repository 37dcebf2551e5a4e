"""What a forecaster is given, and what it gives back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.scheme import Scheme
from wekalike.forecasting.seasons import NO_SEASON, Season


class History(NamedTuple):
    name: str
    values: Floats  # NaN in a gap, which the first and last never are
    period: int
    season: str  # auto, additive or multiplicative, which need two periods of values, or none
    predictors: Mapping[str, Floats] = {}  # other series, for the same steps
    known: Dataset | None = None  # the columns that are known in advance, for those steps and the ones to come


class Method(NamedTuple):
    """What was given or chosen."""

    name: str
    season: Season = NO_SEASON
    trend: str | None = None
    parameters: Mapping[str, float] = {}
    members: Sequence[tuple[float, Method]] = ()  # of a combination, each after its weight
    period: int = 1
    longer_periods: Sequence[float] = ()  # of the seasons that were taken out first
    # The rest describe a regression on earlier values.
    lags: Sequence[int] = ()
    predictors: Sequence[str] = ()
    known: Sequence[str] = ()
    normalization: str | None = None
    strategy: str | None = None


class Outlook(NamedTuple):
    values: Floats
    deviations: Floats  # the standard deviation of each value's error
    method: Method

    def with_season(self, season: Season, start: int) -> Outlook:
        """For the forecast of a series from which `season` was taken out. `start` is the first step forecast."""
        values, deviations = season.restored(self.values, start), season.stretched(self.deviations, start)
        return Outlook(values, deviations, self.method._replace(season=season))


class Forecaster(Scheme, ABC):
    """A method that continues a series from its own earlier values."""

    estimates_seasons: ClassVar[bool] = True  # False when it takes the values just as they are

    @abstractmethod
    def forecast(self, history: History, horizon: int) -> Outlook: ...
