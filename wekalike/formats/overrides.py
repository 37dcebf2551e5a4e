"""The kinds that options, or a training header, ask of columns."""

from contextlib import suppress
from dataclasses import replace

from wekalike.core.data import ISO_DATE, Attribute, Header, Kind
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import UsageError, excerpt
from wekalike.formats.read_options import ReadOptions

_KINDS: tuple[Kind, ...] = ("nominal", "numeric", "string", "date")


def wanted_kinds(names: list[str], options: ReadOptions, like: Header | None) -> dict[int, Attribute | None]:
    """What is asked of some of the columns. None leaves one out, and a nominal one with labels may hold only those."""
    if like is not None:
        return _training_kinds(names, options, like)
    if not (options.ignore or options.labels or any(getattr(options, kind) for kind in _KINDS)):
        return {}
    header = Header("", tuple(map(Attribute, names)))
    wanted: dict[int, Attribute | None] = {}
    for kind in _KINDS:
        for index in header.find_columns(getattr(options, kind) or ""):
            if earlier := wanted.get(index):
                raise UsageError(f"'{excerpt(names[index])}' is given to --{earlier.kind} and --{kind}. Keep one.")
            pattern = options.date_format if kind == "date" else None
            wanted[index] = Attribute(names[index], kind, date_format=pattern or ISO_DATE)
    for declaration in options.labels:
        columns, _, labels = declaration.partition(":")
        for index in header.find_columns(columns):
            distinct = dict.fromkeys(label.strip() for label in labels.split(","))
            wanted[index] = Attribute(names[index], "nominal", tuple(distinct))
    ignored = header.find_columns(options.ignore or "")
    if len(ignored) == len(names):
        raise UsageError("--ignore leaves no column to read. Name fewer columns.")
    return wanted | dict.fromkeys(ignored)


def named_columns(names: list[str], columns: str | None) -> list[int]:
    """Those of `columns` that the table has. An option may have been written for the training file."""
    found: list[int] = []
    for part in [columns, *columns.split(",")] if columns else []:
        with suppress(UsageError):
            found += Header("", tuple(map(Attribute, names))).find_columns(part)
    return found


def _training_kinds(names: list[str], options: ReadOptions, like: Header) -> dict[int, Attribute | None]:
    wanted: dict[int, Attribute | None] = {
        i: Attribute(names[i], "string") for i in named_columns(names, options.string)
    }
    wanted |= dict.fromkeys(named_columns(names, options.ignore))
    for attribute, index in zip(like.attributes, positions_by_name(like.names, names), strict=True):
        if index is not None:
            kind = "string" if attribute.is_blank else attribute.kind  # training cannot say what it should hold
            wanted[index] = replace(attribute, name=names[index], kind=kind, labels=(), carried=False)
    return wanted if len(wanted) < len(names) or any(wanted.values()) else {}
