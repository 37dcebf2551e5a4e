"""wekalike predict"""

from wekalike.cli.command import Command, required
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import path
from wekalike.formats.csv.writer import csv_report
from wekalike.formats.models.model_file import load_model
from wekalike.formats.models.recognition import is_model
from wekalike.formats.output import write_pieces
from wekalike.formats.source import shown_name
from wekalike.formats.writing import output_format, write_blocks
from wekalike.runs.prediction import Prediction


class Predict(Prediction, Command):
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

    def run(self, scheme: None) -> None:
        source = required(self.data, "a model and then data", self)
        model = required(self.model, "a model", self)
        if is_model(source) and not is_model(model):
            raise UsageError(f"The model comes first, and then the data: wekalike predict {source} {shown_name(model)}")
        tables = self.tables(load_model(model), source)
        if (form := output_format(self.output, None, "csv")) != "csv":
            write_blocks(tables, self.output, form)
            return
        pieces = (piece for n, table in enumerate(tables) for piece in csv_report(table, with_header=n == 0))
        write_pieces(self.output, pieces)
