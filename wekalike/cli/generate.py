"""wekalike generate"""

from wekalike.cli.command import Command, required
from wekalike.core.data import generators
from wekalike.core.errors import UsageError
from wekalike.core.limits import MOST_COLUMNS, MOST_LABELS
from wekalike.core.options.declarations import choice, integer, path, real
from wekalike.formats.writing import OUTPUT_FORMATS, write

_OWN_OPTIONS = {"vehicles": (), "baskets": ("items",), "blobs": ("columns", "clusters", "spread")}


class Generate(Command):
    """Make up a table to try things on.

    vehicles has four kinds of vehicle to classify. baskets has receipts, one item a row, for
    `associate --transactions order,item`. blobs has clouds of points, for `cluster -c blob`.
    """

    usage = "vehicles|baskets|blobs [FILE] [options]"
    example = "wekalike generate vehicles --rows 1000 --output vehicles.csv"
    positionals = ("kind", "output")

    kind: str | None = choice("", None, "What to make.", list(_OWN_OPTIONS))
    rows: int = integer("", 1000, "How many rows, or how many baskets.", low=1)
    seed: int = integer("", 1, "Seed of the draws.")
    items: int | None = integer("", None, "Items on sale, for baskets. 100 unless given.", low=1, high=MOST_LABELS)
    columns: int | None = integer("", None, "Coordinates, for blobs. 2 unless given.", low=1, high=MOST_COLUMNS - 1)
    clusters: int | None = integer("", None, "Clouds, for blobs. 3 unless given.", low=1, high=MOST_LABELS)
    spread: float | None = real(
        "", None, "For blobs, the standard deviation of each blob. 1 unless given.", above=0, high=1e50
    )
    output: str | None = path(
        "", "Write to this file, in the format given by its extension. The same as FILE.", writes=True
    )
    to: str | None = choice("", None, "The format. CSV on standard output unless given.", OUTPUT_FORMATS)

    def run(self, scheme: None) -> None:
        kind = required(self.kind, "vehicles, baskets or blobs", self)
        for other, names in _OWN_OPTIONS.items():
            for name in names:
                if other != kind and getattr(self, name) is not None:
                    raise UsageError(f"--{name} applies to {other}, not to {kind}. Remove it.")
        if kind == "vehicles":
            data = generators.vehicles(self.rows, self.seed)
        elif kind == "baskets":
            data = generators.baskets(self.rows, self.seed, self.items or 100)
        else:
            data = generators.blobs(self.rows, self.seed, self.columns or 2, self.clusters or 3, self.spread or 1)
        write(data, self.output, self.to or ("csv" if self.output in (None, "-") else None))
