"""wekalike forecast"""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core.errors import DataError, LocatedError
from wekalike.core.options.declarations import group, path
from wekalike.core.schemes.contract import Classifier
from wekalike.forecasting.forecast import forecast_series
from wekalike.forecasting.settings import DEFAULT_SCHEME, Forecasting, scheme_defaults
from wekalike.forecasting.timeline import StrayCell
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
    reporting: PlotOptions = group(PlotOptions)

    @classmethod
    def scheme_defaults(cls, scheme: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return scheme_defaults(scheme, given)

    def run(self, scheme: Classifier) -> None:
        source = required(self.train, "data", self)
        try:
            run = forecast_series(scheme, read(source, self.reading), self.forecasting)
        except StrayCell as stray:
            raise self._with_line(stray, source) from None
        self.reporting.write(ForecastReport(run))

    def _with_line(self, stray: StrayCell, source: str) -> DataError:
        """Only the reader knows lines, and it names one when it is told to expect that kind of value."""
        try:
            if os.path.isfile(source):
                read(source, replace(self.reading, **{stray.kind: stray.column}))  # type: ignore[arg-type]
        except LocatedError as error:
            if error.column == stray.column and stray.value in error.problem:
                return LocatedError(str(stray), error.file, error.line)
        except DataError:
            pass
        return stray
