"""Two-valued columns of a pattern file and a probe file, as cells of -1 and 1."""

from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import as_labels, recode
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import DataError, listing, suggestion
from wekalike.core.limits import require_memory
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats


class BinaryPatterns(NamedTuple):
    attributes: tuple[Attribute, ...]  # the first label is -1 and the second 1
    patterns: Floats
    probes: Floats  # 0 where unknown
    pattern_names: list[str]
    probe_ids: Dataset  # the probes' own id columns, if they have any

    def table(self, states: Floats) -> Dataset:
        """States in the files' own values, after the probes' ids."""
        known = np.array([len(attribute.labels) > 1 for attribute in self.attributes])
        codes = np.where(states < 0, 0.0, np.where(known, 1.0, np.nan))
        header = Header("restored", self.probe_ids.attributes + self.attributes)
        return Dataset(header, np.hstack([self.probe_ids.matrix(), codes]), np.ones(len(states)))


def two_valued_cells(patterns: Dataset, probes: Dataset, ids: str | None) -> BinaryPatterns:
    """Probe columns are found by name. The first id column names the patterns."""
    for data, what in ((patterns, "pattern"), (probes, "probe")):
        if not len(data):
            raise DataError(f"The {what} file has no rows. Give it a row for each {what}.")
    id_columns = patterns.header.find_columns(ids) if ids else _name_columns(patterns)
    columns = [index for index in range(len(patterns.attributes)) if index not in id_columns]
    if len(columns) < 2:
        raise DataError("A pattern needs at least two cells. Give a column for each cell, and a row for each pattern.")
    require_memory(40 * len(columns) * (len(patterns) + len(probes)), "Recalling so many probes", "Split the file.")
    sources = positions_by_name(patterns.header.names, probes.header.names)
    attributes, stored, asked = [], np.empty((len(columns), len(patterns))), np.empty((len(columns), len(probes)))
    for cell, index in enumerate(columns):
        if (source := sources[index]) is None:
            name = patterns.attributes[index].name
            hint = suggestion(name, (each for i, each in enumerate(probes.header.names) if i not in sources))
            raise DataError(
                f"The probes lack the column '{name}'.{hint} Add it, or give it to --id if it is not part of the "
                "pattern."
            )
        attribute, stored[cell], asked[cell] = _signs(_labelled(patterns, index), _labelled(probes, source))
        attributes.append(attribute)
    used = {sources[index] for index in columns}
    probe_ids = probes.select(index for index in range(len(probes.attributes)) if index not in used)
    return BinaryPatterns(
        _completed(attributes), stored.T.copy(), asked.T.copy(), _names(patterns, id_columns), probe_ids
    )


def _name_columns(patterns: Dataset) -> list[int]:
    """Text, and labels that differ in each of three or more rows, can only be names."""
    found = []
    for index, attribute in enumerate(patterns.attributes):
        count = len(attribute.labels) and len(_labelled(patterns, index)[0].labels)
        if attribute.carried or (count > 2 and (attribute.is_string or count == len(patterns))):
            found.append(index)
    if found:
        notice(
            "These columns are used to name the patterns, and are not part of them: "
            f"{listing(patterns.attributes[index].name for index in found)}."
        )
    return found


def _labelled(data: Dataset, index: int) -> tuple[Attribute, Floats]:
    """Of more than two labels, only those that occur."""
    attribute, codes = as_labels(data.attributes[index], data.column(index), "nominal")
    if len(attribute.labels) <= 2:
        return attribute, codes
    used = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(attribute.labels)) > 0
    labels = tuple(compress(attribute.labels, used))
    return Attribute(attribute.name, "nominal", labels), recode(codes, np.cumsum(used) - 1)


def _signs(pattern: tuple[Attribute, Floats], probe: tuple[Attribute, Floats]) -> tuple[Attribute, Floats, Floats]:
    """A column that is the same in all patterns may show its second value only in the probes."""
    (attribute, stored), (probe_attribute, asked) = pattern, probe
    if np.isnan(stored).any():
        row = np.isnan(stored).argmax() + 1
        raise DataError(
            f"Pattern {row} has no value in column '{attribute.name}'. Fill it in: only probes may have gaps."
        )
    labels, places = list(attribute.labels), []
    for label, place in zip(probe_attribute.labels, positions_by_name(probe_attribute.labels, labels), strict=True):
        places.append(len(labels) if place is None else place)
        labels += [label] * (place is None)
    if len(labels) > 2:
        raise DataError(
            f"Column '{attribute.name}' has the values {listing(labels, 5)}, and a cell takes only two. "
            "Correct it, write ? for an unknown cell, or give the column to --id if it is not part of the pattern."
        )
    signs = np.nan_to_num(2 * recode(asked, places) - 1)
    return Attribute(attribute.name, "nominal", tuple(labels)), 2 * stored - 1, signs


def _completed(attributes: list[Attribute]) -> tuple[Attribute, ...]:
    """A column that shows one value borrows the other from the columns that share it."""
    pairs = Counter(attribute.labels for attribute in attributes if len(attribute.labels) == 2).most_common()
    opposites = {one: other for pair, _ in reversed(pairs) for one, other in (pair, pair[::-1])}
    return tuple(
        Attribute(a.name, "nominal", (a.labels[0], opposites[a.labels[0]]))
        if len(a.labels) == 1 and a.labels[0] in opposites
        else a
        for a in attributes
    )


def _names(patterns: Dataset, id_columns: list[int]) -> list[str]:
    if not id_columns:
        return [str(row + 1) for row in range(len(patterns))]
    attribute, codes = _labelled(patterns, id_columns[0])
    return [attribute.labels[int(code)] if code == code else str(row + 1) for row, code in enumerate(codes.tolist())]
