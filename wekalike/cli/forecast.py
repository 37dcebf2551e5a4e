"""wekalike forecast"""

from collections.abc import Mapping
from typing import Any

from wekalike.cli.command import Command, required
from wekalike.cli.picturing import Picturing
from wekalike.core.contract import Classifier
from wekalike.core.options import group, path
from wekalike.forecasting.forecast import forecast_series
from wekalike.forecasting.settings import DEFAULT_SCHEME, Forecasting, scheme_defaults
from wekalike.formats.reading import ReadOptions, read
from wekalike.reports.forecast import ForecastReport


class Forecast(Command):
    """Forecast the next values of a series with any regression scheme.

    Season and trend are taken out, the scheme learns what is left from its earlier values, and both are put back.
    """

    usage = "[SCHEME] DATA [options]"
    example = "wekalike forecast datasets/sales.csv --target sales --horizon 6 --holdout 12"
    positionals = ("train",)
    scheme_kind = "classifier"
    default_scheme = DEFAULT_SCHEME

    train: str | None = path("-t", "The series. The same as DATA.")
    forecasting: Forecasting = group(Forecasting)
    reading: ReadOptions = group(ReadOptions)
    reporting: Picturing = group(Picturing)

    @classmethod
    def scheme_defaults(cls, scheme: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return scheme_defaults(scheme, given)

    def run(self, scheme: Classifier) -> None:
        data = read(required(self.train, "data", self), self.reading)
        self.reporting.write(ForecastReport(forecast_series(scheme, data, self.forecasting)))
