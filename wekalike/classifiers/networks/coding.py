"""How a table's rows become a network's inputs and targets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_sums
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, divide_in_place
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import Record, require, require_shape
from wekalike.filters.columns.nominal_to_binary import Indicators, NominalToBinary

_BLOCK_CELLS = 2**18


class Examples(NamedTuple):
    inputs: Floats
    targets: Floats  # if `labelled`, the output that should be 1; otherwise a number in the class's own units
    weights: Floats
    labelled: bool
    middle: float  # an output of v stands for v * half + middle
    half: float

    def take(self, rows: slice | Ints) -> Examples:
        return Examples(self.inputs[rows], self.targets[rows], self.weights[rows], *self[3:])

    def wanted(self, output_count: int) -> Floats:
        """What each output should be."""
        if self.labelled:
            return (self.targets[:, None] == np.arange(output_count)).astype(np.float64)
        return (self.targets[:, None] - self.middle) / (self.half or 1)


class Coding(Record, tag="coding"):
    """Labels become indicators, each column x becomes (x - middle) / half, and then a missing input is 0."""

    indicators: Indicators
    middles: Floats
    halves: Floats
    class_middle: float
    class_half: float

    def check(self, header: Header) -> None:
        self.indicators.check(header)
        for array in (self.middles, self.halves):
            require_shape(array, (len(self.names(header)),), "the inputs' scaling")
        require((self.halves > 0).all(), "an input's range is not positive")

    def names(self, header: Header) -> list[str]:
        coded = self.indicators.output(header)
        return [coded.attributes[index].name for index in coded.inputs]

    def examples(self, data: Dataset, order: Ints) -> Examples:
        width = len(self.middles)
        require_memory(8 * len(data) * width, f"Training a network on {len(data)} rows of {width} inputs")
        inputs = self.map_inputs(lambda block: block, width, data, order)
        labelled = data.header.target.is_nominal
        return Examples(
            inputs, data.targets()[order], data.weights[order], labelled, self.class_middle, self.class_half
        )

    def map_inputs(
        self, function: Callable[[Floats], Floats], width: int, data: Dataset, order: Ints | None = None
    ) -> Floats:
        """`function` of the coded rows. They are coded in blocks, so that wide or sparse rows never fill memory."""
        result = np.empty((len(data), width))

        def fill(rows: slice) -> None:
            coded = self.indicators.apply(data.take(rows if order is None else order[rows]))
            inputs = np.delete(coded.matrix(), coded.header.target_index, axis=1)
            with np.errstate(over="ignore", invalid="ignore"):
                inputs -= self.middles
                divide_in_place(inputs, self.halves)
                np.copyto(inputs, 0, where=np.isnan(inputs))
                result[rows] = function(inputs)

        parallel_map(fill, _row_blocks(data, self.indicators))
        return result


def fit_coding(data: Dataset, *, one_hot: bool = True, scale_inputs: bool = True, scale_class: bool = True) -> Coding:
    header = data.header
    indicators = NominalToBinary().indicators(header, header.inputs if one_hot else [])
    sums = parallel_map(lambda rows: column_sums(indicators.apply(data.take(rows))), _row_blocks(data, indicators))
    low, high = np.fmin.reduce([part.low for part in sums]), np.fmax.reduce([part.high for part in sums])
    middles, halves = np.nan_to_num((high + low) / 2), np.nan_to_num((high - low) / 2)
    target = indicators.output(header).target_index
    coding = Coding(indicators, np.zeros(len(low) - 1), np.ones(len(low) - 1), 0.0, 1.0)
    if scale_inputs:
        coding = replace(coding, middles=np.delete(middles, target), halves=np.delete(halves + (halves == 0), target))
    if scale_class and header.target.is_numeric:
        coding = replace(coding, class_middle=float(middles[target]), class_half=float(halves[target]))
    return coding


def _row_blocks(data: Dataset, indicators: Indicators) -> list[slice]:
    return blocks(len(data), max(512, _BLOCK_CELLS // len(indicators.sources)))
