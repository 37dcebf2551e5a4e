"""Failures that users can act on. Each message says what is wrong, and then what to do."""

import re
from collections.abc import Iterable


class WekalikeError(Exception):
    """A failed run."""

    exit_code = 1

    def __str__(self) -> str:
        return without_secrets(super().__str__())


class UsageError(WekalikeError):
    """A wrong command, scheme, option or column name."""

    exit_code = 2


class DataError(WekalikeError):
    """Data that cannot be read, or that a scheme cannot use."""


class AmbiguousDate(DataError):
    """A date in which the day or the month could come first."""


class LocatedError(DataError):
    """An error at a place in a file. The column is a position or an attribute's name."""

    def __init__(self, problem: str, file: str, line: int | None = None, column: int | str | None = None) -> None:
        super().__init__(problem, file, line, column)
        self.problem, self.file, self.line, self.column = problem, file, line, column

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        column = "" if self.column is None else f", column {self.column!r}"
        return without_secrets(f"{self.file}{line}{column}: {self.problem}")


class RaggedRow(LocatedError):
    """A row with more or fewer values than the table has columns."""


class DamagedModel(WekalikeError):
    """A saved model whose parts do not fit together."""


def missing_extra(purpose: str, extra: str) -> WekalikeError:
    return WekalikeError(
        f"{purpose} needs the '{extra}' extra. In the wekalike source folder, run: pip install '.[{extra}]'"
    )


def suggestion(typed: str, known: Iterable[str]) -> str:
    """' Did you mean X?' for the known name nearest to `typed`, or '' when none is near."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    folded = typed.casefold()
    nearest = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.65)
    nearest = nearest or [name for name in by_folded if len(folded) > 3 and folded in name]
    return f" Did you mean {by_folded[nearest[0]]}?" if nearest else ""


def without_secrets(text: str) -> str:
    """Any URL in the text loses its user, password and settings."""
    if "://" not in text:
        return text
    return re.sub(r"(://[^\s?]*)\?[^\s']*", r"\1", re.sub(r"://(?:\S*|[^\s/:]*:[^@\n]*)@", "://", text))


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names for a message, cut short when there are many."""
    shown = [excerpt(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(tuple('aeiou')) else 'a'} {noun}"


def excerpt(text: str, most: int = 60) -> str:
    """Users' text made fit for a one-line message."""
    text = without_secrets(text[: 100 * most])
    short = text if len(text) <= most else text[:most] + "..."
    return short if short.isprintable() else repr(short)[1:-1]
