"""wekalike filter"""

import sys

from wekalike.cli.command import Command
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import choice, flag, integer, path
from wekalike.core.schemes import contract
from wekalike.formats.output import STANDARD_STREAM
from wekalike.formats.writing import OUTPUT_FORMATS, output_format, write
from wekalike.runs.filtering import Filtering


class Filter(Filtering, Command):
    """Transform a data file with a filter.

    Without DATA the rows come from standard input, and without -o they go to standard output as ARFF. To test a
    model fairly, give the filter to classify with --filter instead.
    """

    usage = "SCHEME [DATA] [options]"
    example = "wekalike filter Normalize datasets/iris.arff -o scaled.arff"
    positionals = ("input",)
    scheme_kind = "filter"
    refused = {"-z": "Use --filter on classify or cluster, which saves the filter with the model."}

    input: str | None = path("-i", "The data that the filter is fitted on and applied to. The same as DATA.")
    output: str | None = path("-o", "Write to this file, in the format given by its extension.", writes=True)
    decimal: int | None = integer(
        "-decimal", None, "Round numbers to this many decimals. Every digit is kept unless given.", low=0, high=20
    )
    to: str | None = choice("", None, "The format to write, whatever the file's extension.", OUTPUT_FORMATS)
    batch: bool = flag("-b", "Also apply the fitted filter to a second file, given by -r.")
    second_input: str | None = path("-r", "The second file. Its columns and labels are matched by name.")
    second_output: str | None = path("-s", "Where the filtered second file goes.", writes=True)

    def check(self) -> None:
        for destination in (self.output, self.second_output):
            output_format(destination, self.to)
        if (self.batch or self.second_output) and not self.second_input:
            raise UsageError("Batch mode needs a second file. Add -r FILE.")
        if self.second_input and {self.output, self.second_output} <= {None, STANDARD_STREAM}:
            raise UsageError("Batch mode gives two tables, and both would go to standard output. Add -o and -s.")
        if self.second_input == (self.input or STANDARD_STREAM) == STANDARD_STREAM:
            raise UsageError("Batch mode reads two tables, and only one can be standard input. Name a file with -i.")

    def run(self, scheme: contract.Filter | None) -> None:
        if scheme is None:
            raise UsageError(f"filter needs the name of a filter, before its options. For example: {self.example}")
        if self.input is None and sys.stdin.isatty():
            raise UsageError(f"filter needs data: name a file, or pipe rows in. For example: {self.example}")
        tables = self.apply(scheme, self.input or STANDARD_STREAM, self.second_input)
        for table, destination in zip(tables, (self.output, self.second_output), strict=False):
            write(table, destination, self.to, self.decimal)
