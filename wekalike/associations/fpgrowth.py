"""FPGrowth: Weka's items, descent of support, order of rules and listing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekalike.associations.items import Items, Survey, is_yes_no
from wekalike.associations.listing import Numbers, lines
from wekalike.associations.model import RuleModel, as_weka
from wekalike.associations.rules import Demands, Ranking
from wekalike.associations.scheme import RuleScheme
from wekalike.associations.search import Cycle, Support
from wekalike.associations.slots import slot_labels
from wekalike.core.data import Attribute, Header
from wekalike.core.errors import DataError, UsageError
from wekalike.core.monitor import notice
from wekalike.core.numbers import digit_count
from wekalike.core.numerics.arrays import Bools
from wekalike.core.options.declarations import flag, integer, real, text
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING

_SHORT_NAMES = {"confidence": "conf", "lift": "lift", "leverage": "lev", "conviction": "conv"}


class FPGrowth(RuleScheme):
    """Find association rules among the items that rows hold, such as the goods in baskets.

    A column of two declared labels gives one item. With -S, every rule above the minimums is listed.
    """

    example = "wekalike associate FPGrowth datasets/vote.arff -N 5"
    ignored = {**HOUSEKEEPING, "-disk": 0}
    default_minimums = {"confidence": 0.9, "lift": 0.9, "leverage": 0.1, "conviction": 0.9}
    counts_all_rules = True

    delta: float = real("-D", 0.05, "The step by which support is lowered. Above 1, a number of rows.", low=1e-5)
    max_support: float = real("-U", 1.0, "Leave out rules of higher support. Above 1, a number of rows.", low=0)
    min_support: float = real("-M", 0.1, "The lowest support to try. Above 1, a number of rows.", low=0)
    max_items: int = integer("-I", -1, "The most items in a rule or itemset, or -1 for any number.", low=-1)
    positive: int = integer("-P", 2, "Which of two declared labels means that the item is present.", low=1, high=2)
    all_rules: bool = flag("-S", "List every rule at the support -M, whatever -N is.")
    containing: str | None = text(
        "-transactions", None, "Use only the rows that hold all these items.", metavar="ITEMS"
    )
    mentioning: str | None = text("-rules", None, "Keep only the rules that mention all these items.", metavar="ITEMS")
    use_or: bool = flag("-use-or", "One of the items in -transactions or -rules is enough.")

    def idle_options(self, class_is_used: bool) -> dict[str, str]:
        reasons = dict.fromkeys(["num_rules", "delta"] if self.all_rules else [], "-S lists every rule at support -M")
        if not self.containing and not self.mentioning:
            reasons["use_or"] = "neither -transactions nor -rules names items"
        return reasons | super().idle_options(class_is_used)

    def choose_items(self, survey: Survey) -> Items:
        attributes = survey.rows.header.attributes
        many = next((a for a in attributes if a.is_nominal and len(a.labels) > 2 and not a.inferred), None)
        if many:
            notice(f"'{many.name}' has more than two labels, so every label of every column is an item.")

        def positions(column: int, attribute: Attribute) -> Sequence[int]:
            labels = range(len(slot_labels(attribute)))
            if is_yes_no(attribute):
                return self.yes_no_items(attribute)
            return labels if many or attribute.inferred or self.absent or len(labels) < 2 else [self.positive - 1]

        items = Items.choose(survey, positions)
        if self.containing:
            items = items.in_rows_holding(self._groups(items, self.containing, "-transactions"))
            if not items.row_count:
                raise DataError(f"No row holds {self.containing}. Name fewer items in -transactions, or add -use-or.")
        return items

    def lowest_support(self, row_count: int) -> Support:
        if self.min_support > row_count:
            raise UsageError(f"-M asks for {self.min_support:g} rows, and there are only {row_count}. Lower it.")
        return Support.at_least(_share(self.min_support, row_count), row_count)

    def supports(self, row_count: int) -> Iterator[Support]:
        lowest, share = self.lowest_support(row_count), 1.0
        while share > lowest.share and not self.all_rules:
            yield Support.at_least(share, row_count)
            share -= _share(self.delta, row_count)
        yield lowest

    def highest_count(self, row_count: int) -> int:
        return Support.at_least(min(1, _share(self.max_support, row_count)), row_count).rows

    def wanted_rules(self) -> int | None:
        return None if self.all_rules else self.num_rules

    def demands(self, items: Items) -> Demands:
        groups = self._groups(items, self.mentioning, "-rules") if self.mentioning else []
        return super().demands(items)._replace(mentioned=groups)

    def ranking(self, items: Items) -> Ranking:
        """The commonest items come first, and equal ones go by their column's name, backwards."""
        names = items.header.names
        keys = list(zip(items.counts().tolist(), map(names.__getitem__, items.columns.tolist()), strict=True))
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=True)
        return Ranking(
            np.argsort(order).astype(np.int32), False, lambda rules: [*rules.members.T, rules.premise_totals]
        )

    def model_of(self, items: Items, ranking: Ranking, cycle: Cycle) -> FPGrowthModel:
        return FPGrowthModel(
            self.findings(items, ranking, cycle, []),
            rules_found=cycle.passed,
            lists_all=self.all_rules,
            number_width=digit_count(min(self.num_rules, cycle.passed)),
            containing=self.containing or "",
            mentioning=self.mentioning or "",
        )

    def _groups(self, items: Items, names: str, option: str) -> list[Bools]:
        return [items.any_named(names, option)] if self.use_or else items.named(names, option)


def _share(support: float, row_count: int) -> float:
    return support / row_count if support > 1 else support


class FPGrowthModel(RuleModel, tag="fp-growth-model"):
    rules_found: int
    lists_all: bool
    number_width: int
    containing: str
    mentioning: str

    def check(self, header: Header) -> None:
        super().check(header)
        require(1 <= self.number_width <= 20, "the layout is wrong")

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "rules_found": self.rules_found}

    def text(self) -> Iterator[str | bytes]:
        found = self.findings
        if not found.rule_count:
            yield "No rules found!\n"
            return
        yield f"FPGrowth found {self.rules_found} rules"
        yield "\n" if self.lists_all else f" (displaying top {found.rule_count})\n"
        if self.containing:
            yield f"\nUsing only transactions that contain: {self.containing}"
        if self.mentioning:
            yield f"\nShowing only rules that contain: {self.mentioning}"
        yield "\n\n" if self.containing or self.mentioning else "\n"
        scores: list[str | Numbers] = []
        for metric, name in _SHORT_NAMES.items():
            opening, closing = ("<", ">") if metric == found.metric else ("", "")
            scores += [f"{opening}{name}:(", Numbers(found.measure(as_weka(metric)), 2), f"){closing} "]
        yield from lines(
            *(Numbers(np.arange(1, found.rule_count + 1), 0, self.number_width), ". "),
            *("[", found.listed(found.premises), "]: ", Numbers(found.counts[:, 0], 0), " ==> "),
            *("[", found.listed(found.consequents), "]: ", Numbers(found.counts[:, 2], 0), "   "),
            *scores,
            "\n",
        )
