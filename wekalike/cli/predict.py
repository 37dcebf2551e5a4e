"""wekalike predict"""

from collections.abc import Iterator

from wekalike.cli.baskets import BasketOptions, suggestion_table
from wekalike.cli.command import Command, required
from wekalike.core.contract import Associator
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.options import columns, flag, group, integer, path
from wekalike.core.trained import Trained
from wekalike.evaluation.applying import prediction_tables
from wekalike.formats.csv_writer import csv_report
from wekalike.formats.model_file import load_model
from wekalike.formats.output import write_pieces
from wekalike.formats.reading import ReadOptions, read_blocks
from wekalike.formats.writing import output_format, write_blocks


class Predict(Command):
    """Apply a saved model to new rows, and write plain CSV.

    The columns are the ids or the row number, `predicted`, and the probabilities. Columns and labels are matched
    by name, and the file may be of any size. Saved rules suggest the next items for each basket.
    """

    usage = "MODEL DATA [-o FILE] [options]"
    example = "wekalike predict members.model new-members.csv -o scored.csv"
    positionals = ("model", "data")

    model: str | None = path("-l", "The model that -d saved. The same as MODEL.")
    data: str | None = path("-T", "The new rows. The same as DATA.")
    output: str | None = path("-o", "Write to this file, not to standard output.", writes=True)
    keep: bool = flag("", "Add the input columns after the predictions.")
    id: str | None = columns("", None, "Columns that identify a row. Those of training unless given.")
    suggestions: int | None = integer("", None, "Most items that rules suggest for a basket. 5 unless given.", low=1)
    baskets: BasketOptions = group(BasketOptions)
    reading: ReadOptions = group(ReadOptions)

    def run(self, scheme: None) -> None:
        source = required(self.data, "a model and then data", self)
        tables = self._tables(load_model(required(self.model, "a model", self)), source)
        if (form := output_format(self.output, None, "csv")) != "csv":
            write_blocks(tables, self.output, form)
            return
        pieces = (piece for n, table in enumerate(tables) for piece in csv_report(table, with_header=n == 0))
        write_pieces(self.output, pieces)

    def _tables(self, trained: Trained, source: str) -> Iterator[Dataset]:
        if isinstance(trained.scheme, Associator):
            if self.keep:
                raise UsageError("--keep adds a table's columns, and rules are applied to baskets. Remove it.")
            return iter([suggestion_table(trained, source, self.reading, self.baskets, self.id, self.suggestions)])
        if self.suggestions or self.baskets != BasketOptions():
            raise UsageError(
                f"Basket options apply to saved rules, and this model is {trained.scheme.name}. Remove them."
            )
        return prediction_tables(trained, read_blocks(source, self.reading, like=trained.header), self.id, self.keep)
