"""Rules as support against confidence by lift, and as a table."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wekalike.associations.model import Findings, ItemsetModel, Listing
from wekalike.core.numbers import fixed, plain, short
from wekalike.core.text_table import TextTable
from wekalike.pictures import marks
from wekalike.pictures.gallery import MOST_TABLE_ROWS, Gallery, Picture, refuse_columns
from wekalike.reports.association import AssociationReport

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLES = {"premise": "If", "consequent": "Then", "items": "Items", "size": "Size", "count": "Rows"}
_DECIMALS = {"support": 4, "confidence": 3, "lift": 2, "leverage": 4, "conviction": 2}
_MOST_BARS = 20


def gallery(report: AssociationReport, columns: str | None) -> Gallery:
    refuse_columns(columns)
    info, found = report.run.info, report.run.model.findings
    facts = {"Rows": f"{found.row_count:,}", "Minimum support": short(found.minimum_support, 6)}
    if isinstance(report.run.model, ItemsetModel):
        table = _table(found, found.itemset_listings())
        what, meaning = "Itemsets", f"{report.run.model.kind} itemsets"
        picture = Picture("itemsets", "Commonest itemsets", partial(_draw_itemsets, found))
    else:
        table = _table(found, [found.rule_listing()])
        what, meaning = "Rules", f"rules with a {found.metric} of at least {plain(found.minimum_metric)}"
        caption = "Each point is a rule. Support is how often it applies, confidence how often it is right, and lift "
        caption += "how many times more often than by chance." + marks.sample_note(found.rule_count, "rules")
        picture = Picture("rules", "Support against confidence", partial(_draw_rules, found), caption)
    facts["Scheme"] = report.run.trained.scheme.brief()
    return Gallery(f"{what} in {info.relation}", f"{table.total:,}", meaning, facts, [picture], {what: table})


def _table(found: Findings, listings: list[Listing]) -> TextTable:
    """The ranking comes first, so that a reader can sort back to it."""
    sets, figures = list(listings[0].sets), [key for key in listings[0].figures if key in _TITLES or key in _DECIMALS]
    rows: list[list[str]] = []
    for listing in listings:
        for row in range(min(len(listing.figures["count"]), MOST_TABLE_ROWS - len(rows))):
            items = [_items(found, listing.sets[key][row].tolist()) for key in sets]
            rows.append([str(len(rows) + 1), *items, *(_figure(key, listing.figures[key][row]) for key in figures)])
    titles = ["#", *(_TITLES.get(key, key.capitalize()) for key in sets + figures)]
    total = sum(len(listing.figures["count"]) for listing in listings)
    return TextTable(titles, rows, ">" + "<" * len(sets) + ">" * len(figures), searchable=True, total=total)


def _items(found: Findings, members: list[int]) -> str:
    return ", ".join(found.item_names[item] for item in members if item >= 0)


def _figure(key: str, value: float) -> str:
    return "∞" if math.isnan(value) else fixed(value, _DECIMALS[key]) if key in _DECIMALS else str(value)


def _draw_rules(found: Findings, figure: Figure) -> None:
    figures, axes = found.rule_listing().figures, figure.add_subplot()
    axes.set(xlabel="Support (share of the rows)", ylabel="Confidence")
    if not found.rule_count:
        axes.text(0.5, 0.5, "No rules were found", ha="center")
        return
    shown = marks.some_rows(found.rule_count)
    shown = shown[np.argsort(figures["lift"][shown], kind="stable")]  # high lift on top
    support, confidence, lift = (figures[key][shown] for key in ("support", "confidence", "lift"))
    size = 2 * marks.point_size(len(shown))
    points = axes.scatter(support, confidence, size, lift, cmap="viridis_r", rasterized=len(shown) > 1000)
    points.set(edgecolor="#333333", linewidth=0.3)
    if support.max() > 50 * support.min():
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.grid()
    figure.colorbar(points, label="Lift")


def _draw_itemsets(found: Findings, figure: Figure) -> None:
    best = [(sets, row) for sets in found.itemsets for row in np.argsort(-sets.counts, kind="stable")[:_MOST_BARS]]
    best = sorted(best, key=lambda pair: -pair[0].counts[pair[1]])[:_MOST_BARS]
    figure.set_size_inches(6.4, 1.2 + 0.25 * len(best))
    axes = figure.add_subplot()
    axes.barh(range(len(best)), [sets.counts[row] for sets, row in best], color=marks.colour(0))
    axes.set_yticks(range(len(best)), [marks.label(_items(found, s.members[row].tolist()), 40) for s, row in best])
    axes.invert_yaxis()
    axes.set_xlabel("Rows")
    axes.grid(axis="x")
