"""Many files read as one table, each by the worker that will keep its rows."""

import glob
import os
import re
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.matching import conform
from wekalike.core.errors import DataError, LocatedError, UsageError, listing
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.parallel.workers import current_workers
from wekalike.formats.reading import ReadOptions, read

Summary = tuple[Header, int, set[str]]  # a part's columns, its row count, and the columns that have no value


def is_pattern(source: str) -> bool:
    return glob.escape(source) != source and "://" not in source and not os.path.exists(source)


def read_parts(pattern: str, options: ReadOptions) -> PartedRows:
    """The files in the order of their names, with numbers in them counted as numbers. Only headers travel."""
    if options.sample is not None:
        raise UsageError("--sample draws from one file, and this run reads parts. Remove it, or join the files.")
    paths = sorted(glob.glob(pattern if is_pattern(pattern) else glob.escape(pattern)), key=_natural_order)
    if not paths:
        raise LocatedError("no file has this name. Check the path.", pattern)
    like = None
    while True:
        parts = current_workers().place(_read_part, [(os.path.abspath(path), options, like) for path in paths])
        summaries = parts.map(_summarise)
        header = _joined_header(paths, summaries)
        kinds = {attribute.name: attribute.kind for attribute in header.attributes}
        if like or all(a.kind == kinds[a.name] for part, _, _ in summaries for a in part.attributes):
            return PartedRows(header, [size for _, size, _ in summaries], parts.derive(_conform_part, header))
        like = header  # a column that looked numeric in one part is text in another, so read them all as text


def _natural_order(path: str) -> list[str | int]:
    return [int(piece) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", path)]


def _read_part(task: tuple[str, ReadOptions, Header | None]) -> Dataset:
    return read(*task)


def _summarise(data: Dataset) -> Summary:
    empty = {a.name for i, a in enumerate(data.attributes) if a.is_numeric and np.isnan(data.column(i)).all()}
    return data.header.without_text_values(), len(data), empty


def _conform_part(data: Dataset, header: Header) -> Dataset:
    conformed = conform(data, header)
    return replace(conformed, header=replace(conformed.header, relation=header.relation))


def _joined_header(paths: list[str], summaries: list[Summary]) -> Header:
    first = summaries[0][0]
    versions: dict[str, list[Attribute]] = {name: [] for name in first.names}
    for path, (header, _, empty) in zip(paths, summaries, strict=True):
        if differing := sorted(set(header.names) ^ set(first.names)):
            raise DataError(f"{path} and {paths[0]} differ in the columns {listing(differing)}. Make them agree.")
        for attribute in header.attributes:
            if attribute.name not in empty:
                versions[attribute.name].append(attribute)
    attributes = []
    for attribute in first.attributes:
        found = versions[attribute.name] or [attribute]
        kinds = {version.kind for version in found}
        kind = found[0].kind if len(kinds) == 1 else "nominal"
        labels = dict.fromkeys(label for version in found for label in version.labels)
        attributes.append(replace(found[0], kind=kind, labels=tuple(labels)))
    return replace(first, attributes=tuple(attributes))
