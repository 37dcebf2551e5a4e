"""wekalike experiment"""

import os

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core.errors import UsageError, WekalikeError
from wekalike.core.options.declarations import READ_FILE, group, option, path
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import SchemeType
from wekalike.experiments.design import Design
from wekalike.experiments.experiment import run_experiment
from wekalike.formats.output import put_in_place
from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.source import shown_name
from wekalike.reports.experiment import ExperimentReport
from wekalike.runs.decision_options import DecisionOptions
from wekalike.runs.filter_options import FilterOptions
from wekalike.runs.role_options import RoleOptions
from wekalike.runs.scheduling import Scheduling


class Experiment(RoleOptions, Command):
    """Compare classifiers by repeated cross-validation on identical folds.

    Each scheme is tested against the first with the corrected resampled t-test. With no --scheme, a set that
    suits the data is compared with ZeroR.
    """

    usage = "DATA... [--scheme SCHEME]... [options]"
    example = 'wekalike experiment datasets/iris.arff datasets/glass.arff --scheme J48 --scheme "LibSVM -Z -C 10"'
    positionals = ("data",)

    data: tuple[str, ...] = option("-t", (), "A data set. The same as DATA.", READ_FILE, repeats=True)
    schemes: tuple[Classifier, ...] = option(
        "", (), "A scheme to compare. Repeat for more.", SchemeType("classifier"), long="--scheme", repeats=True
    )
    results: str | None = path("", "Keep finished folds here, and skip those that it already holds.", writes=True)
    design: Design = group(Design)
    decisions: DecisionOptions = group(DecisionOptions)
    filtering: FilterOptions = group(FilterOptions)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)
    reporting: PlotOptions = group(PlotOptions)

    def check(self) -> None:
        has_more = self.design.learning_curve or self.design.bias_variance
        if self.reporting.format == "csv" and not self.reporting.draws and has_more:
            raise UsageError("CSV holds one row for each fold. Use --format json for curves, bias and variance.")

    def run(self, scheme: None) -> None:
        required(next(iter(self.data), None), "data", self)
        sources = list(dict.fromkeys(self.data))
        tables = dict(
            zip(
                _names(sources),
                (read(source, self.reading.with_ids(self.carried)) for source in sources),
                strict=True,
            )
        )
        with self.scheduling.connected():
            run = run_experiment(tables, self.schemes, self.design, self, self.results, self._wrapped)
        self.reporting.write(ExperimentReport(run))
        if run.failures:
            put_in_place()
            raise WekalikeError("\n  ".join(["Some schemes failed, and the report holds the rest.", *run.failures]))

    def _wrapped(self, scheme: Classifier) -> Classifier:
        return self.decisions.thresholded(self.filtering.around(self.decisions.weighted(scheme)))


def _names(sources: list[str]) -> list[str]:
    """The shortest names that tell the sources apart."""
    shown = list(map(shown_name, sources))
    for names in ([os.path.basename(name) for name in shown], shown):
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number, name in enumerate(shown, 1)]
