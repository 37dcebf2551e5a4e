"""Words from a command line or an option string, turned into Options objects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar

from wekalike.core.errors import UsageError, excerpt, suggestion
from wekalike.core.options.declarations import READ_FILE, WRITTEN_FILE, Option, Options, declared, groups
from wekalike.core.options.words import join_words

# Data is converted to a format, and a report has one. Only some commands take -o for their output.
_OTHER_NAMES = {"--format": "--to", "--to": "--format", "-o": "--output", "--seed": "--fold-seed"}
Built = TypeVar("Built", bound=Options)


class Collector(Generic[Built]):
    """Gathers the values given for one Options class and its groups."""

    def __init__(self, owner: type[Built]) -> None:
        self.owner = owner
        self.values: dict[str, Any] = {}
        self.typed: list[str] = []  # the words that it took, ignored options included
        self._groups = {name: Collector(member) for name, member in groups(owner).items()}

    def options(self) -> Iterator[tuple[Option, Collector[Any]]]:
        for option in declared(self.owner):
            yield option, self
        for member in self._groups.values():
            yield from member.options()

    def store(self, option: Option, value: str | bool) -> None:
        if option.repeats:
            self.values.setdefault(option.name, []).append(value)
        elif self.values.setdefault(option.name, value) != value:
            raise UsageError(
                f"{option.spellings[0]} is given twice, as '{self.values[option.name]}' and '{value}'. Keep one."
            )

    def build(self) -> Built:
        return self.owner(**self.values, **{name: member.build() for name, member in self._groups.items()})


def options_by_spelling(owner: type[Options]) -> dict[str, Option]:
    """Those of its groups too."""
    return {spelling: option for option, _ in Collector(owner).options() for spelling in option.spellings}


def is_option(word: str) -> bool:
    return word.startswith("-") and len(word) > 1


def collect_all(words: Sequence[str], owner: Any, subject: str) -> Collector[Any]:
    """The options of a scheme or a part of one, whose words must all be options."""
    collector = Collector(owner)
    advice = " The command's own options go before any -- and outside any quotes."
    if stray := collect(words, [collector], subject, advice):
        raise UsageError(f"{subject} cannot use '{excerpt(stray[0])}'. Options start with a dash.")
    return collector


def collect(
    words: Sequence[str],
    collectors: Sequence[Collector[Any]],
    subject: str,
    advice: str = "",
    misplaced_hint: Callable[[str], str] = lambda name: "",
) -> list[str]:
    """Store each option with the first collector that declares it, and return the words that are no options.

    The words after `--` belong to the last collector's base scheme. `subject` names the owner in messages,
    and `advice` ends the one for an unknown option that resembles no other. `misplaced_hint` says where an
    unknown option belongs, if anywhere.
    """
    known = {
        spelling: (option, collector, outer)
        for outer in reversed(collectors)
        for option, collector in outer.options()
        for spelling in option.spellings
    }
    ignored = {name: collector for collector in collectors for name in collector.owner.ignored}
    refused = {name: why for collector in collectors for name, why in collector.owner.refused.items()}
    bare = []
    remaining = iter(words)
    for word in remaining:
        name, equals, attached = word.partition("=") if word.startswith("--") else (word, "", "")
        if word == "--":
            passed = list(remaining)
            _pass_to_base(passed, collectors[-1], subject)
            collectors[-1].typed += [word, *passed]
        elif not is_option(word):
            bare.append(word)
        elif name in known:
            option, collector, outer = known[name]
            value = attached if equals else True if option.is_flag else next(remaining, None)
            if value is None or (not equals and value in known and _is_next_option(str(value), option)):
                raise UsageError(f"{name} needs a value: {option.type.allowed or option.type.metavar}.")
            collector.store(option, value)
            outer.typed += [word] if equals or option.is_flag else [word, str(value)]
        elif name in ignored:
            count = ignored[name].owner.ignored[name]
            if len(values := list(islice(remaining, count))) < count:
                raise UsageError(f"{name} needs a value.")
            ignored[name].typed += [word, *values]
        elif name in refused:
            raise UsageError(f"Weka's option {name} is not supported by {subject}. {refused[name]}")
        else:
            hint = _other_name_hint(name, known) or misplaced_hint(name) or suggestion(name, known)
            hint = hint or f" Add -h to list the options.{advice}"
            raise UsageError(f"{subject} has no option {excerpt(name)}.{hint}")
    return bare


def _is_next_option(word: str, awaiting: Option) -> bool:
    """Whether the name of an option means that a value was left out. Text such as `-1` or `-M` may be a value."""
    return word.startswith("--") or awaiting.type in (READ_FILE, WRITTEN_FILE)


def _other_name_hint(name: str, known: Collection[str]) -> str:
    """For the same thing under another name, such as --to for --format, or --folds for --fold."""
    others = (_OTHER_NAMES.get(name, ""), f"{name}s", name.removesuffix("s"))
    return next((f" Did you mean {other}?" for other in others if other in known), "")


def _pass_to_base(words: list[str], collector: Collector[Any], subject: str) -> None:
    if not words:
        return
    base = next((o for o in declared(collector.owner) if o.type.is_base), None)
    if base is None:
        raise UsageError(f"{subject} has no base scheme, so no options can follow --. Remove the --.")
    collector.values[base.name] = f"{collector.values.get(base.name, base.default)} {join_words(words)}"
