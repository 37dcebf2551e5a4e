"""Many files read as one table, each by the worker that will keep its rows."""

import glob
import os
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.ids import JUDGED_ROWS, could_be_id, is_id
from wekalike.core.data.matching import conform
from wekalike.core.data.statistics import column_sums
from wekalike.core.errors import DataError, LocatedError, UsageError, listing
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.parts import PartedRows, Parts
from wekalike.core.parallel.workers import current_workers
from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.source import is_pattern, natural_order


class _Summary(NamedTuple):
    header: Header
    size: int
    known: dict[str, int]  # how many values each column has


def read_parts(pattern: str, options: ReadOptions) -> PartedRows:
    """The files in the order of their names, with numbers in them counted as numbers.

    Kinds are judged as in the joined file. For that, labels and the first values of a likely id travel, but no rows.
    """
    if options.sample is not None:
        raise UsageError("--sample draws from one file, and this run reads parts. Remove it, or join the files.")
    paths = sorted(glob.glob(pattern if is_pattern(pattern) else glob.escape(pattern)), key=natural_order)
    if not paths:
        raise LocatedError("no file has this name. Check the path.", pattern)

    def read_all(like: Header | None) -> tuple[Parts[Dataset], list[_Summary]]:
        parts = current_workers().place(_read_part, [(os.path.abspath(path), options, like) for path in paths])
        return parts, parts.map(_summarise)

    parts, summaries = read_all(None)
    header, agreed = _joined_header(paths, summaries)
    if not agreed:  # a column looked like numbers in one part and text in another, or its values were spelled otherwise
        parts, summaries = read_all(header)
        header = _joined_header(paths, summaries)[0]
    header = _with_text_judged(header, parts, summaries)
    sizes, known = [summary.size for summary in summaries], _known_counts(summaries)
    header = _with_ids_judged(header, parts, sizes, known)
    return PartedRows(header, sizes, parts.derive(_conform_part, header))


def _read_part(task: tuple[str, ReadOptions, Header | None]) -> Dataset:
    return read(*task)


def _summarise(data: Dataset) -> _Summary:
    known = column_sums(data.with_weights(np.ones(len(data)))).weight.astype(np.int64).tolist()
    return _Summary(data.header.without_text_values(), len(data), dict(zip(data.header.names, known, strict=True)))


def _known_counts(summaries: list[_Summary]) -> dict[str, int]:
    return {name: sum(summary.known[name] for summary in summaries) for name in summaries[0].known}


def _conform_part(data: Dataset, header: Header) -> Dataset:
    conformed = conform(data, header)
    return replace(conformed, header=replace(conformed.header, relation=header.relation))


def _joined_header(paths: list[str], summaries: list[_Summary]) -> tuple[Header, bool]:
    """The columns of the whole table, and whether every part was read as they say."""
    first = summaries[0].header
    versions: dict[str, list[Attribute]] = {name: [] for name in first.names}
    for path, (header, _, known) in zip(paths, summaries, strict=True):
        if differing := sorted(set(header.names) ^ set(first.names)):
            raise DataError(
                f"{path} and {paths[0]} differ in the columns {listing(differing)}. Give every part the same columns."
            )
        for attribute in header.attributes:
            if known[attribute.name] or attribute.labels:
                versions[attribute.name].append(attribute)
    attributes, agreed = [], True
    for attribute in first.attributes:
        found = versions[attribute.name] or [attribute]
        kinds, spellings = {each.kind for each in found}, {each.spelling for each in found}
        if not found[0].stated and _units_clash({each.unit for each in found}):
            kinds |= {"string"}
        agreed &= len(spellings) == 1 and (len(kinds) == 1 or kinds == {"nominal", "string"})
        labels = tuple(dict.fromkeys(label for version in found for label in version.labels))
        kind = found[0].kind if len(kinds) == 1 else "nominal"
        unit = found[0].unit if len({each.unit for each in found}) == 1 else None
        spelling = max(spellings) if len(kinds) == 1 else ""
        attributes.append(replace(found[0], kind=kind, labels=labels, spelling=spelling, unit=unit))
    return replace(first, attributes=tuple(attributes)), agreed


def _units_clash(units: set[str | None]) -> bool:
    """As in one file, 5% beside 0.05 or $5 beside €5 makes a column text."""
    return len(units - {None, ""}) > 1 or units >= {"%", ""}


def _with_text_judged(header: Header, parts: Parts[Dataset], summaries: list[_Summary]) -> Header:
    """Labels or free text, as all the values show. What is all different in each part may repeat between them."""
    from wekalike.formats.text.label_survey import MOST_INFERRED_LABELS, LabelSurvey

    surveys = {a.name: LabelSurvey(False) for a in header.attributes if a.inferred and not (a.is_numeric or a.stated)}
    for number, (own, _, known) in enumerate(summaries):
        open_ones = [each for each in own.attributes if each.name in surveys and not surveys[each.name].too_many]
        names = [each.name for each in open_ones if each.is_string]
        (texts,) = parts.only(number).map(_texts, names, MOST_INFERRED_LABELS + 1) if names else [{}]
        for each in open_ones:
            surveys[each.name].add(list(texts.get(each.name, each.labels)), known[each.name])

    def judged(attribute: Attribute) -> Attribute:
        if (survey := surveys.get(attribute.name)) is None:
            return attribute
        if survey.is_free_text:
            return replace(attribute, kind="string", labels=())
        return replace(attribute, kind="nominal", labels=survey.merged()[1])

    return replace(header, attributes=tuple(map(judged, header.attributes)))


def _texts(data: Dataset, names: list[str], most: int) -> dict[str, tuple[str, ...]]:
    return {each.name: each.labels[:most] for each in data.attributes if each.name in names}


def _with_ids_judged(header: Header, parts: Parts[Dataset], sizes: list[int], known: dict[str, int]) -> Header:
    """Ids and empty columns become text, and every kind counts as stated, so that no part is judged by itself."""
    suspects = [
        each
        for each in header.attributes
        if could_be_id(each) and (each.is_numeric or 10 * len(each.labels) > min(known[each.name], JUDGED_ROWS))
    ]
    ids: set[str] = set()
    if suspects:
        shape, heads = Header("", tuple(suspects)), []
        for number, before in enumerate(accumulate(sizes[:-1], initial=0)):
            if before < JUDGED_ROWS:
                heads += parts.only(number).map(_first_cells, shape, JUDGED_ROWS - before)
        head = Dataset(shape, cells := np.concatenate(heads), np.ones(len(cells)))
        ids = {each.name for index, each in enumerate(suspects) if is_id(head, index)}

    def judged(attribute: Attribute) -> Attribute:
        if attribute.inferred and not known[attribute.name]:
            return replace(attribute, kind="string", labels=(), carried=True, is_blank=True)
        if attribute.name in ids:
            return replace(attribute, kind="string", labels=())
        return replace(attribute, stated=True)

    return replace(header, attributes=tuple(map(judged, header.attributes)))


def _first_cells(data: Dataset, shape: Header, count: int) -> Floats:
    return conform(data.take(slice(count)), shape).matrix()
