"""Option declarations. Parsing, help, completion, reference pages and the Python API all read these.

An option is a dataclass field. Its first argument is Weka's spelling, or "" for an option of our own.
Its long name is the field's name with dashes. A default of None means "not given".
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, fields
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.frozen import Frozen
from wekalike.core.options.value_types import Choice, Flag, Number, Text, ValueType

Default = TypeVar("Default")
Group = TypeVar("Group", bound="Options")
_SYNONYMS = {"--class": "--target", "--target": "--class"}  # Weka's word for the column to predict, and most others'


class Option(NamedTuple):
    name: str
    letter: str
    long: str
    type: ValueType
    default: Any
    help: str
    repeats: bool

    @property
    def spellings(self) -> list[str]:
        return [name for name in (self.letter, self.long, _SYNONYMS.get(self.long)) if name]

    @property
    def is_flag(self) -> bool:
        return isinstance(self.type, Flag)

    def convert(self, value: Any) -> Any:
        if value is None and (self.repeats or isinstance(self.type, Text)):  # not given, and not the text "None"
            value = self.default
        if self.repeats:
            return tuple(map(self._convert_one, value if isinstance(value, list | tuple) else [value]))
        return None if value is None and self.default is None else self._convert_one(value)

    def _convert_one(self, value: Any) -> Any:
        try:
            return self.type.convert(value)
        except (ValueError, TypeError, KeyError, OverflowError) as failure:
            name = f"{self.letter} ({self.long})" if self.letter else self.long
            given = excerpt(str(value))
            hint = suggestion(given, self.type.choices)
            allowed = "a number of at most 15 digits" if isinstance(failure, OverflowError) else self.type.allowed
            raise UsageError(f"{name} must be {allowed}, not '{given}'.{hint}") from None


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Options(Frozen):
    """Every subclass is a frozen dataclass of declared options, checked when the object is made."""

    # Weka options that would change the result and that we lack, each with what to use instead.
    refused: ClassVar[Mapping[str, str]] = {}
    # Weka options that cannot change the result, each with the number of values that follow it.
    ignored: ClassVar[Mapping[str, int]] = {}

    def __post_init__(self) -> None:
        for option in declared(type(self)):
            object.__setattr__(self, option.name, option.convert(getattr(self, option.name)))
        self.check()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def changes(self) -> tuple[tuple[str, str], ...]:
        """The long name and the text of each value that is not the default."""
        values = ((option, getattr(self, option.name)) for option in declared(type(self)))
        changed = [(option, value) for option, value in values if value != option.default]
        return tuple((o.long, o.type.show(each)) for o, value in changed for each in (value if o.repeats else [value]))

    def completed(self, changes: Iterable[tuple[str, str]]) -> Self:
        """With `changes` where an option has its default. An option that repeats gains them."""
        by_long, values = {option.long: option for option in declared(type(self))}, dict(vars(self))
        for long, text in changes:
            if (option := by_long.get(long)) and (option.repeats or values[option.name] == option.default):
                values[option.name] = (*values[option.name], text) if option.repeats else text
        return type(self)(**values)

    def check(self) -> None:
        """Raise UsageError for options that do not go together."""


_declarations: dict[type, tuple[Option, ...]] = {}


def declared(owner: type[Options]) -> tuple[Option, ...]:
    """The options of a class, without those of its groups."""
    if owner not in _declarations:
        _declarations[owner] = tuple(
            found._replace(name=f.name, long=found.long or "--" + f.name.replace("_", "-"))
            for f in fields(owner)
            if (found := f.metadata.get("option"))
        )
    return _declarations[owner]


def groups(owner: type[Options]) -> dict[str, type[Options]]:
    return {f.name: f.metadata["group"] for f in fields(owner) if "group" in f.metadata}


def option(letter: str, default: Any, help: str, type: ValueType, *, long: str = "", repeats: bool = False) -> Any:
    """An option of any type. One that `repeats` holds a tuple of every value given."""
    return field(default=default, metadata={"option": Option("", letter, long, type, default, help, repeats)})


def group(owner: type[Group]) -> Group:
    """Another class's options, given among this one's and kept in one field."""
    return field(default_factory=owner, metadata={"group": owner})


def flag(letter: str, help: str, *, long: str = "") -> bool:
    return option(letter, False, help, Flag(), long=long)


def integer(
    letter: str, default: Default, help: str, *, low: int | None = None, high: int | None = None, long: str = ""
) -> Default:
    return option(letter, default, help, Number(True, low, high, None, None), long=long)


def real(
    letter: str,
    default: Default,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    above: float | None = None,
    below: float | None = None,
    long: str = "",
) -> Default:
    return option(letter, default, help, Number(False, low, high, above, below), long=long)


def choice(
    letter: str, default: Default, help: str, names: Mapping[str, str] | Iterable[str], *, long: str = ""
) -> Default:
    """`names` are the readable values, or a mapping from each to Weka's word for it."""
    weka_words = names if isinstance(names, Mapping) else {name: name for name in names}
    return option(letter, default, help, Choice(weka_words), long=long)


def text(
    letter: str,
    default: Default,
    help: str,
    *,
    metavar: str = "TEXT",
    allowed: str = "",
    accept: Callable[[str], object] | None = None,
    long: str = "",
) -> Default:
    """Text. When `accept` finds it false, the message says that it must be `allowed`."""
    return option(letter, default, help, Text(metavar, allowed, accept), long=long)


def path(letter: str, help: str, *, writes: bool = False, long: str = "") -> str | None:
    """A file. Commands check the ones that they will write before any work starts."""
    return option(letter, None, help, WRITTEN_FILE if writes else READ_FILE, long=long)


def columns(letter: str, default: Default, help: str, *, long: str = "") -> Default:
    """A range of columns, for `Header.find_columns`."""
    return text(letter, default, help, metavar="COLUMNS", long=long)


READ_FILE = Text("FILE", "a file name", bool)
WRITTEN_FILE = Text("FILE", "a file name", bool)
