"""Models that can be applied straight to the user's array, without a table being made of it."""

from abc import ABC, abstractmethod
from typing import ClassVar

from wekalike.core.data import Header
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.table_loops import is_complete


def is_plain(inputs: Floats) -> bool:
    """Whether no value is missing, or too large for schemes."""
    return is_complete(inputs.reshape(-1), LARGEST_NUMBER)


class Blockwise(ABC):
    """For a model so quick that copying its rows would take most of the time."""

    block_cells: ClassVar[int] = 2**18  # a block stays in the processor's cache from its check to its prediction

    def takes_blocks(self) -> bool:
        """False where what the model holds rules `predict_block` out."""
        return True

    @abstractmethod
    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        """What `predict` gives. A clusterer gives its memberships or, if it has none, a column of clusters.

        `inputs` has all of `header`'s columns but the class, which is the last. They are numeric. Give None unless
        `is_plain` holds for them. Several threads may call this at once.
        """
