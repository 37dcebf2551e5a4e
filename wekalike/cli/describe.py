"""wekalike describe"""

from dataclasses import replace

from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.core.options.declarations import columns, group, path
from wekalike.formats.reading import ReadOptions, read
from wekalike.reports.description import DescriptionReport
from wekalike.runs.description import describe

_MOST_COLOURS = 40


class Describe(Command):
    """Show each column's type, missing values, range or commonest labels, and histogram."""

    usage = "DATA [options]"
    example = "wekalike describe datasets/iris.arff -c class"
    positionals = ("data",)

    data: str | None = path("-i", "The table. The same as DATA.")
    target: str | None = columns(
        "-c", None, "Split each histogram by this column. Pictures use the last one unless given.", long="--class"
    )
    reading: ReadOptions = group(ReadOptions)
    reporting: PlotOptions = group(PlotOptions)

    def run(self, scheme: None) -> None:
        data = read(required(self.data, "data", self), self.reading)
        if self.target:
            data = data.with_class(data.header.find_column(self.target))
        report = DescriptionReport(describe(data))
        if self.reporting.draws and not self.target and 1 < len(data.attributes[-1].labels) <= _MOST_COLOURS:
            report = replace(report, coloured=describe(data.with_class(len(data.attributes) - 1)))
        self.reporting.write(report)
