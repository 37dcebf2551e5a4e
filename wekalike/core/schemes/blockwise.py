"""Models that can be applied straight to the user's array, without a table being made of it."""

from abc import ABC, abstractmethod

from wekalike.core.data import Header
from wekalike.core.numerics.arrays import Floats


class Blockwise(ABC):
    """For a model so quick that copying its rows would take most of the time."""

    def takes_blocks(self) -> bool:
        """False where what the model holds rules `predict_block` out."""
        return True

    @abstractmethod
    def predict_block(self, inputs: Floats, header: Header) -> Floats:
        """What `predict` gives. A clusterer gives its memberships or, if it has none, a column of clusters.

        `inputs` has all of `header`'s columns but the class, which is the last. They are numeric, and no value is
        missing. Several threads may call this at once.
        """
