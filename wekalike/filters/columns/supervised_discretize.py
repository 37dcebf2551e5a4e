"""Bins whose cuts follow the class."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Accepts
from wekalike.filters.columns.bins import Binner, Bins, midpoints
from wekalike.filters.columns.entropy_loops import EntropyCutter
from wekalike.filters.columns.sorted_columns import SortedColumns, for_sorted_columns

_NO_CUTS = np.zeros(0)


class SupervisedDiscretize(Binner):
    """Replace numbers by bins that separate the classes, by Fayyad and Irani's method.

    A column that says too little about the class gets the one bin 'All'. Rows without a class are ignored.
    """

    is_supervised = True
    example = "wekalike filter supervised.Discretize datasets/iris.arff -c last"

    better_encoding: bool = flag("-E", "Base the penalty for a cut on the number of possible cuts, not of rows.")
    kononenko: bool = flag("-K", "Judge a cut by Kononenko's description length.")

    @property
    def name(self) -> str:
        return "supervised.Discretize"

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> Bins:
        data = data.labelled()
        whole = np.arange(0 if data.is_weighted else len(data) + 1, dtype=np.float64)
        table = whole * np.log(whole.clip(1))

        def cut(block: SortedColumns) -> list[Floats]:
            cutter = EntropyCutter(block, data.header.output_count, table, self.better_encoding, self.kononenko)
            found = map(cutter.boundaries, block.starts.tolist(), block.ends.tolist())
            return [midpoints(block.values, np.array(above) - 1) if above else _NO_CUTS for above in found]

        chosen = self.numeric_columns(data.header)
        cuts = for_sorted_columns(data, chosen, cut, data.targets().astype(np.int32))
        return self.bins_from(data.header, chosen, cuts)
