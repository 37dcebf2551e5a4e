"""Apriori: Weka's descent of support, its order of rules, and class rules."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.associations.apriori_model import AprioriModel
from wekalike.associations.items import Items, Survey, is_yes_no
from wekalike.associations.model import Itemsets
from wekalike.associations.rules import NO_ITEM, Demands, Ranking, Rules
from wekalike.associations.scheme import RuleScheme
from wekalike.associations.search import Cycle, Support, chosen_itemsets
from wekalike.associations.slots import slot_labels
from wekalike.core.data import Attribute, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numbers import digit_count, short
from wekalike.core.numerics.arrays import Bools, Ints, SmallInts
from wekalike.core.options.declarations import columns, flag, real, text


class Apriori(RuleScheme):
    """Find the best association rules, lowering the support until there are enough.

    Every label of every column is an item. With -A, rules predict the class.
    """

    example = "wekalike associate Apriori datasets/weather.nominal.arff -N 5"
    default_minimums = {"confidence": 0.9, "lift": 1.1, "leverage": 0.1, "conviction": 1.1}
    counts_all_rules = False

    significance: float = real("-S", -1.0, "Keep rules whose chi-squared p-value is at most this; -1 for all.", high=1)
    show_itemsets: bool = flag("-I", "List the large itemsets too.")
    remove_empty: bool = flag("-R", "Do not count columns that are missing in every row, when -c is a number or last.")
    verbose: bool = flag("-V", "Report each cycle on standard error.")
    class_rules: bool = flag("-A", "Find only rules whose consequent is a label of the class.")
    zero_as_missing: bool = flag(
        "-Z", "Do not treat a column's first label as an item. Sparse rows leave that label out."
    )
    delimiters: str | None = text(
        "-B",
        None,
        "Print rules as fields. The first character separates the fields, and the second separates the items.",
        allowed="two characters",
        accept=lambda given: len(given) == 2,
    )
    target: str = columns("-c", "-1", "The class column for -A. -1 is the last.", long="--class")

    def check(self) -> None:
        super().check()
        if self.class_rules and self.metric != "confidence":
            raise UsageError("Class rules (-A) are ranked by confidence. Remove -T, or use --consequent instead of -A.")
        if self.class_rules and self.itemsets:
            raise UsageError("-A makes class rules, and --itemsets makes no rules. Keep one.")

    def idle_options(self, class_is_used: bool) -> dict[str, str]:
        reasons = super().idle_options(class_is_used)
        if not self.class_rules and not class_is_used:
            reasons["target"] = "only -A makes rules that predict a class"
        return reasons

    def choose_items(self, survey: Survey) -> Items:
        class_column = self._predicted_column(survey)

        def positions(column: int, attribute: Attribute) -> Sequence[int]:
            if column == class_column:
                return range(len(slot_labels(attribute)))
            if is_yes_no(attribute):
                return self.yes_no_items(attribute)
            return range(self.zero_as_missing, len(slot_labels(attribute)))

        return Items.choose(survey, positions)

    def supports(self, row_count: int) -> Iterator[Support]:
        """Repeated subtraction drifts, and Weka's counts follow the drift."""
        floor = max(self.min_support, 1 / row_count)
        share = max(1 - self.delta, floor)
        while True:
            nearest = Support(share, max(1, math.floor(share * row_count + 0.5)))
            yield Support.at_least(share, row_count) if self.class_rules else nearest
            if share == floor:
                return
            share = max(share - self.delta, floor)

    def highest_count(self, row_count: int) -> int:
        return math.floor(self.max_support * row_count + 0.5)

    def demands(self, items: Items) -> Demands:
        demands = super().demands(items)._replace(significance=self.significance)
        if not self.class_rules:
            return demands
        return demands._replace(for_consequent=demands.for_consequent & self._class_items(items), longest_consequent=1)

    def ranking(self, items: Items) -> Ranking:
        def ties(rules: Rules) -> list[np.ndarray[Any, Any]]:
            if self.class_rules:
                return _class_order(rules.side(premise=True), rules.side(premise=False))
            if self.metric != "confidence" or self.significance >= 0:
                return [*rules.members.T, rules.premise_totals]
            consequents = rules.side(premise=False)
            return [*rules.members.T, (consequents != NO_ITEM).sum(axis=1), *consequents.T]

        return Ranking(np.arange(len(items.names), dtype=np.int32), True, ties)

    def advice_when_crowded(self, items: Items) -> str:
        first_labels = items.of_slot[items.survey.firsts[:-1]]
        nearly_constant = items.counts()[first_labels[first_labels >= 0]] > 0.9 * items.row_count
        if self.absent or nearly_constant.sum() < 10:
            return super().advice_when_crowded(items)
        return " Many columns nearly always hold their first label: if it means absent, add -Z."

    def class_column(self, header: Header) -> int:
        return super().class_column(header) if self.target == "-1" else header.find_column(self.target)

    def after_cycle(self, cycle: Cycle) -> None:
        if self.verbose:
            itemsets = sum(len(level.counts) for level in cycle.lattice.levels)
            notice(
                f"Cycle {cycle.number}: support {short(cycle.support.share, 6)} ({cycle.support.rows} instances), "
                f"{itemsets} itemsets, {len(cycle.rules.counts)} of {self.num_rules} rules."
            )

    def model_of(self, items: Items, ranking: Ranking, cycle: Cycle) -> AprioriModel:
        lattice, fewest = cycle.lattice, int(cycle.rules.counts[:, 2].min(initial=items.row_count))
        if fewest < Support.at_least(self.min_support, items.row_count).rows:
            notice(
                f"The minimum support is rounded to whole rows, as in Weka, so some rules hold in {fewest} of "
                f"{items.row_count} rows, just under -M. FPGrowth rounds up."
            )
        chosen = [np.ones(len(level.counts), bool) for level in lattice.levels]
        if self.class_rules:
            chosen = [holds for holds in lattice.holding(self._class_items(items))[1:] if holds.any()]
        listed: list[Itemsets] = []
        class_figures: list[Ints] = []
        for size, kept in enumerate(chosen if self.show_itemsets else [], 1 + self.class_rules):
            sets = chosen_itemsets(lattice, ranking, size, kept, by_count=False)
            keys = list(sets.members.T)
            if self.class_rules:
                sets, figures = self._class_last(items, cycle, sets, kept)
                keys = _class_order(sets.members[:, :-1], sets.members[:, -1:])
            order = np.lexsort(keys[::-1])
            listed.append(Itemsets(sets.members[order], sets.counts[order]))
            class_figures += [figures[order]] if self.class_rules else []
        return AprioriModel(
            self.findings(items, ranking, cycle, listed),
            cycles=cycle.number,
            level_sizes=tuple(int(kept.sum()) for kept in chosen),
            significance=self.significance,
            class_rules=self.class_rules,
            class_figures=tuple(class_figures),
            number_width=digit_count(self.num_rules),
            delimiters=self.delimiters or "",
        )

    def _class_last(self, items: Items, cycle: Cycle, sets: Itemsets, kept: Bools) -> tuple[Itemsets, Ints]:
        """The sets with their class label moved to the end, and for each its premise's count and class number."""
        lattice, size, is_class = cycle.lattice, sets.members.shape[1], self._class_items(items)
        nodes = np.flatnonzero(kept)
        class_positions = is_class[lattice.item_ids][lattice.ranks(size, nodes)].argmax(axis=1)
        premise_counts = lattice.levels[size - 2].counts[lattice.levels[size - 1].subsets[nodes, class_positions]]
        members = np.take_along_axis(sets.members, np.argsort(is_class[sets.members], axis=1, kind="stable"), axis=1)
        return replace(sets, members=members), np.column_stack([premise_counts, members[:, -1] - is_class.argmax()])

    def _predicted_column(self, survey: Survey) -> int | None:
        if not self.class_rules:
            return None
        header = survey.rows.header
        kept = survey.filled_columns() if self.remove_empty else list(range(len(header.attributes)))
        if self.target in ("-1", "last"):
            return max((column for column in kept if not header.attributes[column].is_string), default=None)
        return kept[(header.select(kept) if self.remove_empty else header).find_column(self.target)]

    def _class_items(self, items: Items) -> Bools:
        return items.columns == self._predicted_column(items.survey)


def _class_order(premises: SmallInts, classes: SmallInts) -> list[np.ndarray[Any, Any]]:
    return [*premises.T[:1], *classes.T, *premises.T[1:]]
