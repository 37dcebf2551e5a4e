"""Tables: their columns, their rows and their statistics."""

from wekalike.core.data.dataset import Dataset, laplace_shares, running_sum
from wekalike.core.data.header import ISO_DATE, Attribute, Header, Kind

__all__ = ["ISO_DATE", "Attribute", "Dataset", "Header", "Kind", "laplace_shares", "running_sum"]
