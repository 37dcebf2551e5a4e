"""wekalike convert"""

from collections.abc import Iterator
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.cli.command import Command, required
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError, excerpt
from wekalike.core.options.declarations import choice, columns, declared, flag, group, integer, path, text
from wekalike.formats.output import write_pieces
from wekalike.formats.read_options import SEPARATORS, ReadOptions, separator_in
from wekalike.formats.reading import read_blocks
from wekalike.formats.text_folder import as_weka_loads
from wekalike.formats.writing import OUTPUT_FORMATS, output_format, write_blocks

if TYPE_CHECKING:
    from wekalike.formats.csv.writer import CsvStyle

_LOADERS = {"CSVLoader": "csv", "ArffLoader": "arff", "LibSVMLoader": "libsvm", "C45Loader": "c45"}
_LOADERS |= {"TextDirectoryLoader": "texts"}
_SAVERS = {"CSVSaver": "csv", "ArffSaver": "arff", "LibSVMSaver": "libsvm"}
# CSVSaver uses for its output the letters that CSVLoader uses for its input.
_CSV_SAVER_LETTERS = {"-F": "--output-separator", "-M": "--output-missing", "-N": "--no-output-header"}
_TEXT_LOADER_LETTERS = {"-dir": "-i", "-charset": "--encoding", "-F": "--file-paths"}


def converter_words(name: str, words: list[str]) -> list[str]:
    """The words for `convert` that stand for a Weka converter and its options."""
    if name.endswith("CSVSaver"):
        words = [_CSV_SAVER_LETTERS.get(word, word) for word in words]
    if name.endswith("TextDirectoryLoader"):
        words = [_TEXT_LOADER_LETTERS.get(word, word) for word in words if word != "-D"]  # -D only asks for debugging
    return ["--weka-converter", name, *words]


def _with_letter(letter: str, name: str) -> Any:
    option = next(option for option in declared(ReadOptions) if option.name == name)
    return field(default=option.default, metadata={"option": option._replace(letter=letter)})


class LoaderOptions(ReadOptions):
    """Reading data"""

    no_header: bool = _with_letter("-H", "no_header")
    nominal: str | None = _with_letter("-N", "nominal")
    labels: tuple[str, ...] = _with_letter("-L", "labels")
    string: str | None = _with_letter("-S", "string")
    date: str | None = _with_letter("-D", "date")
    date_format: str | None = _with_letter("-format", "date_format")
    numeric: str | None = _with_letter("-R", "numeric")
    missing: tuple[str, ...] = _with_letter("-M", "missing")
    separator: str | None = _with_letter("-F", "separator")
    quotes: str | None = _with_letter("-E", "quotes")


class Convert(Command):
    """Write a table in another format.

    The formats follow from the files' endings. Without OUTPUT, ARFF goes to standard output.
    """

    usage = "INPUT [OUTPUT] [options]"
    example = "wekalike convert datasets/iris.arff iris.csv"
    positionals = ("input", "output")
    ignored = {"-B": 1}
    refused = {"-compress": "End the output's name in .gz."}

    input: str | None = path("-i", "The table to read, or - for standard input. The same as INPUT.")
    output: str | None = path("-o", "The file to write. The same as OUTPUT.", writes=True)
    to: str | None = choice("", None, "The format to write, whatever the file's extension.", OUTPUT_FORMATS)
    target: str | None = columns(
        "-c", None, "The class, for LibSVM text. The last column unless given.", long="--class"
    )
    decimals: int | None = integer("-decimal", None, "Round numbers. All digits are kept unless given.", low=0, high=99)
    drop_weights: bool = flag("", "Leave out the rows' weights, which only ARFF can hold.")
    output_separator: str | None = text(
        "", None, "The separator to write between CSV values.", metavar="CHAR", allowed=SEPARATORS, accept=separator_in
    )
    output_missing: str | None = text("", None, "How to write a missing value in CSV. An empty field unless given.")
    no_output_header: bool = flag("", "Do not write the header line in CSV.")
    weka_converter: str | None = text("", None, "Act as this Loader or Saver of Weka's.", metavar="CLASS")
    file_paths: bool = flag("", "With TextDirectoryLoader, add each file's path. Weka's -F.")
    reading: LoaderOptions = group(LoaderOptions)

    @property
    def _converter(self) -> str:
        return (self.weka_converter or "").rpartition(".")[2]

    @property
    def _format(self) -> str:
        return output_format(self.output, self.to or _SAVERS.get(self._converter))

    def check(self) -> None:
        if self.weka_converter is not None and self._converter not in _LOADERS | _SAVERS:
            raise UsageError(
                f"Weka's {excerpt(self._converter)} is not supported. There are {', '.join(_LOADERS | _SAVERS)}, "
                "and for Parquet, workbooks and databases: wekalike convert -h"
            )
        styled = self.output_separator or self.output_missing is not None or self.no_output_header
        if self._format not in ("csv", "tsv") and styled:
            raise UsageError("The options for the output's separator, missing values and header need --to csv.")
        if self.file_paths and self._converter != "TextDirectoryLoader":
            raise UsageError(
                "--file-paths is for TextDirectoryLoader. Otherwise a file's name is always kept. Remove it."
            )
        if self.target and self._format != "libsvm":
            raise UsageError("-c picks the class for LibSVM text, and other formats have none. Remove it.")
        if self.decimals is not None and self._format == "parquet":
            raise UsageError("Parquet keeps every digit. Remove --decimals.")

    def run(self, scheme: None) -> None:
        if self._converter == "LibSVMLoader" and self._format == "arff":
            write_pieces(self.output, self._without_blank_line())
        else:
            write_blocks(self._blocks(), self.output, self._format, self.decimals, self._style())

    def _without_blank_line(self) -> Iterator[str | bytes]:
        """Unlike Weka's other converters, its LibSVMLoader starts the rows right after @data."""
        from wekalike.formats.arff.writer import header_text, row_text

        for number, block in enumerate(self._blocks()):
            yield "" if number else header_text(block.header)
            yield from row_text(block, self.decimals)

    def _blocks(self) -> Iterator[Dataset]:
        reading = replace(self.reading, from_format=self.reading.from_format or _LOADERS.get(self._converter))
        for block in read_blocks(required(self.input, "a file to read", self), reading):
            if self._converter == "TextDirectoryLoader":
                block = as_weka_loads(block, str(self.input), self.file_paths)
            if self.target:
                block = block.with_class(block.header.find_column(self.target))
            yield block.with_weights(np.ones(len(block))) if self.drop_weights else block

    def _style(self) -> "CsvStyle | None":
        if self._format not in ("csv", "tsv"):
            return None
        from wekalike.formats.arff import writer as arff_writer
        from wekalike.formats.csv.writer import CsvStyle

        style = CsvStyle(missing="?", quote=arff_writer.quote) if self._converter == "CSVSaver" else CsvStyle()
        return style._replace(
            separator=separator_in(self.output_separator or ("tab" if self._format == "tsv" else "comma")),
            missing=style.missing if self.output_missing is None else self.output_missing,
            has_names=not self.no_output_header,
        )
