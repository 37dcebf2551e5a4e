"""Patterns stored in a Hopfield network, and what it makes of some probes."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools
from wekalike.core.options.declarations import Options, choice, columns, group, integer
from wekalike.formats.reading import ReadOptions, Source, read
from wekalike.memories.cells import BinaryPatterns, two_valued_cells
from wekalike.memories.hopfield import CAPACITY_SHARES, Hopfield, Settled
from wekalike.runs.run_info import RunInfo

OUTCOMES = ("stored", "spurious", "inverted")


class RecallRun(NamedTuple):
    info: RunInfo
    rule: str
    capacity: int
    stable: Bools  # for each pattern
    cells: BinaryPatterns
    settled: Settled

    def restored(self) -> Dataset:
        return self.cells.table(self.settled.states)

    def outcomes(self) -> Dataset:
        """A row for each probe."""
        settled = self.settled
        patterns, codes = text_column("nearest_pattern", self.cells.pattern_names)
        columns = {
            Attribute("probe"): np.arange(len(settled.states)) + 1,
            Attribute("outcome", "nominal", OUTCOMES): np.sign(settled.differences) + settled.inverted,
            patterns: codes[settled.nearest],
            Attribute("cells_off"): settled.differences,
            Attribute("sweeps"): settled.sweeps,
            Attribute("steps"): settled.changes,
            Attribute("first_energy"): settled.first_energies,
            Attribute("energy"): settled.energies,
        }
        return Dataset.from_columns("outcomes", list(columns.items()))


def run_recall(
    patterns: Dataset, probes: Dataset, rule: str = "projection", seed: int = 1, ids: str | None = None
) -> RecallRun:
    cells = two_valued_cells(patterns, probes, ids)
    network = Hopfield(cells.patterns, rule)
    stable = network.stable()
    advice = "Use --rule projection" if rule == "hebbian" else "Store fewer patterns, or give them more cells"
    if network.distinct_count > network.capacity:
        notice(
            f"{network.distinct_count} patterns exceed the capacity of the {rule} rule, about {network.capacity} "
            f"for {len(cells.attributes)} cells, so recall is unreliable. {advice}."
        )
    elif not stable.all():
        notice(f"{(~stable).sum()} of the patterns are too similar to the others to be recalled at all. {advice}.")
    for row in np.flatnonzero(~cells.probes.any(axis=1))[:1]:
        notice(f"Probe {row + 1} has no known cell, so its result is arbitrary.")
    info = RunInfo.of(f"Hopfield --rule {rule} --seed {seed}", patterns, f"recall {len(probes)} probes")
    return RecallRun(info, rule, network.capacity, stable, cells, network.recall(cells.probes, seed))


class Recalling(Options):
    rule: str = choice(
        "", "projection", "How the weights are set. Projection copes with rows that are alike.", list(CAPACITY_SHARES)
    )
    seed: int = integer("-S", 1, "Seed of the order in which cells are updated.")
    id: str | None = columns("", None, "Columns that are not part of a pattern. The first gives the patterns' names.")
    reading: ReadOptions = group(ReadOptions)

    def recall(self, patterns: Source, probes: Source) -> RecallRun:
        stored = read(patterns, self.reading.with_ids(self.id))
        return run_recall(stored, read(probes, self.reading, like=stored.header), self.rule, self.seed, self.id)
