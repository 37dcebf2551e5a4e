"""Which of the user's columns each column came from, after any filters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Header
from wekalike.core.numerics.arrays import Ints
from wekalike.core.schemes.model import FittedFilter
from wekalike.filters.chain import Chain
from wekalike.filters.columns.nominal_to_binary import Indicators
from wekalike.filters.columns.remove import CopiedColumns
from wekalike.filters.features.derived import DerivedColumns
from wekalike.filters.text.word_columns import WordColumns


class Origins(NamedTuple):
    """The columns that a model sees, and for each its place among the names that explanations use."""

    header: Header
    places: Ints
    names: dict[str, int]  # shared along the way. A column that mixes several others adds its own name

    @staticmethod
    def of(header: Header) -> Origins:
        return Origins(header, np.arange(len(header.attributes)), {name: i for i, name in enumerate(header.names)})

    def after(self, fitted: FittedFilter) -> Origins:
        if isinstance(fitted, Chain):
            origins = self
            for step in fitted.steps:
                origins = origins.after(step)
            return origins
        output = fitted.output(self.header)
        if isinstance(fitted, Indicators | CopiedColumns):
            return self._replace(header=output, places=self.places[fitted.sources])
        if isinstance(fitted, DerivedColumns):
            return self._replace(header=output, places=self.places[fitted.origins(self.header)])
        if isinstance(fitted, WordColumns) and len(fitted.columns) == 1:
            words = np.repeat(self.places[fitted.columns], len(fitted.words))
            return self._replace(header=output, places=np.append(np.delete(self.places, fitted.columns), words))
        return self.by_name(output)

    def by_name(self, output: Header) -> Origins:
        known, names = dict(zip(self.header.names, self.places.tolist(), strict=True)), self.names
        places = [known[name] if name in known else names.setdefault(name, len(names)) for name in output.names]
        return self._replace(header=output, places=np.array(places, np.int64))
