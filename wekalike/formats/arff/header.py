"""The declarations at the top of an ARFF file."""

from collections import Counter
from collections.abc import Iterable

from wekalike.core.data import ISO_DATE, Attribute, Header
from wekalike.core.errors import DataError, LocatedError, excerpt, suggestion
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS, MOST_LABELS, TOO_LONG, TOO_WIDE
from wekalike.formats.arff.token_loops import line_tokens

_NUMERIC_TYPES = ("numeric", "real", "integer")
_KEEL_KEYWORDS = ("@inputs", "@input", "@outputs", "@output")


def read_header(lines: Iterable[bytes], file: str) -> tuple[Header, int]:
    """The header, and how many lines it took. Nothing after the @data line is consumed."""
    relation = ""
    attributes: dict[str, Attribute] = {}
    number = 0
    for number, line in enumerate(lines, 1):
        tokens = line_tokens(line.removeprefix(b"\xef\xbb\xbf") + b"\n")
        if not tokens:
            continue
        keyword = tokens[0][1].lower()
        try:
            if any(kind == "unclosed" for kind, _ in tokens):
                raise DataError("a quote is never closed. Close it on the same line.")
            if len(line) > LONGEST_FIELD and any(len(text) > LONGEST_FIELD for _, text in tokens):
                raise DataError(f"{TOO_LONG} Shorten it.")
            if keyword == "@data":
                if not attributes:
                    raise DataError("no @attribute line comes before @data. Declare each column.")
                if len(tokens) > 1:
                    raise DataError("values follow @data on its line. Start the rows on the next line.")
                return Header(relation, tuple(attributes.values())), number
            if keyword == "@relation":
                relation = " ".join(text for _, text in tokens[1:])
            elif keyword == "@attribute":
                attribute = _attribute(tokens[1:])
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise DataError(f"a second attribute is named '{excerpt(attribute.name)}'. Rename one.")
                if len(attributes) > MOST_COLUMNS:
                    raise DataError(f"{TOO_WIDE} Export fewer.")
            elif keyword not in _KEEL_KEYWORDS:
                hint = suggestion(keyword, ["@relation", "@attribute", "@data"]) or (
                    " Is the @data line missing?" if attributes else " If this is CSV, add --from csv."
                )
                raise DataError(f"expected @relation, @attribute or @data, not '{excerpt(keyword)}'.{hint}")
        except DataError as problem:
            raise LocatedError(str(problem), file, number) from None
    raise LocatedError("there is no @data line. Is the file complete?" if number else "the file is empty.", file)


def _attribute(tokens: list[tuple[str, str]]) -> Attribute:
    if len(tokens) < 2 or tokens[0][0] not in ("word", "quoted"):
        raise DataError("@attribute needs a name and a type, as in: @attribute age numeric")
    name, kind = tokens[0][1], tokens[1][1].lower()
    if tokens[1][0] == "{":
        return Attribute(name, "nominal", _labels(name, tokens[2:]))
    if kind.partition("[")[0] in _NUMERIC_TYPES:  # KEEL adds a range
        return Attribute(name, unit="")
    if kind == "string":
        return Attribute(name, "string")
    if kind == "date":
        return Attribute(name, "date", date_format=" ".join(text for _, text in tokens[2:]) or ISO_DATE)
    if kind == "relational":
        raise DataError(f"'{excerpt(name)}' is relational, and only flat tables can be read. Flatten it first.")
    hint = suggestion(kind, [*_NUMERIC_TYPES, "string", "date"]) or " Quote a name that holds spaces."
    raise DataError(
        f"the type of '{excerpt(name)}' must be numeric, string, date or {{labels}}, not '{excerpt(kind)}'.{hint}"
    )


def _labels(name: str, tokens: list[tuple[str, str]]) -> tuple[str, ...]:
    if not tokens or tokens[-1][0] != "}" or any(kind in "{}" for kind, _ in tokens[:-1]):
        raise DataError(
            f"the labels of '{excerpt(name)}' must end the line with one }}. Quote labels that hold braces or %."
        )
    labels = tuple(text for _, text in tokens[:-1])
    if len(labels) > MOST_LABELS:
        raise DataError(f"'{excerpt(name)}' has more than {MOST_LABELS} labels. Declare it as string.")
    if len(set(labels)) < len(labels):
        repeated = Counter(labels).most_common(1)[0][0]
        raise DataError(
            f"'{excerpt(name)}' lists the label '{excerpt(repeated)}' twice. Quote labels that hold spaces."
        )
    return labels
