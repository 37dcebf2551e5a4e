"""wekalike experiment"""

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core.errors import UsageError, WekalikeError
from wekalike.core.options.declarations import READ_FILE, group, option
from wekalike.experiments.job import Experimenting, by_name
from wekalike.formats.output import keep_unfinished
from wekalike.reports.experiment import ExperimentReport


class Experiment(Experimenting, Command):
    """Compare classifiers by repeated cross-validation on identical folds.

    Each scheme is tested against the first with the corrected resampled t-test. With no --scheme, a set that
    suits the data is compared with ZeroR.
    """

    usage = "DATA... [--scheme SCHEME]... [options]"
    example = 'wekalike experiment datasets/iris.arff datasets/glass.arff --scheme J48 --scheme "LibSVM -Z -C 10"'
    positionals = ("data",)

    data: tuple[str, ...] = option("-t", (), "A data set. The same as DATA.", READ_FILE, repeats=True)
    reporting: PlotOptions = group(PlotOptions)

    def check(self) -> None:
        has_more = self.design.learning_curve or self.design.bias_variance
        if self.reporting.format == "csv" and not self.reporting.draws and has_more:
            raise UsageError("CSV holds one row for each fold. Use --format json for curves, bias and variance.")

    def run(self, scheme: None) -> None:
        required(next(iter(self.data), None), "data", self)
        run = self.compare(by_name(list(dict.fromkeys(self.data))))
        self.reporting.write(ExperimentReport(run))
        if run.failures:
            written = f"Some schemes failed, so only the others went to {self.reporting.destination}."
            raise WekalikeError("\n  ".join([written + keep_unfinished(), *run.failures]))
