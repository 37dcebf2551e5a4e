"""Kohonen's batch rule: each cell moves to the mean of the rows won by it and, with less weight, by cells nearby."""

from typing import NamedTuple

import numpy as np

from wekalike.clusterers.tally_loops import Tallier
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.distances.centres import Centres, Screen
from wekalike.distances.functions import Distance

_FEWEST_STEPS = 150  # few epochs are cut into this many moves, since the map needs them to unfold
_REMEMBERED_ROWS_PER_CELL = 30
_INERTIA = 0.01  # in rows: lets a cell that wins nothing stay between its neighbours
_SHRINKING_SHARE = 0.9  # of the steps; in the rest the cells settle
_SAMPLE_ROWS = 1000
_ROWS_PER_THREAD = 8192


class Fit(NamedTuple):
    counts: Ints
    quantisation_error: float
    topographic_error: float


class MapTrainer:
    """`rows` are placed and shuffled. Cells are numbered along each line of the map in turn."""

    def __init__(
        self, distance: Distance, rows: Floats, weights: Floats, height: int, width: int, random: JavaRandom
    ) -> None:
        self._distance, self._rows, self._weights = distance, rows, weights / weights.mean()
        self._shape, self._mean = (height, width), self._weights @ rows / len(rows)
        self._screen = Screen(distance, self._mean) if Screen.suits(distance, len(rows), height * width) else None
        self._packed = self._screen.pack(rows, is_placed=True) if self._screen else None
        self._blur = 1e-5 * float(rows[:_SAMPLE_ROWS].var(axis=0).sum()) + 1e-100  # for a cell that lies on a row
        self._random = random
        self._tallier = Tallier(distance.label_counts)

    def train(self, epochs: int, first_radius: float, last_radius: float) -> Floats:
        cells, row_count = self._principal_plane(), len(self._rows)
        parts = blocks(row_count, -(-row_count // -(-_FEWEST_STEPS // epochs)))
        window = min(row_count, _REMEMBERED_ROWS_PER_CELL * len(cells))
        steps, tally = epochs * len(parts), np.zeros((len(cells), 1 + cells.shape[1]))
        with progress("Training the map", steps) as step:
            for number in range(steps):
                part = parts[number % len(parts)]
                # A part too small to place every cell is helped by a fading memory of the parts before it.
                tally *= max(0, 1 - (part.stop - part.start) / window)
                shrunk = min(1, (number + 1) / (_SHRINKING_SHARE * steps))
                tally += self._tally(cells, part, settling=shrunk == 1)
                near = self._spread(tally, first_radius * (last_radius / first_radius) ** shrunk)
                cells = (near[:, 1:] + _INERTIA * cells) / (near[:, :1] + _INERTIA)
                step.advance()
        return cells

    def measure(self, cells: Floats) -> Fit:
        centres, width = Centres(self._distance, cells, self._screen), self._shape[1]
        centred = cells - self._mean
        half_squares = (centred**2).sum(axis=1) / 2

        def measure_block(block: slice) -> tuple[Ints, float, float]:
            rows, weights, best = self._rows[block], self._weights[block], self._winners(centres, block)
            closeness = (rows - self._mean) @ centred.T - half_squares
            closeness[np.arange(len(rows)), best] = -np.inf
            second = closeness.argmax(axis=1)
            apart = (np.abs(best // width - second // width) > 1) | (np.abs(best % width - second % width) > 1)
            return best, weights @ np.sqrt(self._distance.pairwise.paired(rows, cells, best)), weights @ apart

        count = len(self._rows)
        best, lengths, apart = zip(*parallel_map(measure_block, blocks(count, centres.block_rows)), strict=True)
        return Fit(np.bincount(np.concatenate(best), minlength=len(cells)), sum(lengths) / count, sum(apart) / count)

    def _principal_plane(self) -> Floats:
        """A flat grid along the two directions of greatest spread, so that the map starts untwisted."""
        sample = self._rows[:_SAMPLE_ROWS] - self._mean
        unit = np.abs(sample).max() or 1
        sample, basis = sample / unit, sample[:8].T
        for _ in range(4):
            basis = np.linalg.qr(sample.T @ (sample @ np.linalg.qr(basis)[0]))[0]
        _, spreads, turns = np.linalg.svd(sample @ basis, full_matrices=False)
        axes = np.zeros((2, sample.shape[1]))
        axes[: len(spreads)] = (spreads[:2, None] * turns[:2] @ basis.T) * (unit / np.sqrt(len(sample)))
        axes *= np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]  # the same way round on every machine
        down, across = (np.linspace(-1, 1, size) * (size > 1) for size in self._shape)
        down_axis, across_axis = axes if len(down) > len(across) else axes[::-1]
        grid = down[:, None, None] * down_axis + across[:, None] * across_axis
        return self._mean + grid.reshape(-1, sample.shape[1])

    def _winners(self, centres: Centres, block: slice) -> Ints:
        return centres.search_packed(self._packed, self._rows.__getitem__, np.arange(block.start, block.stop))[0]

    def _tally(self, cells: Floats, part: slice, *, settling: bool) -> Floats:
        """For each cell, the weight of the rows that it wins and then their weighted sums.

        Until the map is `settling`, random weights that average 1 shake it out of poor arrangements. Then a cell's
        weight goes mostly to its nearer rows: Weiszfeld's step towards the least mean distance.
        """
        centres, part_weights = Centres(self._distance, cells, self._screen), self._weights[part]
        if not settling:
            draws = self._random.doubles(len(part_weights))
            part_weights = part_weights * (4 * draws * draws * draws)

        def tally_share(share: slice) -> Floats:
            tally, start = np.zeros((len(cells), self._tallier.size)), part.start + share.start
            for block in blocks(share.stop - share.start, centres.block_rows):
                rows = slice(start + block.start, start + block.stop)
                weights, winners = part_weights[share][block], self._winners(centres, rows)
                if settling:
                    tally[:, 0] += np.bincount(winners, weights - 1, len(cells))  # the tallier counts 1 for each row
                    weights = weights / np.sqrt(
                        self._distance.pairwise.paired(self._rows[rows], cells, winners) + self._blur
                    )
                self._tallier.add(tally, self._rows[rows], weights, winners)
                stop_if_abandoned()
            return tally[:, : 2 + cells.shape[1]]

        count = part.stop - part.start
        if count <= _ROWS_PER_THREAD:
            total = tally_share(slice(0, count))
        else:
            total = np.sum(parallel_map(tally_share, blocks(count, max(_ROWS_PER_THREAD, count // 16))), axis=0)
        if settling:
            return total[:, 1:] * (total[:, :1] / np.where(total[:, 1:2] > 0, total[:, 1:2], np.inf))
        return total[:, 1:]

    def _spread(self, tally: Floats, radius: float) -> Floats:
        """A Gaussian over the grid is one down the map times one across it."""
        height, width = self._shape
        down, across = (_gaussian(size, radius) for size in self._shape)
        return (across @ (down @ tally.reshape(height, -1)).reshape(height, width, -1)).reshape(tally.shape)


def _gaussian(size: int, radius: float) -> Floats:
    gaps = np.arange(size) / radius
    return np.exp(-np.minimum((gaps[:, None] - gaps) ** 2 / 2, 200))  # smaller weights would be slow subnormals
