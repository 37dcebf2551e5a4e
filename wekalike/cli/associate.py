"""wekalike associate"""

from __future__ import annotations

from wekalike.associations.scheme import RuleScheme
from wekalike.cli.command import Command, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.cli.saved import check_destination, load_for, save
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import group, path
from wekalike.reports.association import AssociationReport
from wekalike.runs.association import AssociationRun, Mining


class Associate(Mining, Command):
    """Find association rules, or frequent itemsets, in tables, receipts, baskets and web logs.

    DATA may be a quoted pattern such as 'parts/*.csv', whose files are mined as one table.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike associate datasets/receipts.csv --transactions order,item -C 0.8"
    positionals = ("train",)
    scheme_kind = "associator"
    default_scheme = "Apriori"
    weka_report = "association"
    refused = {"-g": "Rules have no graph. --format json gives them as data."}

    train: str | None = path("-t", "The data. The same as DATA.")
    save: str | None = path("-d", "Save the rules, for `predict`.", writes=True)
    load: str | None = path("-l", "Show saved rules and mine none.")
    reporting: PlotOptions = group(PlotOptions)

    def run(self, scheme: RuleScheme | None) -> None:
        check_destination(self.save)
        if self.load:
            run = self._load(self.load, scheme)
        else:
            assert scheme is not None
            run = self.mine(scheme, required(self.train, "data", self))
        if self.save:
            save(run.trained, self.save)
        self.reporting.write(AssociationReport(run))

    def _load(self, model_path: str, named: RuleScheme | None) -> AssociationRun:
        if self.train or self.id or self.scheduling.scheduler or self.preparing():
            raise UsageError(
                "-l shows saved rules, and reads no data. Remove the data and its options, "
                "or apply the rules with: wekalike predict MODEL DATA"
            )
        return AssociationRun.of(load_for(model_path, named, "associator"))
