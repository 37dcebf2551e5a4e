"""wekalike forecast"""

from collections.abc import Mapping, Sequence
from typing import Any

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core import registry
from wekalike.core.errors import DataError
from wekalike.core.options.declarations import flag, group, path
from wekalike.core.options.parser import is_option, options_by_spelling
from wekalike.core.schemes.contract import Classifier
from wekalike.forecasting.contract import Forecaster
from wekalike.forecasting.job import Forecasting
from wekalike.forecasting.settings import DEFAULT_SCHEME, NETWORK, Lagging, scheme_defaults
from wekalike.formats.output import keep_unfinished
from wekalike.reports.forecast import ForecastReport


class Forecast(Forecasting, Command):
    """Forecast the next values of a series, or of many, with prediction intervals.

    The default is a combination of methods. Any regression scheme can forecast too, from the series' earlier values.
    With no scheme, an option for the network or for a regression scheme selects the network alone.
    """

    usage = "[SCHEME] DATA [options]"
    example = "wekalike forecast datasets/sales.csv --target sales --horizon 6 --holdout 12"
    positionals = ("train",)
    scheme_kind = "forecasting scheme"
    default_scheme = DEFAULT_SCHEME

    train: str | None = path("-t", "The series. The same as DATA.")
    skip_bad_series: bool = flag("", "With --by, exit with 0 even if some series cannot be forecast.")
    reporting: PlotOptions = group(PlotOptions)

    @classmethod
    def default_for(cls, words: Sequence[str]) -> str:
        given = {word.partition("=")[0] for word in words if is_option(word)}
        others = given.difference(options_by_spelling(cls))  # without any, the network need not be imported
        is_for_network = others and others.intersection(options_by_spelling(registry.find(NETWORK).load()))
        if is_for_network or given.intersection(options_by_spelling(Lagging)):
            return NETWORK
        return DEFAULT_SCHEME

    @classmethod
    def scheme_defaults(cls, scheme: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return scheme_defaults(scheme, given)

    def run(self, scheme: Forecaster | Classifier) -> None:
        run = self.forecast(scheme, required(self.train, "data", self))
        self.reporting.write(ForecastReport(run))
        if run.failures and not self.skip_bad_series:
            raise DataError(
                f"{len(run.failures)} of the {len(run.failures) + len(run.series)} series could not be forecast, so "
                f"only the other {len(run.series)} went to {self.reporting.destination}.{keep_unfinished()} "
                "To accept the loss of those series, add --skip-bad-series."
            )
