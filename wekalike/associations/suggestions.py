"""Saved rules applied to new baskets: the items that each is likely to gain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wekalike.associations.listing import texts
from wekalike.associations.model import Findings
from wekalike.associations.slots import first_slots, list_codes, slot_labels
from wekalike.associations.suggestion_loops import suggest
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import truth_of
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import DataError, listing
from wekalike.core.limits import require_memory
from wekalike.core.monitor import notice, progress
from wekalike.core.numerics.arrays import Floats, Ints, SmallInts, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.formats.baskets import is_basket_column

_BLOCK_TRIALS = 2**26


def suggestions(found: Findings, baskets: Dataset, ids: Dataset, most: int, rank_by: str = "confidence") -> Dataset:
    """Up to `most` rows for each basket, the best by `rank_by` first. A basket that gets none keeps one empty row."""
    if not found.rule_count:
        raise DataError(
            "The model holds no rules to suggest from. Train it again with a lower -C or -M, and no --itemsets."
        )
    order = _best_first(found, rank_by)
    codes, groups = _match_items(found, baskets.header)
    contents = list_codes(baskets, first_slots(baskets.header), codes)
    keys = _best_keys(found, order, contents, groups, min(most, len(found.item_names)))
    given = keys < found.rule_count * len(groups)
    rows, ranks = np.nonzero(given | (np.arange(keys.shape[1]) == 0))
    given = given[rows, ranks]
    places, items = np.divmod(np.where(given, keys[rows, ranks], 0), len(groups))
    rules, figures = order[places], found.rule_listing().figures
    used = np.bincount(rules, minlength=found.rule_count) > 0
    reasons = Attribute("because", "string", tuple(texts(found.listed(found.premises[used]))))
    columns: list[tuple[Attribute, Floats | Ints]] = [
        (Attribute("rank"), ranks + 1),
        (Attribute("suggestion", "string", found.item_names), items),
        *((Attribute(name), figures[name][rules]) for name in ("confidence", "lift", "support")),
        (reasons, (used.cumsum() - 1)[rules]),
    ]
    named = [(attribute, ids.column(index)[rows]) for index, attribute in enumerate(ids.attributes)]
    return Dataset.from_columns("suggestions", named + [(a, np.where(given, values, np.nan)) for a, values in columns])


def _best_first(found: Findings, rank_by: str) -> Ints:
    """A rule with several items on its right has the lift of them together, which overstates that of each.

    So it comes after the rules for single items: after all of them by lift, and after its equals by confidence.
    """
    several, confidence = (found.consequents >= 0).sum(axis=1) > 1, found.measure("confidence")
    return np.lexsort((-confidence, -found.measure("lift"), several) if rank_by == "lift" else (several, -confidence))


def _best_keys(found: Findings, order: Ints, contents: tuple[Ints, SmallInts], groups: Ints, most: int) -> Ints:
    """For each basket, rule * codes + item for its best suggestions, with the rules taken in `order`."""
    (starts, items), count = contents, len(contents[0]) - 1
    premises, consequents = found.premises[order], found.consequents[order]
    popularity = np.append(np.bincount(items, minlength=len(groups)), len(items) + 1)
    triggers = np.take_along_axis(premises, popularity[premises].argmin(axis=1, keepdims=True), axis=1)[:, 0]
    index = starts_of(np.bincount(triggers, minlength=len(groups))), np.argsort(triggers, kind="stable")
    require_memory(80 * count * most, "Listing the suggestions", "Ask for fewer, or split the file.")
    keys = np.full((count, most), found.rule_count * len(groups))

    def fill(rows: slice) -> None:
        suggest(starts[rows.start : rows.stop + 1], items, premises, consequents, *index, groups, keys[rows])
        step.advance(rows.stop - rows.start)

    with progress("Applying rules", count) as step:
        parallel_map(fill, blocks(count, _BLOCK_TRIALS // found.rule_count + 1))
    return keys


def _match_items(found: Findings, header: Header) -> tuple[SmallInts, Ints]:
    """The code of each slot of the new data, and for each code the group of those that exclude each other.

    Codes are items, and then one for each column, for its labels that no rule mentions.
    """
    by_column: dict[str, list[int]] = defaultdict(list)
    for item, name in enumerate(found.item_columns):
        by_column[name].append(item)
    sources, firsts = positions_by_name(list(by_column), header.names), first_slots(header)
    if not any(map(is_basket_column, header.attributes)):
        _check_columns(found, {name for name, source in zip(by_column, sources, strict=True) if source is None})
    codes = np.full(firsts[-1], -1, np.int32)
    groups = np.arange(len(found.item_names) + len(by_column))
    for other, (items, source) in enumerate(zip(by_column.values(), sources, strict=True), len(found.item_names)):
        labels = slot_labels(header.attributes[source]) if source is not None else ()
        known = [found.item_labels[item] for item in items]
        matched = [other if match is None else items[match] for match in _match_labels(labels, known)]
        if found.item_alone[items[0]] and truth_of(known[0]):  # what is not bought yet may still be
            matched = [-1 if code == other else code for code in matched]
        codes[firsts[source or 0] :][: len(labels)] = matched
        groups[items] = other
    return codes, groups


def _match_labels(labels: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """By name, or by truth when both sides hold only spellings of true and false."""
    by_truth = {truth_of(label): position for position, label in enumerate(known)}
    if None in by_truth or len(by_truth) < len(known) or None in map(truth_of, labels):
        return positions_by_name(labels, known)
    return [by_truth.get(truth_of(label)) for label in labels]


def _check_columns(found: Findings, lacking: set[str]) -> None:
    needed = dict.fromkeys(
        found.item_columns[item] for item in np.flatnonzero(np.bincount(found.premises[found.premises >= 0]))
    )
    if lacking.issuperset(needed):
        raise DataError(
            f"The new data has none of the columns in the rules' premises: {listing(needed)}. "
            "For baskets, add --transactions ORDER,ITEM or --from baskets."
        )
    if names := [name for name in needed if name in lacking]:
        notice(f"The new data lacks {listing(names)}, so the rules that need them are not applied.")
