"""How a training file was read, and how much of that applies to a file of new rows."""

from wekalike.core.data import Header
from wekalike.core.data.matching import positions_by_name
from wekalike.core.errors import DataError, excerpt
from wekalike.core.monitor import notice
from wekalike.formats.overrides import named_columns
from wekalike.formats.read_options import ReadOptions, separator_in

# The kinds of the columns, their decimal marks and their date orders are in the header already.
_REMEMBERED = ("--from", "--separator", "--quotes", "--encoding", "--no-header", "--header-line", "--missing")


def to_remember(options: ReadOptions) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, value in options.changes() if name in _REMEMBERED)


def with_missing_words(options: ReadOptions, like: Header) -> ReadOptions:
    return options.completed(
        pair for pair in like.read_with if pair[0] == "--missing" and pair not in options.changes()
    )


def with_layout(options: ReadOptions, like: Header, start: bytes) -> ReadOptions:
    """Each remembered option that the start of the new text does not contradict."""
    saved, text = dict(like.read_with), start.decode(errors="replace")
    lines, names = text.splitlines() or [""], [like.attributes[index].name for index in like.inputs[:20]]
    is_baskets = (options.from_format or saved.get("--from")) == "baskets"
    named_line = "".join(lines[int(saved.get("--header-line", 1)) - 1 :][:1])
    applies = {
        "--from": saved.get("--from") in ("baskets", "access-log"),
        "--separator": separator_in(saved.get("--separator", "")) in (text if is_baskets else named_line),
        "--quotes": True,
        "--no-header": not options.header_line and not any(name in lines[0] for name in names),
        "--header-line": not options.no_header and all(name in named_line for name in names),
    }
    return options.completed(pair for pair in saved.items() if applies.get(pair[0]))


def check_units(found: Header, like: Header, options: ReadOptions) -> None:
    """5% is read as 5, so a model of 0.05 must not get it. A currency sign may come or go, but not change."""
    for trained, index in zip(like.attributes, positions_by_name(like.names, found.names), strict=True):
        if index is None or trained.unit is None or found.attributes[index].unit in (None, trained.unit):
            continue
        units = trained.unit, found.attributes[index].unit or ""
        then, now = ("no sign" if not u else f"the {u} sign" if len(u) == 1 else "a mix of signs" for u in units)
        change = f"The numbers in '{excerpt(trained.name)}' had {then} in training, and have {now} in the new data."
        if index in named_columns(found.names, options.numeric):
            continue
        if all(units) or "%" in units or len("".join(units)) > 1:
            raise DataError(
                f"{change} Write them as in training. Or, to ignore the signs and use the numbers as they are, "
                f"add --numeric '{excerpt(found.names[index])}'."
            )
        notice(f"{change} They are assumed to be in the same currency.")
