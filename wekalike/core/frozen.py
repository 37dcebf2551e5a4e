"""Frozen dataclasses that share their methods. Generating them anew for each class would slow every start."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from typing import Any, ClassVar, TypeVar

Derived = TypeVar("Derived")


class Frozen:
    """`dataclasses.fields` and `dataclasses.replace` work on every subclass."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _fields: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        documented = cls.__doc__
        cls.__doc__ = documented or cls.__name__  # or else dataclass would work out a signature for it
        if inspect.get_annotations(cls) or not hasattr(cls, "_fields"):
            dataclass(init=False, repr=False, eq=False, match_args=False, kw_only=True)(cls)
            cls._fields = {field.name: field for field in fields(cls)}
        cls.__doc__ = documented

    def __init__(self, *values: Any, **named: Any) -> None:
        given = dict(zip(self._fields, values, strict=False), **named)
        if len(given) < len(values) + len(named) or not given.keys() <= self._fields.keys():
            raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}, each at most once")
        for name, field in self._fields.items():
            if name in given:
                vars(self)[name] = given[name]
            elif field.default is not MISSING or field.default_factory is not MISSING:
                vars(self)[name] = field.default_factory() if field.default is MISSING else field.default
            else:
                raise TypeError(f"{type(self).__name__} needs {name}")
        self.__post_init__()

    def __post_init__(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __getstate__(self) -> dict[str, Any]:
        """Only the fields are pickled or copied, and nothing that was worked out from them."""
        return {name: vars(self)[name] for name in self._fields}


def kept_with(owner: Frozen, name: str, make: Callable[[], Derived], key: Hashable = None) -> Derived:
    """What `make` works out from an immutable model. It is made again only when `key` differs from the last time."""
    kept = vars(owner).get(f"kept {name}")
    if kept is None or kept[0] != key:
        kept = vars(owner)[f"kept {name}"] = key, make()
    return kept[1]
