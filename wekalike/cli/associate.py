"""wekalike associate"""

from __future__ import annotations

from wekalike.associations.scheme import RuleScheme
from wekalike.cli.baskets import BasketOptions
from wekalike.cli.command import Command, required
from wekalike.cli.filtering import Filtering
from wekalike.cli.picturing import Picturing
from wekalike.cli.scheduling import Scheduling
from wekalike.core.errors import UsageError
from wekalike.core.options import columns, declared, group, integer, path
from wekalike.evaluation.association import AssociationRun, find_rules, find_rules_in_parts
from wekalike.formats.reading import ReadOptions
from wekalike.reports.association import AssociationReport


class Associate(Command):
    """Find association rules, or frequent itemsets, in tables, receipts, baskets and web logs.

    DATA may be a quoted pattern such as 'parts/*.csv', whose files are mined as one table.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike associate datasets/receipts.csv --transactions order,item -C 0.8"
    positionals = ("train",)
    scheme_kind = "associator"
    default_scheme = "Apriori"
    refused = {"-g": "Rules have no graph. --format json gives them as data."}

    train: str | None = path("-t", "The data. The same as DATA.")
    id: str | None = columns("", None, "Columns that name a row: they give no items, and `predict` shows them.")
    bins: int | None = integer("", None, "Cut each numeric column into this many equal ranges.", low=2, high=100_000)
    save: str | None = path("-d", "Save the rules, for `predict`.", writes=True)
    load: str | None = path("-l", "Show saved rules and mine none.")
    baskets: BasketOptions = group(BasketOptions)
    filtering: Filtering = group(Filtering)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)
    reporting: Picturing = group(Picturing)

    def run(self, scheme: RuleScheme | None) -> None:
        if self.load:
            run = self._load(self.load, scheme)
        else:
            assert scheme is not None
            source = required(self.train, "data", self)
            run = self._mine_parts(scheme, source) if self.scheduling.spreads(source) else self._mine(scheme, source)
        if self.save:
            from wekalike.formats.model_file import save_model

            save_model(run.trained, self.save)
        self.reporting.write(AssociationReport(run))

    def _mine(self, scheme: RuleScheme, source: str) -> AssociationRun:
        data, gathered_ids = self.baskets.read(source, self.reading)
        self.baskets.check_ids(self.id, gathered_ids)
        return find_rules(scheme, data, self.filtering.filters, self.bins, self.id)

    def _mine_parts(self, scheme: RuleScheme, source: str) -> AssociationRun:
        form = self.reading.from_format
        if option := self._preparing() or (form in ("baskets", "access-log") and f"--from {form}"):
            raise UsageError(
                f"{option} needs all the rows in one place, and this run keeps them in parts. "
                "Give one file and no --scheduler, or prepare the parts as a row for each basket."
            )
        with self.scheduling.open_parts(source, self.reading) as rows:
            return find_rules_in_parts(scheme, rows, self.id)

    def _load(self, model_path: str, named: RuleScheme | None) -> AssociationRun:
        from wekalike.cli.saved import load_for

        if self.train or self.id or self.scheduling.scheduler or self._preparing():
            raise UsageError(
                "-l shows saved rules, and reads no data. Remove the data and its options, "
                "or apply the rules with: wekalike predict MODEL DATA"
            )
        return AssociationRun.of(load_for(model_path, named, "associator"))

    def _preparing(self) -> str | None:
        """The first option given that changes the rows before they are mined."""
        given = {
            "--filter": self.filtering.filters,
            "--bins": self.bins,
            **{option.long: getattr(self.baskets, option.name) != option.default for option in declared(BasketOptions)},
        }
        return next((name for name, is_given in given.items() if is_given), None)
