"""What every scheme shares: being named, parsed from an option string and printed as one."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from wekalike.core import registry
from wekalike.core.errors import UsageError
from wekalike.core.limits import DEEPEST_NESTING
from wekalike.core.options.declarations import Option, Options, declared, option
from wekalike.core.options.parser import collect_all
from wekalike.core.options.value_types import ValueType
from wekalike.core.options.words import join_words, split_words
from wekalike.core.schemes.weka_specs import in_wekas_order, wants_wekas_specs

HOUSEKEEPING = {
    "-num-slots": 1,
    "-batch-size": 1,
    "-num-decimal-places": 1,
    "-do-not-check-capabilities": 0,
    "-output-debug-info": 0,
}


class Scheme(Options):
    """A registered algorithm, or a part of one such as a kernel. The docstring is its help."""

    ignored: ClassVar[Mapping[str, int]] = HOUSEKEEPING
    example: ClassVar[str] = ""  # a whole command that runs on datasets/
    reads_text: ClassVar[bool] = False  # it learns from string columns
    yields_options: ClassVar[bool] = False  # a grid looks for an option here last

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def is_in_weka(self) -> bool:
        is_users = not type(self).__module__.startswith("wekalike.")  # and so perhaps not registered
        return not is_users and registry.entry_of(type(self)).full_name.startswith("weka.")

    def words(self) -> list[str]:
        """The class name, every Weka option, and those of our own options that were changed."""
        words, base_words = [registry.entry_of(type(self)).full_name], []
        for declaration in declared(type(self)):
            value, spelling = getattr(self, declaration.name), declaration.spellings[0]
            if value is None or value is False or (not declaration.letter and value == declaration.default):
                continue
            if declaration.is_flag:
                words.append(spelling)
            elif declaration.type.is_base:
                name, *options = value.words()
                base_words = [spelling, name, *(["--", *options] if options else [])]
            else:
                for each in value if declaration.repeats else [value]:
                    words += [spelling, declaration.type.show(each)]
        return words + base_words

    def __str__(self) -> str:
        return join_words(self.words())

    def spec(self) -> str:
        """The scheme as Weka names a member: with a space after the name even when no option follows."""
        name, *options = self.spec_words()
        return f"{name} {join_words(options)}"

    def spec_words(self) -> list[str]:
        """`words`. Under the Weka spelling they are in Weka's order, with the idle options that it always shows."""
        if not wants_wekas_specs():
            return self.words()
        (name, *words), options, last = self.words(), declared(type(self)), []
        if base := next((getattr(self, each.name) for each in options if each.type.is_base), None):
            start = len(words) - len(base.words()) - 1 - (len(base.words()) > 1)  # of `-W NAME -- OPTIONS`
            base_name, *base_options = base.spec_words()
            words, last = words[:start], [words[start], base_name, *(["--", *base_options] if base_options else [])]
        specs = {str(part): part.spec() for part in self._nested() if part is not base}
        flags = [each.spellings[0] for each in options if each.is_flag]
        ordered = in_wekas_order(name.rpartition(".")[2], [specs.get(word, word) for word in words], flags)
        return [name, *ordered, *last]

    def brief(self) -> str:
        """The short name and only the options that were changed, which parses back to the same scheme."""
        words, defaults = [registry.typed_name(registry.entry_of(type(self)))], type(self)()
        for declaration in declared(type(self)):
            value = getattr(self, declaration.name)
            if value != getattr(defaults, declaration.name):
                for each in value if declaration.repeats else [value]:
                    shown = each.brief() if isinstance(each, Scheme) else declaration.type.show(each)
                    if isinstance(each, float):
                        shown = shown.removesuffix(".0")
                    words += declaration.spellings[:1] + ([] if declaration.is_flag else [shown])
        return join_words(words)

    def document(self) -> dict[str, Any]:
        """The full name and the value of every option, as JSON holds them. A later default cannot change these."""

        def plain(declaration: Option, value: Any) -> Any:
            if isinstance(value, tuple) and declaration.repeats:
                return [plain(declaration._replace(repeats=False), each) for each in value]
            if isinstance(value, Scheme):
                return value.document()
            return value if isinstance(value, str | float | int | None) else declaration.type.show(value)

        options = {each.long: plain(each, getattr(self, each.name)) for each in declared(type(self))}
        return {"scheme": registry.entry_of(type(self)).full_name, "options": options}

    def parts(self) -> Iterator[Scheme]:
        """This scheme and every scheme nested in its options."""
        yield self
        for each in self._nested():
            yield from each.parts()

    def _nested(self) -> Iterator[Scheme]:
        for declaration in declared(type(self)):
            value = getattr(self, declaration.name)
            yield from (each for each in (value if declaration.repeats else [value]) if isinstance(each, Scheme))

    @property
    def own_seed(self) -> int | None:
        """The seed that an outer scheme may replace. As in Weka, J48's -Q and SMO's -W are not such seeds."""
        return vars(self)["seed"] if self._seed_option() else None

    @property
    def has_chosen_seed(self) -> bool:
        """Whether the user has changed that seed from its default."""
        found = self._seed_option()
        return found is not None and self.own_seed != found.default

    def reseeded(self, draw: Callable[[], int], *, keep_chosen: bool = False) -> Self:
        """The scheme with a drawn seed, if it takes one. `keep_chosen` spares a seed that the user has set."""
        if not self._seed_option():
            return self
        change: dict[str, Any] = {"seed": draw()}  # drawn in either case, so that later draws stay the same
        return self if keep_chosen and self.has_chosen_seed else replace(self, **change)

    def _seed_option(self) -> Option | None:
        return next((o for o in declared(type(self)) if o.name == "seed" and o.letter in ("-S", "-seed", "")), None)


