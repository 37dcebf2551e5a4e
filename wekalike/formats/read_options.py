"""The options that say how a table is read."""

import codecs
import re
from dataclasses import replace

from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import Options, choice, columns, flag, integer, option, text
from wekalike.core.options.value_types import Text

INPUT_FORMATS = ("arff", "csv", "tsv", "parquet", "libsvm", "xlsx", "baskets", "access-log", "c45", "texts")
_SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "pipe": "|", "space": " "}
SEPARATORS = "one character, or comma, semicolon, tab, bar or space"


def separator_in(word: str) -> str:
    """The separator that a word names, or "" when it cannot be one."""
    character = _SEPARATOR_NAMES.get(word.lower(), word)
    return character if len(character) == 1 and character.isascii() and character not in '"\r\n\0' else ""


def _is_encoding(name: str) -> bool:
    try:
        return bool("a".encode(codecs.lookup(name).name))
    except LookupError:
        return False


def _is_sample_size(size: str) -> bool:
    return 0 < float(size[:-1]) <= 100 if size.endswith("%") else int(size) > 0


class ReadOptions(Options):
    """Reading data"""

    from_format: str | None = choice(
        "",
        None,
        "The data's format. Unless given, it is recognised from the file's ending or content.",
        INPUT_FORMATS,
        long="--from",
    )
    separator: str | None = text(
        "", None, "The character between CSV values.", metavar="CHAR", allowed=SEPARATORS, accept=separator_in
    )
    quotes: str | None = text(
        "",
        None,
        "The quotes that may enclose CSV values.",
        metavar="CHARS",
        allowed="\" or ' or both",
        accept=re.compile("[\"'](,?[\"'])?").fullmatch,
    )
    encoding: str | None = text(
        "", None, "The text's encoding.", metavar="NAME", allowed="an encoding, such as cp1250", accept=_is_encoding
    )
    no_header: bool = flag("", "The first row is data. The columns are named att1, att2 and so on.")
    header_line: int | None = integer("", None, "The line that names the columns. Earlier ones are skipped.", low=1)
    missing: tuple[str, ...] = option(
        "",
        (),
        "A word or number that means a missing value. May be repeated.",
        Text("TEXT", "at most 255 bytes long", lambda word: len(word.encode()) < 256),
        repeats=True,
    )
    decimal_mark: str | None = choice("", None, "The decimal mark of numbers.", {"point": ".", "comma": ","})
    nominal: str | None = columns("", None, "Read these columns as labels.")
    labels: tuple[str, ...] = option(
        "",
        (),
        "The labels of some columns, in order, as in size:small,large. May be repeated.",
        Text("COLUMNS:LABELS", "columns, a colon and labels, as in size:small,large", re.compile(".+:.+").fullmatch),
        repeats=True,
    )
    numeric: str | None = columns("", None, "Read these columns as numbers.")
    string: str | None = columns("", None, "Read these columns as free text.")
    date: str | None = columns("", None, "Read these columns as dates.")
    date_format: str | None = text("", None, "How dates are written, such as dd/MM/yyyy HH:mm.", metavar="PATTERN")
    date_order: str | None = choice(
        "", None, "Whether the day or the month comes first in a date like 01/02/2024.", ["day", "month"]
    )
    ignore: str | None = columns("", None, "Leave these columns out.")
    derive: tuple[str, ...] = option(
        "",
        (),
        'Add a computed column, as in "age = 2027 - built". May be repeated.',
        Text("NAME=EXPRESSION"),
        repeats=True,
    )
    where: tuple[str, ...] = option(
        "",
        (),
        'Keep the rows that meet a condition, such as "price > 0". May be repeated.',
        Text("CONDITION"),
        repeats=True,
    )
    sheet: str | None = text("", None, "The workbook's sheet. The first with data unless given.", metavar="NAME")
    query: str | None = text("", None, "Read this query's rows. The data is then a SQLAlchemy URL.", metavar="SQL")
    sample: str | None = text(
        "",
        None,
        "Draw this many rows at random while reading, or this share.",
        metavar="N|P%",
        allowed="a number of rows, or a share such as 10%",
        accept=_is_sample_size,
    )
    sample_seed: int = integer("", 1, "The seed for --sample.")

    def with_ids(self, ids: str | None) -> "ReadOptions":
        """Ids are read as text, so that 1.10 and 1.1 stay two."""
        return replace(self, string=",".join(filter(None, (self.string, ids)))) if ids else self

    def check(self) -> None:
        if self.no_header and self.header_line:
            raise UsageError("--no-header and --header-line contradict each other. Keep one.")
        if self.derive or self.where:
            from wekalike.core.expressions.syntax import named_expression, parse

            for given in self.derive:
                named_expression(given)
            for given in self.where:
                parse(given)
