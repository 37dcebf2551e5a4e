"""wekalike recall"""

from wekalike.cli.command import Command, required
from wekalike.cli.report_options import ReportOptions
from wekalike.core.options.declarations import choice, columns, group, integer, path
from wekalike.formats.reading import ReadOptions, read
from wekalike.memories.hopfield import CAPACITY_SHARES
from wekalike.reports.recall import RecallReport
from wekalike.runs.recall import run_recall


class Recall(Command):
    """Restore noisy or incomplete rows from stored patterns, with a Hopfield network.

    Each column is a cell with two values, such as 0 and 1. A probe marks an unknown cell with ?.
    """

    usage = "-t PATTERNS -T PROBES [options]"
    example = "wekalike recall -t datasets/letters.csv -T datasets/letter-probes.csv"
    positionals = ("patterns", "probes")

    patterns: str | None = path("-t", "The rows to store.")
    probes: str | None = path("-T", "The rows to restore, with the same columns.")
    rule: str = choice(
        "", "projection", "How the weights are set. Projection copes with rows that are alike.", list(CAPACITY_SHARES)
    )
    seed: int = integer("-S", 1, "Seed of the order in which cells are updated.")
    id: str | None = columns("", None, "Columns that are no cells. The first names the patterns.")
    reading: ReadOptions = group(ReadOptions)
    reporting: ReportOptions = group(ReportOptions)

    def run(self, scheme: None) -> None:
        sources = required(self.patterns, "patterns (-t)", self), required(self.probes, "probes (-T)", self)
        patterns = read(sources[0], self.reading)
        probes = read(sources[1], self.reading, like=patterns.header)
        self.reporting.write(RecallReport(run_recall(patterns, probes, self.rule, self.seed, self.id)))
