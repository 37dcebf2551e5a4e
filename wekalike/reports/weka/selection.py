"""A run of attribute selection as Weka prints it."""

from collections.abc import Iterator, Sequence

from wekalike.reports.report import run_information
from wekalike.reports.selection import SelectionReport


def text(report: SelectionReport, options: Sequence[str]) -> Iterator[str]:
    yield "\n" + "".join(report.text()).removeprefix("".join(run_information(report.run.info)))
