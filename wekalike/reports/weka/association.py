"""Rules as Weka prints them."""

from collections.abc import Iterator, Sequence

from wekalike.core.numbers import short
from wekalike.reports.association import AssociationReport
from wekalike.reports.report import section


def text(report: AssociationReport, options: Sequence[str]) -> Iterator[str | bytes]:
    run = report.run
    is_apriori = run.trained.scheme.name == "Apriori"
    yield "\n" * is_apriori
    yield from run.model.text()
    closing = section("Evaluation", f"Elapsed time: {short(run.seconds or 0, 3)}s\n")
    yield closing if is_apriori or run.model.findings.rule_count else closing.lstrip()
