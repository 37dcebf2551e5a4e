"""wekalike describe"""

from wekalike.cli.command import Command, required
from wekalike.cli.reporting import Reporting
from wekalike.core.options import columns, group, path
from wekalike.evaluation.description import describe
from wekalike.formats.reading import ReadOptions, read
from wekalike.reports.description import DescriptionReport


class Describe(Command):
    """Show each column's type, missing values, range or commonest labels, and histogram."""

    usage = "DATA [options]"
    example = "wekalike describe datasets/iris.arff -c class"
    positionals = ("data",)

    data: str | None = path("-i", "The table. The same as DATA.")
    target: str | None = columns("-c", None, "Split each histogram by this column.", long="--class")
    reading: ReadOptions = group(ReadOptions)
    reporting: Reporting = group(Reporting)

    def run(self, scheme: None) -> None:
        data = read(required(self.data, "data", self), self.reading)
        if self.target:
            data = data.with_class(data.header.find_column(self.target))
        self.reporting.write(DescriptionReport(describe(data)))