class _Nesting(threading.local):
    depth = 0


_nesting = _Nesting()


def parse_scheme(text: str, kind: str | None = None) -> Any:
    """A scheme from its name and options, such as `J48 -C 0.1`."""
    name, *words = split_words(text) or [""]
    entry = registry.find(name, kind)
    if _nesting.depth >= DEEPEST_NESTING:
        raise UsageError(f"Schemes are nested more than {DEEPEST_NESTING} deep. Use fewer levels.")
    collector = collect_all(words, entry.load(), entry.name)
    _nesting.depth += 1
    try:
        return collector.build()
    finally:
        _nesting.depth -= 1


def scheme_named(name: str, kind: str, /, **values: Any) -> Any:
    """A registered scheme, for code that should not import its module until it is needed."""
    return registry.find(name, kind).load()(**values)


class SchemeType(ValueType):
    metavar = "SCHEME"

    def __init__(self, kind: str, is_base: bool = False) -> None:
        self.kind, self.is_base = kind, is_base
        self.allowed = f"the name of one {kind}" + ("" if is_base else ", quoted with its options")
        self.choices = tuple(entry.name for entry in registry.entries(kind))

    def convert(self, value: Any) -> Scheme:
        if isinstance(value, str):
            return parse_scheme(value, self.kind)
        if not isinstance(value, Scheme) or registry.entry_of(type(value)).kind != self.kind:
            raise TypeError
        return value


def nested(letter: str, default: str | None, help: str, kind: str, *, long: str = "") -> Any:
    """An option whose value is a scheme of the given kind, quoted with its options."""
    return option(letter, default, help, SchemeType(kind), long=long)


def repeated(letter: str, default: tuple[str, ...], help: str, kind: str = "classifier", *, long: str = "") -> Any:
    """An option that is given once for each of several schemes, such as Weka's -B."""
    return option(letter, default, help, SchemeType(kind), long=long, repeats=True)


def base_scheme(default: str, help: str, kind: str = "classifier") -> Any:
    """Weka's `-W NAME -- OPTIONS`."""
    return option("-W", default, help, SchemeType(kind, is_base=True))
