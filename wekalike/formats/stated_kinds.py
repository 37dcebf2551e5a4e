"""The columns whose kind the user gave, so that none of them is taken for an id."""

from dataclasses import replace

from wekalike.core.data import Header
from wekalike.formats.read_options import ReadOptions


def with_stated_kinds(header: Header, reading: ReadOptions) -> Header:
    ranges = [reading.numeric, reading.nominal, reading.string, *(each.partition(":")[0] for each in reading.labels)]
    stated = {index for names in ranges if names for index in header.find_columns(names)}
    if not stated:
        return header
    attributes = (replace(each, stated=True) if i in stated else each for i, each in enumerate(header.attributes))
    return replace(header, attributes=tuple(attributes))
