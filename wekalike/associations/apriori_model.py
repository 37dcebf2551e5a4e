"""Apriori's findings, as Weka lists them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekalike.associations.listing import Numbers, Template, joined, lines
from wekalike.associations.model import RuleModel
from wekalike.core.data import Header
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Ints
from wekalike.core.schemes.model import require, require_shape

_TITLES = "Number,Premise,Premise Support,Consequence,Consequence Support,Confidence"


class AprioriModel(RuleModel, tag="apriori-model"):
    cycles: int
    level_sizes: tuple[int, ...]  # the large itemsets of each size, not counting a class label
    significance: float  # negative for none
    class_rules: bool
    class_figures: tuple[Ints, ...]  # for each listed class itemset, its premise's count and its class's number
    number_width: int
    delimiters: str

    def check(self, header: Header) -> None:
        super().check(header)
        itemsets = self.findings.itemsets
        require(len(itemsets) in (0, len(self.level_sizes)), "the itemsets do not match their sizes")
        require(len(self.delimiters) in (0, 2) and 1 <= self.number_width <= 20, "the layout is wrong")
        require(len(self.class_figures) == len(itemsets) * self.class_rules, "the class itemsets do not match")
        for sets, figures in zip(itemsets, self.class_figures, strict=False):
            require(sets.members.shape[1] > 1, "a class itemset has no premise")
            require_shape(figures, (len(sets.counts), 2), "the class itemsets' counts")

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "cycles": self.cycles, "large_itemsets": list(self.level_sizes)}

    def text(self) -> Iterator[str | bytes]:
        found = self.findings
        if len(self.level_sizes) + self.class_rules < 2:
            yield "No large itemsets and rules found!\n"
            return
        rows = max(1, int(found.minimum_support * found.row_count + 0.5))  # to the nearest, though class rules round up
        yield f"Apriori\n=======\n\n{found.support_line(rows)}"
        yield f"Minimum metric <{found.metric}>: {short(found.minimum_metric, 2)}\n"
        if self.significance >= 0:
            yield f"Significance level: {short(self.significance, 2 if self.significance >= 0.01 else 12)}\n"
        yield f"Number of cycles performed: {self.cycles}\n\nGenerated sets of large itemsets:\n"
        for index, count in enumerate(self.level_sizes):
            yield f"\nSize of set of large itemsets L({index + 1}): {count}\n"
            if found.itemsets:
                yield f"\nLarge Itemsets L({index + 1}):\n"
                yield from self._itemset_lines(index)
        yield "\nBest rules found:\n\n"
        yield from self._delimited_lines() if self.delimiters else self._rule_lines()

    @property
    def _separator(self) -> str:
        """Items from baskets have no `=label` to show where they end."""
        found = self.findings
        return ", " if any(map(str.__eq__, found.item_names, found.item_columns)) else " "

    def _itemset_lines(self, index: int) -> Iterator[bytes]:
        sets = self.findings.itemsets[index]
        items = self.findings.listed(sets.members[:, :-1] if self.class_rules else sets.members, self._separator)
        if not self.class_rules:
            return lines(items, " ", Numbers(sets.counts, 0), "\n")
        premise_counts, classes = (Numbers(values, 0) for values in self.class_figures[index].T)
        return lines(items, " ", premise_counts, "\n", classes, "  ", Numbers(sets.counts, 0), "\n")

    def _scores(self) -> tuple[Numbers, ...]:
        """Confidence, lift, leverage, leverage in rows, and conviction."""
        found = self.findings
        names = "confidence", "lift", "leverage", "smoothed_conviction"
        confidence, lift, leverage, conviction = (Numbers(found.measure(name), 2) for name in names)
        return confidence, lift, leverage, Numbers((leverage.values * found.row_count).astype(np.int64), 0), conviction

    def _rule_lines(self) -> Iterator[bytes]:
        found = self.findings
        confidence, lift, leverage, leverage_rows, conviction = self._scores()
        scores: dict[str, list[str | Numbers]] = {"confidence": ["conf:(", confidence, ")"]}
        if not self.class_rules:
            scores["lift"] = ["lift:(", lift, ")"]
            scores["leverage"] = ["lev:(", leverage, ") [", leverage_rows, "]"]
            scores["conviction"] = ["conv:(", conviction, ")"]
            scores[found.metric] = ["<" if found.metric == "confidence" else "< ", *scores[found.metric], ">"]
        return lines(
            *(Numbers(np.arange(1, found.rule_count + 1), 0, self.number_width), ". "),
            *(found.listed(found.premises, self._separator), " ", Numbers(found.counts[:, 0], 0), " ==> "),
            *(found.listed(found.consequents, self._separator), " ", Numbers(found.counts[:, 2], 0), "   "),
            *(piece for score in scores.values() for piece in (" ", *score)),
            "\n",
        )

    def _delimited_lines(self) -> Iterator[str | bytes]:
        found, (between_fields, between_items) = self.findings, tuple(self.delimiters)
        yield _TITLES + ("\n" if self.class_rules else ",Lift,Leverage,LeverageT,Conviction\n")
        fields: Template = [
            *(found.listed(found.premises, between_items), Numbers(found.counts[:, 0], 0)),
            *(found.listed(found.consequents, between_items), Numbers(found.counts[:, 2], 0)),
            *self._scores()[: 1 if self.class_rules else None],
        ]
        numbers = Numbers(np.arange(1, found.rule_count + 1), 0, self.number_width)
        yield from lines(*joined(between_fields, [[numbers], *([field] for field in fields)]), "\n")
