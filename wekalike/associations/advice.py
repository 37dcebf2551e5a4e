"""Why a search found nothing, and which settings would find something."""

import math
from contextlib import suppress
from decimal import ROUND_FLOOR, Context

from wekalike.associations.items import Items
from wekalike.associations.miner import Lattice, Miner, TooManyItemsets
from wekalike.associations.rule_loops import measure
from wekalike.associations.rules import Demands, Ranking, RuleBuilder
from wekalike.associations.search import Cycle, Support
from wekalike.core.errors import excerpt
from wekalike.core.numbers import plain

_MOST_PAIRS = 500_000
_NO_ITEMS = (
    "No row holds any item. Check the file, and give receipts with --transactions or baskets with --from baskets."
)


def why_no_itemsets(items: Items, support: Support) -> str:
    counts = items.counts()
    if not counts.any():
        return _NO_ITEMS
    return (
        f"No item is in {support.rows} of the {items.row_count} rows. The commonest, "
        f"{excerpt(items.names[counts.argmax()])}, is in {counts.max()}. "
        f"Try -M {_rounded_down(counts.max() / items.row_count)} or less."
    )


def why_no_rules(items: Items, cycle: Cycle, demands: Demands, ranking: Ranking, metric: str) -> str:
    """The advice comes from a rule that was really found, so following it gives at least that one."""
    if not items.counts().any():
        return _NO_ITEMS
    rows, needed = items.row_count, cycle.support.rows
    builder = RuleBuilder(demands._replace(least=-math.inf), ranking, rows, 1, False, 1)

    def best_of(lattice: Lattice) -> tuple[float, int] | None:
        counts = builder.build(lattice)[0].counts
        return (measure(demands.metric, counts, rows)[0], counts[0, 2]) if len(counts) else None

    if best := best_of(cycle.lattice):
        return (
            f"No rule reaches {metric} {plain(demands.least)} at a support of {needed} of the {rows} rows. "
            f"The best has {_rounded_down(best[0], 3)}: try -C {_rounded_down(best[0])}, or a lower -M."
        )
    cause = f"No two items are together in {needed} of the {rows} rows."
    if len(cycle.lattice.levels) > 1:
        cause = f"The options that pick rules leave none at a support of {needed} of the {rows} rows."
    with suppress(TooManyItemsets):
        while needed > 1:
            needed //= 2
            if best := best_of(Miner(items, needed, _MOST_PAIRS).mine(needed, 2)):
                also = f" -C {_rounded_down(best[0])}" if best[0] < demands.least else ""
                return f"{cause} Try -M {_rounded_down(best[1] / rows)}{also}."
    if len(cycle.lattice.levels) > 1:
        return f"{cause} Loosen or remove them."
    return (
        f"{cause} A lower support would not help. "
        "Check that the rows hold several items each, and check any option that picks rules."
    )


def _rounded_down(value: float, digits: int = 2) -> str:
    return f"{Context(digits, ROUND_FLOOR).create_decimal(plain(value)).normalize():f}"
