"""A Hopfield network over cells of -1 and 1."""

from typing import NamedTuple

import numpy as np

from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.memories.hopfield_loops import settle

# The patterns that each rule can restore, for each cell.
CAPACITY_SHARES = {"projection": 0.5, "hebbian": 0.138}
_BLOCK_WORK = 4_000_000


class Settled(NamedTuple):
    """For each probe."""

    states: Floats
    first_energies: Floats
    energies: Floats
    sweeps: Ints  # passes over the cells that changed something
    changes: Ints  # cells flipped or filled
    nearest: Ints  # the stored pattern that differs least
    differences: Ints  # from that pattern
    inverted: Bools  # the state is the exact opposite of a stored pattern


class Hopfield:
    """The weights are P'P / n by Hebb's rule, or the projection onto the span of the patterns P; less the diagonal.

    They are kept as factors with a column for each pattern, so a wide pattern needs no n by n matrix.
    """

    def __init__(self, patterns: Floats, rule: str) -> None:
        self.patterns, self.rule = patterns, rule
        cell_count = patterns.shape[1]
        self.capacity = max(1, int(CAPACITY_SHARES[rule] * cell_count))
        distinct = np.array(list({row.tobytes(): row for row in patterns}.values()))
        self.distinct_count = len(distinct)
        if rule == "hebbian":
            factors = distinct.T / np.sqrt(cell_count)
        else:
            _, strengths, directions = np.linalg.svd(distinct, full_matrices=False)
            factors = directions[strengths > 1e-10 * strengths[0]].T
        self._factors = np.ascontiguousarray(factors)
        self._diagonal = (self._factors**2).sum(axis=1)

    def stable(self) -> Bools:
        """Which stored patterns no update would change."""
        if len(self.patterns) > len(self._factors):
            sums = self.patterns @ (self._factors @ self._factors.T)
        else:
            sums = self.patterns @ self._factors @ self._factors.T
        return (sums * self.patterns - self._diagonal >= -1e-9).all(axis=1)

    def recall(self, probes: Floats, seed: int) -> Settled:
        """A probe's unknown cells are 0. All probes share one order of updates, so none affects another."""
        order = JavaRandom(seed).permutation(probes.shape[1])

        def recall_block(rows: slice) -> Settled:
            settled = self._settle(probes[rows].copy(), order)
            step.advance(len(settled.states))
            return settled

        with progress("Recalling", len(probes)) as step:
            parts = parallel_map(recall_block, blocks(len(probes), max(1, _BLOCK_WORK // self.patterns.size)))
        return Settled(*map(np.concatenate, zip(*parts, strict=True)))

    def _settle(self, states: Floats, order: Ints) -> Settled:
        overlaps = states @ self._factors
        first_energies = self._energies(states, overlaps)
        sweeps, changes = np.zeros((2, len(states)), np.int64)
        settle(states, overlaps, self._factors, self._diagonal, order, sweeps, changes)
        agreements, cell_count = states @ self.patterns.T, states.shape[1]
        differences = (cell_count - agreements.max(axis=1)).astype(np.int64) // 2
        inverted = (agreements.min(axis=1) == -cell_count) & (differences > 0)
        energies = self._energies(states, overlaps)
        return Settled(
            states, first_energies, energies, sweeps, changes, agreements.argmax(axis=1), differences, inverted
        )

    def _energies(self, states: Floats, overlaps: Floats) -> Floats:
        """-s'Ws / 2"""
        return (np.abs(states) @ self._diagonal - (overlaps**2).sum(axis=1)) / 2
