"""Untyped tables to Datasets. One pass judges the kinds; a second reads what there was no room to keep."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text import cells
from wekalike.formats.text.cell_loops import place_rows
from wekalike.formats.text.cells import Piece, Scan, UntypedTable
from wekalike.formats.text.label_loops import code_labels
from wekalike.formats.text.surprises import mention_short_years, mention_surprises
from wekalike.formats.text.survey import Ambiguous, Plan, Survey

KEPT_BYTES = 2**27  # of values from the first pass, when the table is read in blocks
_BATCH_BYTES = 2**23
_LABEL_BYTES = 80  # what Python spends on a string, beside its letters


class _Part(NamedTuple):
    found: Scan
    dates: dict[int, dict[str, Floats]]


def read_text_table(
    table: UntypedTable, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    """Blocks that come from about `block_bytes` each, or one block when that is negative."""
    survey = Survey(table, options, like)
    done = 0
    if like is not None and block_bytes >= 0:
        try:
            for block in _read_in_one_pass(survey, block_bytes):
                yield block
                done += 1
            mention_short_years(survey, survey.plan())
            return
        except Ambiguous:
            survey = Survey(table, options, like)
    kept = _survey_all(survey, whole=block_bytes < 0)
    while survey.must_start_over():
        kept.clear()
        kept = _survey_all(survey, whole=block_bytes < 0)
    plan = survey.plan()
    mention_surprises(survey, plan)
    kept = {number: part for number, part in kept.items() if _read_rightly(part.found, plan)}
    yield from islice(_read_planned(survey, plan, kept, block_bytes), done, None)


def _batches(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    """At least one batch. A negative size makes it the only one."""
    batch: list[Piece] = []
    total = 0
    for piece in pieces:
        if batch and 0 <= size <= total:
            yield batch
            batch, total = [], 0
        batch.append(piece)
        total += piece.size
    yield batch


def _survey_batch(survey: Survey, batch: list[Piece]) -> list[_Part]:
    scans = parallel_map(survey.scan, batch)
    return [_Part(found, survey.add(piece, found)) for piece, found in zip(batch, scans, strict=True)]


def _read_in_one_pass(survey: Survey, block_bytes: int) -> Iterator[Dataset]:
    with progress(f"Reading {survey.table.file}", survey.table.size) as step:
        for batch in _batches(survey.table.pieces(), block_bytes):
            parts = _survey_batch(survey, batch)
            plan = survey.plan()
            for i, piece in enumerate(batch):
                if not _read_rightly(parts[i].found, plan):
                    parts[i] = parts[i]._replace(found=survey.scan(piece, plan.marks))
            yield _assemble(survey.table, plan, parts)
            step.advance(sum(piece.size for piece in batch))


def _survey_all(survey: Survey, whole: bool) -> dict[int, _Part]:
    """Return the parts by their number, if there is room for them all."""
    table = survey.table
    kept: dict[int, _Part] = {}
    held = number = 0
    with progress(f"Reading {table.file}", table.size) as step:
        for batch in _batches(table.pieces(), _BATCH_BYTES):
            for piece, part in zip(batch, _survey_batch(survey, batch), strict=True):
                held += part.found.values.nbytes
                held += sum(_LABEL_BYTES * len(texts) + sum(map(len, texts)) for texts in part.found.labels.values())
                if whole or held <= KEPT_BYTES:
                    kept[number] = part
                else:
                    kept.clear()
                number += 1
                step.advance(piece.size)
            if whole and step.done:
                require_memory(1.25 * held * table.size / step.done, f"Reading {table.file}")
    return kept


def _read_rightly(found: Scan, plan: Plan) -> bool:
    """False when a mark that was taken as decimal has turned out to group thousands."""
    wrong = np.where(plan.marks == ord(","), cells.POINT_DOUBT, cells.COMMA_DOUBT)
    return not ((found.findings & wrong != 0) & (found.marks != plan.marks)).any()


def _read_planned(survey: Survey, plan: Plan, kept: dict[int, _Part], block_bytes: int) -> Iterator[Dataset]:
    table = survey.table
    pieces: Iterable[Piece] = table.pieces()
    if len(kept) == len(survey.piece_sizes):  # the file is not needed again
        pieces = [Piece(size, None, None) for size in survey.piece_sizes]  # type: ignore[arg-type]

    def part_of(numbered: tuple[int, Piece]) -> _Part:
        number, piece = numbered
        return kept.pop(number, None) or _Part(survey.scan(piece, plan.marks), {})

    first = 0
    with progress(f"Converting {table.file}", table.size) as step:
        for batch in _batches(pieces, block_bytes):
            yield _assemble(table, plan, parallel_map(part_of, list(enumerate(batch, first))))
            first += len(batch)
            step.advance(sum(piece.size for piece in batch))


def _assemble(table: UntypedTable, plan: Plan, parts: list[_Part]) -> Dataset:
    """Join the parts, and let go of each once it is placed."""
    own_codes: dict[int, dict[str, int]] = {
        index: {} for index, a in plan.attributes.items() if not a.is_numeric and index not in plan.codes
    }
    tables = [_tables(plan, part, own_codes) for part in parts]
    starts = starts_of(np.array([len(part.found.rows) for part in parts], np.int64))
    matrix = np.empty((starts[-1], len(plan.attributes)))
    columns = np.array(list(plan.attributes), np.int64)
    values = {number: part.found.values for number, part in enumerate(parts)}
    parts.clear()

    def place(number: int) -> None:
        table_starts = np.full(len(table.names), -1)
        table_starts[list(tables[number])] = starts_of(np.array([len(t) for t in tables[number].values()], int))[:-1]
        joined = np.concatenate([[], *tables[number].values()])
        place_rows(
            values.pop(number), columns, table_starts[columns], joined, matrix[starts[number] : starts[number + 1]]
        )

    parallel_map(place, range(len(tables)))
    attributes = (replace(a, labels=tuple(own_codes[i])) if i in own_codes else a for i, a in plan.attributes.items())
    hidden = tuple((index, name) for index, name in enumerate(table.names) if index not in plan.attributes)
    return Dataset(Header(table.relation, tuple(attributes), hidden=hidden), matrix, np.ones(len(matrix)))


def _tables(plan: Plan, part: _Part, own_codes: dict[int, dict[str, int]]) -> dict[int, Floats | list[int]]:
    """For each text column, the value that each of the part's labels stands for."""
    tables: dict[int, Floats | list[int]] = {}
    for index, labels in part.found.labels.items():
        if index in plan.codes:
            tables[index] = list(map(plan.codes[index].__getitem__, labels))
        elif index in own_codes:
            tables[index] = code_labels(labels, own_codes[index])
        elif index not in plan.spellings:
            tables[index] = np.full(len(labels), np.nan)
        elif (known := part.dates.get(index, {}).get(plan.spellings[index])) is not None:
            tables[index] = known
        else:
            from wekalike.formats.text.date_spellings import parse_spelled

            tables[index] = np.floor(parse_spelled(labels, plan.spellings[index]))
    return tables
