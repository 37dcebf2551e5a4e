"""Models that can be applied straight to the user's array, without a table being made of it."""

from abc import ABC, abstractmethod

from wekalike.core.data import Header
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.table_loops import is_complete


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

    def predict_if_complete(self, inputs: Floats, header: Header) -> Floats | None:
        """None when a value is missing, or too large for schemes."""
        return self.predict_block(inputs, header) if is_complete(inputs.reshape(-1), LARGEST_NUMBER) else None
