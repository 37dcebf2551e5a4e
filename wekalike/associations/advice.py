"""Why a search found nothing, and which settings would find something."""

import math
from contextlib import suppress
from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

from wekalike.associations.items import Items
from wekalike.associations.miner import Lattice, Miner, TooManyItemsets
from wekalike.associations.rule_loops import measure
from wekalike.associations.rules import Demands, Ranking, RuleBuilder
from wekalike.associations.search import Cycle, Support
from wekalike.core.errors import excerpt
from wekalike.core.numbers import plain
from wekalike.formats.baskets import is_basket_column

_MOST_ITEMSETS = 500_000
_WANTED_RULES, _USEFUL_CONFIDENCE = 10, 0.3
_TELLING_LIFT, _TELLING_CONVICTION = 1.5, 1.2  # either will do, since a common consequent caps the lift
_NO_ITEMS = (
    "No row holds any item. Check the file, and give receipts with --transactions or baskets with --from baskets."
)


def why_no_itemsets(items: Items, support: Support) -> str:
    counts = items.counts()
    if not counts.any():
        return _NO_ITEMS
    return (
        f"No item is in {support.rows} of the {items.row_count} {_row_name(items)}s. The commonest, "
        f"{excerpt(items.names[counts.argmax()])}, is in {counts.max()}. "
        f"Try -M {_rounded_down(counts.max() / items.row_count)} or less."
    )


class _Offer(NamedTuple):
    """The best rules at one support."""

    rule_count: int
    score: float  # of the worst
    rows: int  # that hold the rarest
    best_score: float
    is_telling: bool  # in most, the two sides plainly depend on each other


def why_no_rules(
    items: Items, cycle: Cycle, demands: Demands, ranking: Ranking, metric: str, longest: int | None, wanted: int | None
) -> str:
    """The advice comes from rules that were really found, so following it gives at least as many."""
    if not items.counts().any():
        return _NO_ITEMS
    rows, needed, wanted = items.row_count, cycle.support.rows, min(wanted or _WANTED_RULES, _WANTED_RULES)
    builder = RuleBuilder(demands._replace(least=-math.inf), ranking, rows, wanted, False, wanted)

    def offer_of(lattice: Lattice) -> _Offer | None:
        if not len(counts := builder.build(lattice)[0].counts):
            return None
        scores, lift, conviction = (measure(each, counts, rows) for each in (demands.metric, "lift", "conviction"))
        telling = (lift >= _TELLING_LIFT) | (conviction >= _TELLING_CONVICTION)
        return _Offer(len(counts), scores.min(), counts[:, 2].min(), scores.max(), bool(telling.mean() >= 0.5))

    def merit(offer: _Offer) -> tuple[int, bool, bool]:
        is_sure = metric != "confidence" or offer.score >= min(demands.least, _USEFUL_CONFIDENCE)
        return offer.rule_count, offer.is_telling, is_sure

    share = f"{needed} of the {rows} {_row_name(items)}s"
    if best := offer_of(cycle.lattice):
        cause = (
            f"No rule reaches {metric} {plain(demands.least)} at a support of {share}. "
            f"The best has {_rounded_down(best.best_score, 3)}."
        )
    elif len(cycle.lattice.levels) > 1:
        cause = f"The options that pick rules leave none at a support of {share}."
    else:
        cause = f"No two items are together in as many as {share}."
    miner, trusted = Miner(items, 1, _MOST_ITEMSETS), _fewest_trusted(rows)
    with suppress(TooManyItemsets):
        while needed > (trusted if best else 1) and not (best and merit(best) == (wanted, True, True)):
            needed = max(needed // 2, trusted if needed > trusted else 1)
            # Triples could fill the miner's limit before it has given any rule.
            offer = offer_of(miner.mine(needed, min(longest or 3, 3) if best else 2))
            best = max(filter(None, (best, offer)), key=merit, default=None)
    if best:
        return f"{cause} {_settings_for(best, items, cycle.support, demands)}"
    if len(cycle.lattice.levels) > 1:
        return f"{cause} Loosen or remove them."
    return (
        f"{cause} A lower support would not help. "
        f"Check that the {_row_name(items)}s hold several items each, and check any option that picks rules."
    )


def _fewest_trusted(row_count: int) -> int:
    """Rules that fewer rows hold are mostly chance, and searching for them is dear."""
    return max(2, min(30, row_count // 20), row_count // 2000)


def _settings_for(offer: _Offer, items: Items, support: Support, demands: Demands) -> str:
    settings = [f"-M {_rounded_down(offer.rows / items.row_count)}"] * bool(offer.rows < support.rows)
    settings += [f"-C {_rounded_down(offer.score)}"] * bool(offer.score < demands.least)
    found = "one rule" if offer.rule_count == 1 else f"about {offer.rule_count} rules"
    weakness = "" if offer.is_telling else " Expect little from that, because the items hardly depend on each other."
    return f"Try {' '.join(settings)} for {found}.{weakness}"


def _row_name(items: Items) -> str:
    return "basket" if any(map(is_basket_column, items.header.attributes)) else "row"


def _rounded_down(value: float, digits: int = 2) -> str:
    return f"{Context(digits, ROUND_FLOOR).create_decimal(plain(value)).normalize():f}"
