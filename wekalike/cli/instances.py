"""wekalike weka.core.Instances"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from wekalike.cli.command import Command
from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError, excerpt, listing
from wekalike.core.numerics.arrays import Rows, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import READ_FILE, group, option, path
from wekalike.formats.arff.writer import arff_text, header_text, row_text
from wekalike.formats.output import STANDARD_STREAM, write_pieces
from wekalike.formats.reading import ReadOptions, read
from wekalike.reports.weka.instances import header_difference, summary_text

_ACTIONS = {"append": "FILE FILE", "merge": "FILE FILE", "headers": "FILE FILE", "randomize": "SEED FILE"}


class Instances(Command):
    """Print Weka's summary of a table, or work on whole tables.

    append puts the rows of the second file under those of the first, and merge puts their columns side by side.
    headers says whether two files have the same columns, and randomize shuffles the rows. Tables are written as ARFF.
    """

    usage = " | ".join(["FILE", *(f"{action} {arguments}" for action, arguments in _ACTIONS.items())])
    example = "wekalike weka.core.Instances datasets/iris.arff"
    positionals = ("argument",)

    argument: tuple[str, ...] = option("", (), "One word of the usage above.", READ_FILE, repeats=True)
    output: str | None = path("", "Write to this file, not to standard output.", writes=True)
    reading: ReadOptions = group(ReadOptions)

    @classmethod
    def name(cls) -> str:
        return "weka.core.Instances"

    def run(self, scheme: None) -> None:
        write_pieces(self.output, self._text())

    def _text(self) -> Iterable[str | bytes]:
        match self.argument:
            case [] if not sys.stdin.isatty():
                return summary_text(self._read(STANDARD_STREAM))
            case [file] if file not in _ACTIONS:
                return summary_text(self._read(file))
            case ["headers", first, second]:
                difference = header_difference(self._read(first).header, self._read(second).header)
                return [f"Headers don't match:\n{difference}\n" if difference else "Headers match\n"]
            case ["append", first, second]:
                return _appended(self._read(first), self._read(second))
            case ["merge", first, second]:
                return _table_text(_merged(self._read(first), self._read(second)))
            case ["randomize", seed, file]:
                random, data = JavaRandom(_seed(seed)), self._read(file)
                return _table_text(data.take(random.permutation(len(data))))
        raise UsageError(f"{self.name()} takes one of these: {self.usage}. For example: {self.example}")

    def _read(self, file: str) -> Dataset:
        return read(file, self.reading)


def _seed(word: str) -> int:
    if not word.removeprefix("-").isdecimal() or len(word) > 18:
        raise UsageError(f"The seed must be a whole number of at most 18 digits, not '{excerpt(word)}'.")
    return int(word)


def _table_text(data: Dataset) -> Iterable[str | bytes]:
    """Weka puts no blank line after @data here."""
    return chain([header_text(data.header)], row_text(data))


def _appended(first: Dataset, second: Dataset) -> Iterable[bytes]:
    if difference := header_difference(first.header, second.header):
        raise DataError(
            f"append needs two tables with the same columns and labels. {' '.join(difference.splitlines())}. "
            "Give both files the same header."
        )
    pairs = zip(first.attributes, second.attributes, strict=True)
    attributes = tuple(replace(later, date_format=earlier.date_format) for earlier, later in pairs)
    return chain(arff_text(first), row_text(second.with_header(attributes=attributes)))


def _merged(left: Dataset, right: Dataset) -> Dataset:
    if len(left) != len(right):
        raise DataError(
            f"merge needs two tables with the same number of rows, and these have {len(left)} and {len(right)}."
        )
    if shared := sorted(set(left.header.names) & set(right.header.names)):
        raise DataError(f"Both tables have columns named {listing(shared)}. Rename or remove them in one.")
    if left.is_weighted and right.is_weighted and (left.weights != right.weights).any():
        raise DataError("The two tables have different row weights. Remove them from one with convert --drop-weights.")
    relation, attributes = f"{left.header.relation}_{right.header.relation}", left.attributes + right.attributes
    return replace(
        left.with_header(relation=relation, attributes=attributes, class_index=None),
        cells=_side_by_side(left.cells, right.cells),
        weights=(left if left.is_weighted else right).weights,
    )


def _side_by_side(left: Rows, right: Rows) -> Rows:
    if not isinstance(left, SparseRows) and not isinstance(right, SparseRows):
        return np.hstack([left, right])
    first, second = SparseRows.of(left), SparseRows.of(right)
    return SparseRows.from_entries(
        np.concatenate([first.entry_rows(), second.entry_rows()]),
        np.concatenate([first.columns, second.columns + first.width]),
        np.concatenate([first.values, second.values]),
        (len(first), first.width + second.width),
    )
