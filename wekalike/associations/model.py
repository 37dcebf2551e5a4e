"""What a search for rules or itemsets gives."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from wekalike.associations.listing import Names, Numbers, lines
from wekalike.associations.rule_loops import METRICS, measure
from wekalike.core.data import Header
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, LearnedModel, Record, require, require_indices, require_shape

RuleMeasure = Literal["confidence", "lift", "leverage", "conviction"]
ItemsetKind = Literal["frequent", "closed", "maximal"]


def as_weka(metric: str) -> str:
    """The measure that Weka means by the name of a metric."""
    return "smoothed_conviction" if metric == "conviction" else metric


class Listing(NamedTuple):
    """Rules or itemsets as named columns, for JSON and CSV."""

    sets: dict[str, SmallInts]
    figures: dict[str, Floats | Ints]


class Itemsets(Record, tag="itemsets"):
    """Sets of one size."""

    members: SmallInts
    counts: Ints


class Findings(Record, tag="findings"):
    """Rules, best first, and itemsets. Items are positions in `item_names`, and -1 pads a row of them."""

    row_count: int
    minimum_support: float
    minimum_count: int
    metric: RuleMeasure
    minimum_metric: float
    item_names: tuple[str, ...]
    item_columns: tuple[str, ...]
    item_labels: tuple[str, ...]
    item_alone: Bools  # no other label of its column was an item
    premises: SmallInts
    consequents: SmallInts
    counts: Ints  # for each rule, the rows that hold its premise, its consequent, and both
    itemsets: tuple[Itemsets, ...]  # only those that were asked for

    @property
    def rule_count(self) -> int:
        return len(self.counts)

    def check(self) -> None:
        require(1 <= self.minimum_count < 2**53 and 1 <= self.row_count < 2**53, "the rows are miscounted")
        require(0 <= self.minimum_support <= 1, "the support is not from 0 to 1")
        require(len(self.item_names) == len(self.item_columns) == len(self.item_labels), "the items do not match")
        require_shape(self.item_alone, (len(self.item_names),), "the items' marks")
        require(self.counts.ndim == 2 and self.counts.shape[1] == 3, "the rules' counts have the wrong shape")
        require_indices(self.counts, self.row_count + 1, "a rule's count", low=1)
        require((self.counts[:, 2:] <= self.counts).all(), "a rule is in more rows than its parts")
        for side in (self.premises, self.consequents):
            self._check_sets(side, self.rule_count)
            require(side.shape[1] < 64, "a rule has too many items")
        for sets in self.itemsets:
            require_shape(sets.counts, (sets.counts.size,), "the itemsets' counts")
            require_indices(sets.counts, self.row_count + 1, "an itemset's count", low=1)
            self._check_sets(sets.members, len(sets.counts))

    def _check_sets(self, members: SmallInts, count: int) -> None:
        require(members.ndim == 2 and len(members) == count and members.shape[1] >= 1, "items are misshapen")
        require_indices(members, len(self.item_names), "an item", low=-1)
        require((members[:, 0] >= 0).all(), "a set of items is empty")
        require(((members[:, :-1] >= 0) | (members[:, 1:] < 0)).all(), "a set of items has a gap")

    def measure(self, name: str) -> Floats:
        return measure(name, self.counts, self.row_count)

    def rule_listing(self) -> Listing:
        """Textbook conviction is NaN for a rule that never fails."""
        premise, consequent, both = self.counts.T
        metrics = {name: self.measure(name) for name in METRICS}
        metrics["conviction"][premise == both] = np.nan
        counts: dict[str, Floats | Ints] = {"premise_count": premise, "consequent_count": consequent, "count": both}
        sides = {"premise": self.premises, "consequent": self.consequents}
        return Listing(sides, {**counts, "support": both / self.row_count, **metrics})

    def itemset_listings(self) -> list[Listing]:
        """One for each size, and at least one."""
        listings = []
        for sets in self.itemsets or [Itemsets(np.empty((0, 1), np.int32), np.empty(0, np.int64))]:
            sizes = np.full(len(sets.counts), sets.members.shape[1])
            figures: dict[str, Floats | Ints] = {"size": sizes, "count": sets.counts}
            listings.append(Listing({"items": sets.members}, figures | {"support": sets.counts / self.row_count}))
        return listings

    def listed(self, members: SmallInts, separator: str = ", ") -> Names:
        return Names(members, self.item_names, separator)

    def support_line(self, rows: int) -> str:
        decimals = 2 if self.minimum_support >= 0.01 else 8
        return f"Minimum support: {short(self.minimum_support, decimals)} ({rows} instances)\n"


class RuleModel(LearnedModel):
    """A subclass is one way to print the findings."""

    findings: Findings

    @abstractmethod
    def text(self) -> Iterator[str | bytes]:
        """What `describe` says, in pieces."""

    def summary(self) -> dict[str, Any]:
        """The facts, without the lists."""
        keys = "row_count", "minimum_support", "minimum_count", "metric", "minimum_metric"
        facts = {key: getattr(self.findings, key) for key in keys}
        return facts | {"minimum_support": round(self.findings.minimum_support, 14)}  # without the descent's drift

    def check(self, header: Header) -> None:
        self.findings.check()

    def describe(self, header: Header) -> str:
        return "".join(piece if isinstance(piece, str) else piece.decode() for piece in self.text())

    def facts(self, header: Header) -> dict[str, Any]:
        itemsets = [record for listing in self.findings.itemset_listings() for record in self._records(listing)]
        return {**self.summary(), "rules": self._records(self.findings.rule_listing()), "itemsets": itemsets}

    def _records(self, listing: Listing) -> list[dict[str, Any]]:
        names, keys = self.findings.item_names, [*listing.sets, *listing.figures]
        columns = [[[names[i] for i in row if i >= 0] for row in sets.tolist()] for sets in listing.sets.values()]
        columns += [values.tolist() for values in listing.figures.values()]
        return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


class ItemsetModel(RuleModel, tag="itemset-model"):
    """Itemsets alone, by size and then by count."""

    kind: ItemsetKind

    def summary(self) -> dict[str, Any]:
        kept = {key: value for key, value in super().summary().items() if "metric" not in key}
        return {**kept, "itemset_kind": self.kind}

    def text(self) -> Iterator[str | bytes]:
        found = self.findings
        yield f"Found {sum(len(sets.counts) for sets in found.itemsets)} {self.kind} itemsets\n\n"
        yield found.support_line(found.minimum_count)
        for sets in found.itemsets:
            yield f"\nItemsets of size {sets.members.shape[1]}: {len(sets.counts)}\n\n"
            yield from lines("[", found.listed(sets.members), "]: ", Numbers(sets.counts, 0), "\n")


class FilteredRules(LearnedModel, tag="filtered-rules"):
    """Rules found in filtered rows, with the fitted filters."""

    filters: tuple[Filter, ...]
    source: Header  # with the text columns, which filters may read and a learner's header lacks
    chain: FittedFilter
    rules: RuleModel

    def check(self, header: Header) -> None:
        self.chain.check(self.source)
        self.rules.check(self.chain.output(self.source))

    def describe(self, header: Header) -> str:
        return self.rules.describe(header)

    def facts(self, header: Header) -> dict[str, Any]:
        return self.rules.facts(header)

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        return self.rules, self.chain.output(self.source)
