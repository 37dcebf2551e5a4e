"""wekalike describe"""

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core.options.declarations import group, path
from wekalike.reports.description import DescriptionReport
from wekalike.runs.description import Describing


class Describe(Describing, Command):
    """Show each column's type, missing values, range or commonest labels, and histogram."""

    usage = "DATA [options]"
    example = "wekalike describe datasets/iris.arff -c class"
    positionals = ("data",)

    data: str | None = path("-i", "The table. The same as DATA.")
    reporting: PlotOptions = group(PlotOptions)

    def run(self, scheme: None) -> None:
        self.reporting.write(DescriptionReport(*self.describe(required(self.data, "data", self), self.reporting.draws)))
