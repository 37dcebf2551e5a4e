"""C4.5's pair of files: STEM.names declares the classes and columns, and STEM.data holds the rows."""

import os
import re
from collections.abc import Iterator, Sequence

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import LocatedError, excerpt, listing
from wekalike.core.limits import MOST_COLUMNS, TOO_WIDE
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.source import as_utf8, name_parts, open_bytes
from wekalike.formats.text.cells import NUMBER, scan_each

_FIELD = re.compile(r""" *+(?:"([^"]*+)"\.?|'([^']*+)'\.?|([^,:\t|]++))|\|.*""")
_NOT_PLAIN = re.compile(r"""["':\t|]""")


def read_c45(source: str, encoding: str | None) -> Dataset:
    """`source` is either file, or another file of rows with the same stem, such as STEM.test."""
    stem, ending = os.path.splitext(source)
    names_file, data_file = (source, stem + ".data") if ending.lower() == ".names" else (stem + ".names", source)
    declared, class_index = _declarations(names_file, encoding)
    lines, rows = [], []
    for line, fields in _lines(data_file, encoding):
        if len(fields) != len(declared):
            problem = f"the row has {len(fields)} values, and {names_file} declares {len(declared)}. Make them agree."
            raise LocatedError(problem, data_file, line)
        lines.append(line)
        rows.append(fields)
    texts = list(zip(*rows, strict=True)) or [()] * len(declared)
    columns = [(a, _values(a, own, data_file, lines)) for a, own in zip(declared, texts, strict=True) if a]
    data = Dataset.from_columns(name_parts(source)[0], columns)
    position = sum(map(bool, declared[:class_index]))
    return data.select([*data.with_class(position).header.inputs, position])


def _lines(file: str, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each line that has fields, with its number. A final full stop is not part of the last field."""
    with open_bytes(file) as stream, as_utf8(stream, file, encoding) as text:
        for number, line in enumerate(text.read().decode(errors="replace").split("\n"), 1):
            found = map("".join, _FIELD.findall(line)) if _NOT_PLAIN.search(line) else line.split(",")
            if fields := list(filter(None, map(str.strip, found))):
                fields[-1] = fields[-1].removesuffix(".").rstrip()
                if fields := fields if fields[-1] else fields[:-1]:
                    yield number, fields


def _declarations(file: str, encoding: str | None) -> tuple[list[Attribute | None], int]:
    """Each column of the rows, with None for one that is to be dropped, and the place of the class."""
    declared: dict[str, Attribute | None] = {}
    lines = _lines(file, encoding)
    classes = next(lines, (0, []))[1]
    for line, (name, *words) in lines:
        if not words or name in declared:
            problem = "is declared twice" if words else "is not followed by continuous, ignore or a list of labels"
            advice = "Correct it. If this file only describes the data, name the .data file."
            raise LocatedError(f"'{excerpt(name)}' {problem}. {advice}", file, line)
        if len(declared) == MOST_COLUMNS:
            raise LocatedError(TOO_WIDE, file, line)
        if len(words) == 1 and words[0].startswith(("continuous", "ignore", "label")):
            declared[name] = Attribute(name) if words[0].startswith("continuous") else None
        else:
            declared[name] = Attribute(name, "nominal", tuple(dict.fromkeys(words)))
    if not declared:
        raise LocatedError("this declares no columns. After the classes, write lines like: age: continuous.", file)
    if len(classes) == 1 and declared.get(classes[0]):
        return list(declared.values()), list(declared).index(classes[0])
    name = "Class"
    while name in declared:
        name += "_"
    return [*declared.values(), Attribute(name, "nominal", tuple(dict.fromkeys(classes)))], len(declared)


def _values(attribute: Attribute, texts: Sequence[str], file: str, lines: list[int]) -> Floats:
    meanings = {label: float(code) for code, label in enumerate(attribute.labels)}
    if attribute.is_numeric:
        numbers, findings = scan_each(distinct := list(set(texts)), ord("."))
        pairs = zip(distinct, numbers.tolist(), (findings & NUMBER).tolist(), strict=True)
        meanings = {text: number for text, number, is_number in pairs if is_number}
    meanings["?"] = np.nan
    try:
        return np.fromiter(map(meanings.__getitem__, texts), np.float64, len(texts))
    except KeyError as stranger:
        (text,), wanted = stranger.args, f"among {listing(attribute.labels)}" if attribute.labels else "a number"
        problem = f"'{excerpt(text)}' is not {wanted}. Correct it, or write ? for a missing value."
        raise LocatedError(problem, file, lines[texts.index(text)], attribute.name) from None
