"""A Kohonen map: clusters on a grid, where neighbours hold rows that are alike."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from wekalike.clusterers.centred import named_values
from wekalike.clusterers.self_organizing_map_training import MapTrainer
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Clusterer
from wekalike.core.schemes.model import ClusterModel, require, require_shape
from wekalike.core.text_table import named_line
from wekalike.distances.centres import nearest_centres
from wekalike.distances.functions import Distance, EuclideanDistance
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

LONGEST_SIDE = 1000
MOST_CELLS = 40_000


class SelfOrganizingMap(Clusterer):
    """A Kohonen map: a grid of clusters in which neighbours hold rows that are alike.

    Cells are numbered from 0, along each line of the map in turn.
    """

    example = "wekalike cluster SelfOrganizingMap datasets/iris.arff --width 4 --height 3 -c class"

    width: int = integer("", 5, "Cells across the map.", low=1, high=LONGEST_SIDE)
    height: int = integer("", 5, "Cells down the map.", low=1, high=LONGEST_SIDE)
    epochs: int = integer("", 50, "Passes over the rows.", low=1, high=10_000_000)
    radius: float | None = real(
        "",
        None,
        "The starting radius of the neighbourhood, in cells. A quarter of the longer side unless given.",
        low=0.01,
    )
    final_radius: float = real(
        "", 0.2, "The final radius. A larger one gives a smoother map that fits less closely.", low=0.01
    )
    no_scaling: bool = flag("", "Use the numbers as they are, without scaling each column to its range.")
    seed: int = integer("-S", 1, "Seed of the row order and of the random row weights used early in training.")

    def check(self) -> None:
        if self.width * self.height > MOST_CELLS:
            raise UsageError(f"A map has at most {MOST_CELLS} cells. Lower --width or --height.")
        if self.radius is not None and self.radius < self.final_radius:
            raise UsageError("The neighbourhood shrinks, so --radius must be at least --final-radius.")

    def keeping_scale(self) -> Self:
        return replace(self, no_scaling=True)

    def train(self, data: Dataset) -> "KohonenMap":
        preparation, data = fit_chain([NominalToBinary(), ReplaceMissingValues()], data)
        distance = EuclideanDistance(no_scaling=self.no_scaling).fit(data)
        columns = len(distance.columns)
        require_memory(columns * (12 * len(data) + 100 * self.width * self.height), f"A map of {columns} columns")
        random = JavaRandom(self.seed)
        order, rows = random.permutation(len(data)), np.empty((len(data), columns))
        for block in blocks(len(data), max(1, 2**18 // columns)):
            rows[block] = distance.place(data.take(order[block]).matrix())
        trainer = MapTrainer(distance, rows, data.weights[order], self.height, self.width, random)
        radius = self.radius or max(self.width / 4, self.height / 4, 1, self.final_radius)
        cells = trainer.train(self.epochs, radius, self.final_radius)
        counts, quantisation, topographic = trainer.measure(cells)
        return KohonenMap(preparation, distance, self.width, cells, counts, float(quantisation), float(topographic))


class KohonenMap(ClusterModel, tag="kohonen-map"):
    preparation: Chain
    distance: Distance
    width: int
    cells: Floats  # placed by the distance
    counts: Ints  # the training rows in each cell
    quantisation_error: float
    topographic_error: float

    def check(self, header: Header) -> None:
        self.preparation.check(header)
        self.distance.check(self.preparation.output(header))
        require(self.counts.ndim == 1 and self.counts.size, "the map has no cells")
        require(self.width > 0 and len(self.counts) % self.width == 0, "the map is not a grid")
        require_shape(self.cells, (len(self.counts), len(self.distance.columns)), "the map's cells")
        require(np.isfinite(self.cells).all() and not self.distance.nominal.any(), "a cell of the map is not a number")

    @property
    def cluster_count(self) -> int:
        return len(self.cells)

    def assign(self, data: Dataset) -> Ints:
        return nearest_centres(self.distance, self.preparation.apply(data), self.cells)

    def u_matrix(self) -> Floats:
        """Each cell's mean distance from the cells beside, above and below it."""
        grid = self.cells.reshape(-1, self.width, self.cells.shape[1])
        totals, counts = np.zeros((2, *grid.shape[:2]))
        for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
            lengths = np.linalg.norm(grid[one] - grid[other], axis=2)
            for side in (one, other):
                totals[side] += lengths
                counts[side] += 1
        return totals / np.maximum(counts, 1)

    def majority_classes(self, counts: Ints, labels: Sequence[str]) -> list[list[str | None]]:
        """From rows counted by cell and class, each cell's commonest class, line by line. The first wins a tie."""
        classes = [labels[row.argmax()] if row.any() else None for row in counts]
        return [classes[line] for line in blocks(len(classes), self.width)]

    def majority_text(self, counts: Ints, labels: Sequence[str]) -> str:
        return _grid_text([[label or "-" for label in line] for line in self.majority_classes(counts, labels)])

    def describe(self, header: Header) -> str:
        counts = [[str(count) for count in line] for line in self.counts.reshape(-1, self.width).tolist()]
        lengths = [[f"{length:.4f}" for length in line] for line in self.u_matrix().tolist()]
        return (
            f"Self-organizing map\n===================\n\n{self.width} cells wide and {len(counts)} high. "
            f"A cell's cluster is {self.width} * its line + its column.\n\n"
            f"Quantisation error: {self.quantisation_error:.6g}\nTopographic error:  {self.topographic_error:.4g}\n\n"
            f"Rows per cell:\n\n{_grid_text(counts)}\n"
            f"U-matrix (mean distance from the neighbouring cells):\n\n{_grid_text(lengths)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        distance = self.distance
        centres = self.cells * (distance.high - distance.low) + distance.low if distance.scaled else self.cells
        columns = self.preparation.output(header).select(distance.columns.tolist())
        return {
            "width": self.width,
            "height": len(self.cells) // self.width,
            "quantisation_error": self.quantisation_error,
            "topographic_error": self.topographic_error,
            "rows_per_cell": self.counts.reshape(-1, self.width),
            "u_matrix": self.u_matrix(),
            "clusters": [{"centre": named_values(centre, columns)} for centre in centres],
        }


def _grid_text(grid: list[list[str]]) -> str:
    """With the lines and columns numbered."""
    lines = [["", *map(str, range(len(grid[0])))], *([f"{number}:", *line] for number, line in enumerate(grid))]
    margin, width = len(lines[-1][0]), 2 + max(len(cell) for line in lines for cell in line[1:])
    return "".join(named_line(first.rjust(margin), margin, rest, width) for first, *rest in lines)
