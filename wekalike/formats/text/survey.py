"""Each column's kind, judged on all its values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Header
from wekalike.core.errors import DataError, excerpt, listing
from wekalike.core.limits import MOST_LABELS
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.formats.names import filled_in
from wekalike.formats.overrides import wanted_kinds
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text import cells
from wekalike.formats.text.cells import Marks, Piece, Scan, UntypedTable, holds_text, scan, scan_each, unit_in
from wekalike.formats.text.date_survey import AMBIGUOUS, DateSurvey
from wekalike.formats.text.label_survey import LabelSurvey

_POINT, _COMMA = b".,"
INDEX_NAMES = ("", "Unnamed: 0")


class Ambiguous(DataError):
    """Values that can be read two ways. Later rows may still settle it."""


class Plan(NamedTuple):
    """How to read the table. The dictionaries are by a column's position in the file."""

    attributes: dict[int, Attribute]
    marks: Marks
    codes: dict[int, dict[str, int]]  # of the nominal columns whose labels are all known
    spellings: dict[int, str]


class Survey:
    def __init__(self, table: UntypedTable, options: ReadOptions, like: Header | None) -> None:
        self.table, self.options, self.like = table, options, like
        self.names = filled_in(table.names)
        self.wanted = {**table.declared, **wanted_kinds(self.names, options, like)}
        for index, declared in table.declared.items():
            if declared.kind == "date" == (self.wanted[index] or Attribute("")).kind and not options.date_format:
                self.wanted[index] = declared  # its pattern shows all that its values hold
        if like is not None:  # a column that the model does not know is text, which cannot be wrong
            for index, name in enumerate(table.names):
                self.wanted.setdefault(index, Attribute(name, "string", inferred=True) if name else None)
        width = len(self.names)
        self.as_numbers, self.as_labels = np.ones(width, np.bool_), np.ones(width, np.bool_)
        for index, attribute in self.wanted.items():
            self.as_numbers[index] = attribute is not None and attribute.kind == "numeric"
            self.as_labels[index] = attribute is not None and attribute.kind != "numeric"
        mark = {"point": _POINT, "comma": _COMMA}.get(options.decimal_mark or "", 0)
        self.marks = np.full(width, mark, np.uint8)
        self._start()
        if 0 not in self.wanted and self._starts_with_index():
            self.wanted[0], self.as_numbers[0] = Attribute(self.names[0], "string"), False

    def _starts_with_index(self) -> bool:
        """pandas and R put row numbers first, without a name. In a sorted table they would give the class away."""
        first, *others = self.table.names
        if first not in INDEX_NAMES or not others or not all(others[:-1]) or not others[0]:
            return False
        values = next((self.scan(piece) for piece in self.table.pieces()), None)
        if values is None or 0 in values.labels:
            return False
        return len(np.unique(numbers := values.values[0])) == len(numbers) and bool((numbers % 1 == 0).all())

    def _start(self) -> None:
        self.piece_sizes: list[int] = []
        self.findings = np.zeros(len(self.names), np.int64)
        self.labels: dict[int, LabelSurvey] = {}
        self.dates: dict[int, DateSurvey] = {}
        self.merged: dict[int, tuple[str, str]] = {}
        self._read_as_numbers = np.zeros(len(self.names), np.bool_)

    def scan(self, piece: Piece, marks: Marks | None = None) -> Scan:
        marks = self.marks if marks is None else marks
        drop_empty = not self.table.keeps_empty_rows
        find_merged = not self.piece_sizes  # in the first batch of pieces only, since it slows reading
        missing = self.options.missing
        return scan(piece.split(), self.as_numbers, self.as_labels, marks, missing, drop_empty, find_merged)

    def add(self, piece: Piece, found: Scan) -> dict[int, dict[str, Floats]]:
        """Take in the next piece. Return the readings of its date columns' labels."""
        self.piece_sizes.append(piece.size)
        self.merged = found.merged | self.merged
        before = self.findings
        self.findings = before | found.findings
        mixed = self.findings & (cells.POINT | cells.COMMA) == cells.POINT | cells.COMMA
        for index in np.flatnonzero(~self.as_labels & ((found.findings & cells.TEXT != 0) | mixed)).tolist():
            raise self._not_a_number(piece, index, _COMMA if before[index] & cells.COMMA else self.marks[index])
        as_numbers = found.findings != 0
        as_numbers[list(found.labels)] = False
        self._read_as_numbers |= as_numbers
        readings = {index: self._add_text(piece, index, found) for index in found.labels}
        return {index: reading for index, reading in readings.items() if reading}

    def _add_text(self, piece: Piece, index: int, found: Scan) -> dict[str, Floats]:
        wanted, labels = self.wanted.get(index), found.labels[index]
        if wanted is None or wanted.kind == "date":
            if index not in self.dates:
                self.dates[index] = self._date_survey(wanted)
            dates = self.dates[index]
            readings = dates.add(labels)
            if wanted:
                if dates.fitting == []:
                    advice = "Correct it, or give the format with --date-format, such as dd/MM/yyyy."
                    raise self._fault(piece, index, dates.misfit, f"is not a date like the others. {advice}")
                return readings
        else:
            readings = {}
        if wanted and wanted.labels:
            if strangers := set(labels).difference(wanted.labels):
                label = next(label for label in labels if label in strangers)
                problem = f"is not among the labels ({listing(wanted.labels)}). Correct it, or add it to --labels."
                raise self._fault(piece, index, label, problem)
        elif self.like is None and (wanted is None or wanted.is_nominal):
            if index not in self.labels:
                self.labels[index] = LabelSurvey(wanted is not None and wanted.is_nominal)
            self.labels[index].add(labels, found.known[index])
            if len(self.labels[index].codes) > MOST_LABELS:
                raise self.table.fault(f"there are more than {MOST_LABELS} labels. Use --string.", None, index)
        return readings

    def _date_survey(self, wanted: Attribute | None) -> DateSurvey:
        patterns = [self.options.date_format] if self.options.date_format else []
        if wanted and not wanted.inferred and not wanted.date_format.startswith("yyyy-MM-dd"):
            patterns.append(wanted.date_format)
        return DateSurvey(patterns, self.options.date_order, wanted is not None)

    def must_start_over(self) -> bool:
        """True when text turned up in a column that some pieces had read as numbers, whose labels are now needed."""
        words = cells.MISSING_WORD | cells.EMPTY_TEXT
        only_words = (self.findings & ~(words | cells.DECLARED_TEXT) == 0) & (self.findings != 0)
        text = self.as_labels & self.as_numbers & (holds_text(self.findings) | only_words)
        numbers = self.as_labels & self.as_numbers & ~text
        late_numbers = [index for index in self.labels if numbers[index]]  # codes, until a fraction came
        if not (text & self._read_as_numbers).any() and not late_numbers:
            return False
        self.as_numbers, self.as_labels = self.as_numbers & ~text, self.as_labels & ~numbers
        self._start()
        return True

    def plan(self) -> Plan:
        plan = Plan({}, self._decimal_marks(), {}, self._date_spellings())
        findings, marks = self.findings.tolist(), plan.marks.tolist()
        units = {found: unit_in(found) for found in set(findings)}
        for index, name in enumerate(self.names):
            wanted, labels = self.wanted.get(index), self.labels.get(index)
            if wanted is None and (index in self.wanted or self._is_void(index)):
                continue
            unit, mark = units[findings[index]], "," if marks[index] == _COMMA else ""
            if wanted:
                attribute = replace(wanted, name=name)
                if wanted.kind == "numeric":
                    attribute = replace(attribute, unit=unit, is_blank=False, spelling=mark)
                elif wanted.kind == "date" and index in self.dates and not self._keeps_pattern(index):
                    attribute = replace(attribute, date_format=self.dates[index].pattern)
            elif index in plan.spellings:
                attribute = Attribute(name, "date", date_format=self.dates[index].pattern, inferred=True)
            elif labels is None:
                attribute = Attribute(name, inferred=True, unit=unit, is_blank=unit is None, spelling=mark)
            else:
                attribute = Attribute(name, "string" if labels.is_free_text else "nominal", inferred=True)
            if attribute.is_nominal and self.like is None:
                if labels and attribute.inferred:
                    plan.codes[index], shown = labels.merged()
                else:
                    shown = tuple(labels.codes) if labels else attribute.labels
                    plan.codes[index] = {label: code for code, label in enumerate(shown)}
                attribute = replace(attribute, labels=shown)
            if index in plan.spellings:
                attribute = replace(attribute, spelling=plan.spellings[index])
            plan.attributes[index] = attribute
        if not plan.attributes:
            raise DataError(f"{self.table.file}: no column is left to read. Check --ignore.")
        return plan

    def _keeps_pattern(self, index: int) -> bool:
        fitting = self.dates[index].fitting
        return self.like is not None or fitting == [self.options.date_format]

    def _is_void(self, index: int) -> bool:
        """Nameless and empty, as a separator at the end of each line makes it."""
        return not self.table.names[index] and not self.findings[index] and index not in self.labels

    def _decimal_marks(self) -> Marks:
        """A column's own values settle its mark, or else those of the other columns, or else the separator."""
        if self.options.decimal_mark:
            return self.marks
        findings = np.where(holds_text(self.findings) & self.as_labels, 0, self.findings)
        points, commas = findings & cells.POINT != 0, findings & cells.COMMA != 0
        marks = np.where(commas, _COMMA, _POINT).astype(np.uint8)
        undecided: Bools = ~points & ~commas
        separator = self.table.separator
        had_commas = not points.any() and any(a and a.spelling == "," for a in self.wanted.values())  # in training
        if (commas.any() and not points.any() and separator != ",") or (had_commas and separator == ";"):
            marks[undecided] = _COMMA
        elif commas.any() or had_commas or not (points.any() or separator == ","):
            plain_points = separator != ";" if points.any() or not (commas.any() or had_commas) else False
            doubts = cells.COMMA_DOUBT | (0 if plain_points else cells.POINT_DOUBT)
            for index in np.flatnonzero(undecided & (findings & doubts != 0)).tolist():
                raise self._ambiguous(
                    index,
                    lambda labels: labels[np.flatnonzero(scan_each(labels)[1] & doubts)[0]],
                    "could have a decimal mark or a thousands separator. Add --decimal-mark point or comma.",
                    lambda found: bool(found.findings[index] & doubts),  # noqa: B023
                )
        return marks

    def _date_spellings(self) -> dict[int, str]:
        """A column that fits day first and month first follows the file's other columns."""
        fitting = {index: dates.fitting for index, dates in self.dates.items() if dates.fitting}
        settled = {spellings[0] for spellings in fitting.values() if len(spellings) == 1}
        settled = settled or {a.spelling for a in self.wanted.values() if a}  # as in training
        chosen = {}
        for index, spellings in fitting.items():
            agreeing = [spelling for spelling in spellings if spelling in settled]
            if len(spellings) > 1 and len(agreeing) != 1 and (doubtful := self.dates[index].doubtful):
                if monthly := self.dates[index].monthly_spelling():
                    notice(
                        f"The dates in '{excerpt(self.names[index])}' are read as firsts of months. If they are "
                        "days in January, say what comes first with --date-order."
                    )
                    chosen[index] = monthly
                    continue
                if self.findings[index] & cells.DECLARED_TEXT:
                    continue
                raise self._ambiguous(
                    index,
                    lambda _: doubtful,  # noqa: B023
                    AMBIGUOUS,
                    lambda found: doubtful in found.labels.get(index, ()),  # noqa: B023
                )
            chosen[index] = (agreeing or spellings)[0]
        return chosen

    def _ambiguous(
        self, index: int, pick: Callable[[list[str]], str], problem: str, shows: Callable[[Scan], bool]
    ) -> Ambiguous:
        piece = next(piece for piece in self.table.pieces() if shows(self.scan(piece)))
        return Ambiguous(str(self._fault(piece, index, pick(self._texts(piece, index).labels[index]), problem)))

    def _not_a_number(self, piece: Piece, index: int, mark: int) -> DataError:
        labels = self._texts(piece, index).labels[index]
        findings = scan_each(labels, mark)[1]
        if not (findings & cells.TEXT).any():
            findings = scan_each(labels, _POINT)[1]
        label = labels[int(np.argmax(findings & cells.TEXT))]
        asked = ", as this column was in training" if self.like else ""
        advice = "Correct it, or if it means a missing value, add it with --missing."
        return self._fault(piece, index, label, f"is not a number{asked}. {advice}")

    def _texts(self, piece: Piece, index: int) -> Scan:
        only = np.arange(len(self.names)) == index
        return scan(piece.split(), only & False, only, self.marks, self.options.missing, False)

    def _fault(self, piece: Piece, index: int, label: str, problem: str) -> DataError:
        texts = self._texts(piece, index)
        row = int(np.argmax(texts.values[index] == texts.labels[index].index(label)))
        return self.table.fault(f"'{excerpt(label)}' {problem}", piece.place(row), index)
