"""What Apriori and FPGrowth share: most options, the items of a table, and the descent of support."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from wekalike.associations.advice import why_no_itemsets, why_no_rules
from wekalike.associations.closed_sets import closed_itemsets
from wekalike.associations.items import Items, Survey, is_yes_no, measured_columns
from wekalike.associations.miner import Miner, TooManyItemsets
from wekalike.associations.model import Findings, ItemsetKind, ItemsetModel, Itemsets, RuleMeasure, RuleModel, as_weka
from wekalike.associations.rules import Demands, Ranking, RuleBuilder
from wekalike.associations.search import Cycle, Support, chosen_itemsets, findings_of
from wekalike.associations.slots import slot_labels
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import truth_of
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.monitor import notice, stop_if_abandoned
from wekalike.core.options.declarations import choice, declared, flag, integer, real, text
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.schemes.contract import Associator
from wekalike.core.schemes.roles import find_class
from wekalike.formats.baskets import is_basket_column

_METRICS = {"confidence": "0", "lift": "1", "leverage": "2", "conviction": "3"}
_LONGEST = 62


class RuleScheme(Associator):
    default_minimums: ClassVar[dict[str, float]]
    counts_all_rules: ClassVar[bool]

    num_rules: int = integer("-N", 10, "Lower the support until this many rules are found, and show those.", low=1)
    metric: RuleMeasure = choice("-T", "confidence", "The measure by which rules are ranked.", _METRICS)
    min_metric: float | None = real("-C", None, "The minimum score of a rule. 0.9 for confidence unless given.")
    delta: float = real("-D", 0.05, "The step by which support is lowered.", low=1e-5, high=1)
    max_support: float = real("-U", 1.0, "Leave out rules held by more than this share of the rows.", low=0, high=1)
    min_support: float = real("-M", 0.1, "The lowest support to try, as a share of the rows.", low=0, high=1)
    max_items: int = integer("", -1, "The most items in a rule or itemset, or -1 for any number.", low=-1)
    max_consequent: int | None = integer("", None, "The most items in a consequent.", low=1)
    premise: str | None = text(
        "", None, "Keep rules that have one of these items on the left (the premise).", metavar="ITEMS"
    )
    consequent: str | None = text(
        "", None, "Keep rules that have one of these items on the right (the consequent).", metavar="ITEMS"
    )
    prune: bool = flag(
        "", "Drop a rule if a shorter premise gives the same consequent with at least the same confidence."
    )
    itemsets: ItemsetKind | None = choice(
        "", None, "List these itemsets at support -M, and no rules.", ["frequent", "closed", "maximal"]
    )
    absent: bool = flag("", "Also count absence as an item: False, no, 0, or not being in the basket.")
    max_itemsets: int = integer("", 5_000_000, "Stop if the search finds more itemsets than this.", low=1, high=10**9)
    max_rules: int = integer("", 5_000_000, "Stop if the search would list more rules than this.", low=1, high=10**9)

    def check(self) -> None:
        if self.min_metric is None:
            object.__setattr__(self, "min_metric", self.default_minimums[self.metric])
        if self.max_items == 0 or (self.max_items == 1 and not self.itemsets):
            raise UsageError("A rule needs at least two items, and an itemset at least one. Raise --max-items.")
        for name in ("premise", "consequent", "max_consequent", "prune"):
            if self.itemsets and getattr(self, name):
                raise UsageError(f"--{name.replace('_', '-')} picks rules, and --itemsets makes none. Keep one.")

    def idle_options(self, class_is_used: bool) -> dict[str, str]:
        """The options that cannot change this search, each with the reason."""
        names = "num_rules metric min_metric delta max_rules significance show_itemsets verbose delimiters all_rules"
        return dict.fromkeys(names.split() if self.itemsets else [], "--itemsets lists every set at support -M")

    def mention_idle_options(self, class_is_used: bool = False) -> None:
        """Weka's Explorer spells out every default, so only other values count."""
        reasons, given = self.idle_options(class_is_used), defaultdict(list)
        for option in declared(type(self)):
            usual = self.default_minimums[self.metric] if option.name == "min_metric" else option.default
            if option.name in reasons and getattr(self, option.name) != usual:
                given[reasons[option.name]].append(option.spellings[0])
        for reason, spellings in given.items():
            notice(f"Ignoring {listing(spellings)}, because {reason}.")

    @abstractmethod
    def choose_items(self, survey: Survey) -> Items: ...

    @abstractmethod
    def supports(self, row_count: int) -> Iterator[Support]:
        """The levels to try, from the highest."""

    @abstractmethod
    def ranking(self, items: Items) -> Ranking: ...

    @abstractmethod
    def highest_count(self, row_count: int) -> int: ...

    @abstractmethod
    def model_of(self, items: Items, ranking: Ranking, cycle: Cycle) -> RuleModel: ...

    def lowest_support(self, row_count: int) -> Support:
        return Support.at_least(self.min_support, row_count)

    def wanted_rules(self) -> int | None:
        return self.num_rules

    def longest(self) -> int | None:
        return self.max_items if self.max_items > 0 else None

    def advice_when_crowded(self, items: Items) -> str:
        return " Without --absent there are far fewer." if self.absent else ""

    def class_column(self, header: Header) -> int:
        """The class, for filters that need one."""
        return find_class(header, "", None)

    def after_cycle(self, cycle: Cycle) -> None:
        pass

    def demands(self, items: Items) -> Demands:
        assert self.min_metric is not None
        return Demands(
            metric=as_weka(self.metric),
            least=self.min_metric,
            highest_count=self.highest_count(items.row_count),
            for_premise=items.any_named(self.premise, "--premise"),
            for_consequent=items.any_named(self.consequent, "--consequent"),
            mentioned=[],
            longest_consequent=min(self.max_consequent or _LONGEST, _LONGEST),
            prunes=self.prune,
        )

    def yes_no_items(self, attribute: Attribute) -> Sequence[int]:
        """The positions of the labels that are items in a column of True/False, yes/no or 0/1."""
        return [i for i, label in enumerate(slot_labels(attribute)) if self.absent or truth_of(label)]

    def train(self, data: Dataset) -> RuleModel:
        if data.is_weighted:
            notice(f"{self.name} counts each row once, whatever its weight.")
        return self.fit_parts(PartedRows.of(data))

    def fit_parts(self, rows: PartedRows) -> RuleModel:
        """The model of the joined rows, which stay where they are."""
        items = self._find_items(rows)
        try:
            return self._list_itemsets(items, self.itemsets) if self.itemsets else self._find_rules(items)
        except TooManyItemsets as refusal:
            raise TooManyItemsets(f"{refusal}{self.advice_when_crowded(items)}") from None

    def findings(self, items: Items, ranking: Ranking, cycle: Cycle, itemsets: list[Itemsets]) -> Findings:
        return findings_of(items, ranking, cycle.support, self._bar(), cycle.rules, itemsets)

    def _bar(self) -> tuple[RuleMeasure, float]:
        return self.metric, self.min_metric or 0.0

    def _find_items(self, rows: PartedRows) -> Items:
        if not sum(rows.sizes):
            raise DataError(f"{self.name} has no rows to learn from. Check the file.")
        attributes = rows.header.attributes
        if measured := [attributes[i].name for i in measured_columns(rows)]:
            raise DataError(
                f"{self.name} needs labels, and these columns hold numbers or dates: {listing(measured)}. "
                "Bin them by adding --bins 5, or first with: wekalike filter Discretize DATA -B 5. "
                "Or leave them out with --ignore, read codes as labels with --nominal, "
                "or read receipts with --transactions ORDER,ITEM."
            )
        items = self.choose_items(Survey.of(rows))
        single = np.flatnonzero(np.bincount(items.columns) == 1).tolist()
        columns = (a for a in map(attributes.__getitem__, single) if not is_basket_column(a))
        if not self.absent and (names := [a.name for a in columns if is_yes_no(a) and len(slot_labels(a)) > 1]):
            notice(f"In {listing(names, 5)}, only true values count as items. For rules about absence, add --absent.")
        return items

    def _find_rules(self, items: Items) -> RuleModel:
        demands, ranking, wanted = self.demands(items), self.ranking(items), self.wanted_rules()
        supports = list(self.supports(items.row_count))
        miner = Miner(items, min(support.rows for support in supports), self.max_itemsets)
        builder = RuleBuilder(demands, ranking, items.row_count, wanted, self.counts_all_rules, self.max_rules)
        cycle = None
        for number, support in enumerate(supports, 1):
            if cycle and cycle.support.rows == support.rows:
                cycle = cycle._replace(number=number, support=support)
            else:
                lattice = miner.mine(support.rows, self.longest())
                cycle = Cycle(number, support, lattice, *builder.build(lattice))
            self.after_cycle(cycle)
            stop_if_abandoned()
            if wanted and cycle.passed >= wanted:
                break
        assert cycle is not None
        if not cycle.passed:
            notice(why_no_rules(items, cycle, demands, ranking, self.metric, self.longest(), wanted))
        return self.model_of(items, ranking, cycle)

    def _list_itemsets(self, items: Items, kind: ItemsetKind) -> ItemsetModel:
        support, longest, ranking = self.lowest_support(items.row_count), self.longest(), self.ranking(items)
        demands, condensed = self.demands(items), kind != "frequent"
        # Whether a set is closed or maximal shows only in the next size.
        miner = Miner(items, support.rows, self.max_itemsets, condensed=condensed)
        lattice = miner.mine(support.rows, longest and longest + condensed)
        if condensed:
            itemsets = closed_itemsets(lattice, items.row_count, ranking, demands, longest, maximal=kind == "maximal")
        else:
            eligible = enumerate(demands.eligible(lattice), 1)
            itemsets = [chosen_itemsets(lattice, ranking, n, sets, by_count=True) for n, sets in eligible if sets.any()]
        if not lattice.levels:
            notice(why_no_itemsets(items, support))
        return ItemsetModel(findings_of(items, ranking, support, self._bar(), None, itemsets), kind)
