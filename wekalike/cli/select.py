"""wekalike select"""

from wekalike.cli.command import Command, required
from wekalike.cli.report_options import ReportOptions
from wekalike.core.options.declarations import group, path
from wekalike.reports.selection import SelectionReport
from wekalike.runs.selection import DEFAULT_EVALUATOR, Selecting
from wekalike.selection.contract import Evaluator


class Select(Selecting, Command):
    """Find the columns that say most about the class.

    To test a model on chosen columns, give classify --filter AttributeSelection, so that no test row helps to choose.
    """

    usage = "[EVALUATOR] [DATA] [options]"
    example = "wekalike select CfsSubsetEval datasets/glass.arff"
    positionals = ("input",)
    scheme_kind = "evaluator"
    default_scheme = DEFAULT_EVALUATOR
    weka_report = "selection"

    input: str | None = path("-i", "The data. The same as DATA.")
    reporting: ReportOptions = group(ReportOptions)

    def run(self, scheme: Evaluator) -> None:
        self.reporting.write(SelectionReport(self.select(scheme, required(self.input, "data", self))))
