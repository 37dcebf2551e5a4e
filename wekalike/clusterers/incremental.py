"""Clusterers that take the rows one at a time, so that their order matters."""

from dataclasses import replace
from typing import Self

from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Clusterer


class Incremental(Clusterer):
    """Weka's command line feeds such a clusterer in file order, and its wrappers hand over all the rows at once."""

    force_batch: bool = flag(
        "-force-batch-training", "Shuffle the rows first. Any seed other than the default also shuffles them."
    )

    @property
    def shuffles(self) -> bool:
        return self.force_batch or self.has_chosen_seed

    def as_member(self) -> Self:
        return replace(self, force_batch=True)
