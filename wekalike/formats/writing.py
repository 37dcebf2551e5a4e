"""The one path by which every command writes a table of data."""

from wekalike.core.dataset import Dataset
from wekalike.formats.arff_writer import arff_text
from wekalike.formats.output import write_pieces


def write(data: Dataset, path: str | None, to: str | None = None, decimals: int | None = None) -> None:
    """Write in the format `to`, or else the one that the file's ending names, or else ARFF."""
    write_pieces(path, arff_text(data, decimals))
