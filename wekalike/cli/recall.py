"""wekalike recall"""

from wekalike.cli.command import Command, required
from wekalike.cli.report_options import ReportOptions
from wekalike.core.options.declarations import group, path
from wekalike.reports.recall import RecallReport
from wekalike.runs.recall import Recalling


class Recall(Recalling, Command):
    """Restore noisy or incomplete rows from stored patterns, with a Hopfield network.

    Each column is a cell with two values, such as 0 and 1. A probe marks an unknown cell with ?.
    """

    usage = "-t PATTERNS -T PROBES [options]"
    example = "wekalike recall -t datasets/letters.csv -T datasets/letter-probes.csv"
    positionals = ("patterns", "probes")

    patterns: str | None = path("-t", "The rows to store.")
    probes: str | None = path("-T", "The rows to restore, with the same columns.")
    reporting: ReportOptions = group(ReportOptions)

    def run(self, scheme: None) -> None:
        sources = required(self.patterns, "patterns (-t)", self), required(self.probes, "probes (-T)", self)
        self.reporting.write(RecallReport(self.recall(*sources)))
