"""wekalike select"""

from wekalike.cli.command import Command, required
from wekalike.cli.report_options import ReportOptions
from wekalike.core.options.declarations import columns, group, integer, path
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.scheme import nested
from wekalike.formats.reading import ReadOptions, read
from wekalike.reports.selection import SelectionReport
from wekalike.runs.selection import run_selection
from wekalike.selection.contract import Evaluator, Search, search_for


class Select(Command):
    """Find the columns that say most about the class.

    To test a model on chosen columns, give classify --filter AttributeSelection, so that no test row helps to choose.
    """

    usage = "[EVALUATOR] [DATA] [options]"
    example = "wekalike select CfsSubsetEval datasets/glass.arff"
    positionals = ("input",)
    scheme_kind = "evaluator"
    default_scheme = "InfoGainAttributeEval"

    input: str | None = path("-i", "The data. The same as DATA.")
    target: str = columns("-c", "", "The class column. The last one unless given.", long="--class")
    id: str | None = columns("", None, "Columns that are never to be chosen.")
    search: Search | None = nested("-s", None, "The search. The one that suits the evaluator unless given.", "search")
    folds: int | None = integer("-x", None, "Also select within each of this many folds, and compare.", low=2)
    fold_seed: int = integer("-n", 1, "Seed of the shuffle for folds.")
    reading: ReadOptions = group(ReadOptions)
    reporting: ReportOptions = group(ReportOptions)

    def run(self, scheme: Evaluator) -> None:
        search = search_for(scheme, self.search)
        data = assign_roles(read(required(self.input, "data", self), self.reading), scheme, self.target, self.id)
        self.reporting.write(SelectionReport(run_selection(scheme, search, data, self.folds, self.fold_seed)))
