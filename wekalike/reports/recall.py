"""A recall run as text, JSON and CSV."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.formats.csv.writer import csv_report
from wekalike.formats.text.row_text import Field, RowFormat
from wekalike.reports.report import run_information, section
from wekalike.runs.recall import RecallRun

_NUMBER_TITLES = ("Cells off", "Sweeps", "Steps", "First energy", "Energy")
_NUMBER_WIDTH = 12


class RecallReport(NamedTuple):
    run: RecallRun

    def text(self) -> Iterator[str | bytes]:
        yield from run_information(self.run.info)
        yield section("Memory", _figures(self._memory()))
        yield section("Probes")
        yield from _outcome_lines(self.run.outcomes())
        yield section("Restored rows")
        yield from csv_report(self.table())
        yield section("Summary", _figures(self._summary()))

    def document(self) -> dict[str, Any]:
        return {
            "run": self.run.info._asdict(),
            "memory": self._memory(),
            "probes": self.run.outcomes(),
            "restored": self.table(),
            "summary": self._summary(),
        }

    def table(self) -> Dataset:
        return self.run.restored()

    def _memory(self) -> dict[str, Any]:
        run = self.run
        return {
            "rule": run.rule,
            "cells": len(run.cells.attributes),
            "patterns": len(run.stable),
            "stable_patterns": run.stable.sum(),
            "capacity": run.capacity,
        }

    def _summary(self) -> dict[str, Any]:
        differences = self.run.settled.differences
        spurious = np.count_nonzero(differences)
        return {"probes": len(differences), "reached_a_pattern": len(differences) - spurious, "spurious": spurious}


def _figures(figures: dict[str, Any]) -> str:
    return "".join(f"{name.replace('_', ' ').capitalize() + ':':<19}{value}\n" for name, value in figures.items())


def _outcome_lines(outcomes: Dataset) -> Iterator[str | bytes]:
    kinds, names = (attribute.labels for attribute in outcomes.attributes[1:3])
    name_width = max(map(len, ("Nearest pattern", *names)))
    titles = "".join(title.rjust(_NUMBER_WIDTH + 1) for title in _NUMBER_TITLES)
    yield f"{'Probe':>7}  Outcome   {'Nearest pattern':<{name_width}}{titles}\n"
    fields = [
        Field(decimals=0, width=7, after="  "),
        Field([kind.ljust(10) for kind in kinds]),
        Field([name.ljust(name_width + 1) for name in names]),
        *[Field(decimals=0, width=_NUMBER_WIDTH, after=" ")] * 3,
        *(Field(decimals=3, width=_NUMBER_WIDTH, after=after) for after in " \n"),
    ]
    yield from RowFormat(fields).render(outcomes.matrix())
