"""Which classifier runs when none is named."""

from collections.abc import Iterator, Sequence

from wekalike.core import registry
from wekalike.core.options.declarations import Options, declared
from wekalike.core.options.parser import is_option, options_by_spelling


def default_classifier(command: type[Options], words: Sequence[str]) -> str:
    """Auto, unless the words set or tune an option that LibSVM has and Auto lacks."""
    if not (named := set(_scheme_options(command, words))):
        return "Auto"
    return "LibSVM" if named & _names("LibSVM") and not named <= _names("Auto") else "Auto"


def _scheme_options(command: type[Options], words: Sequence[str]) -> Iterator[str]:
    """The names of the options that are left for a scheme, without their dashes."""
    own = options_by_spelling(command)
    remaining = iter(words)
    for word in filter(is_option, remaining):
        name, equals, value = word.partition("=")
        if name not in own:
            yield name.lstrip("-")
        elif not own[name].is_flag:
            value = value if equals else next(remaining, "")
            if name == "--grid":
                owner, _, option = value.partition("=")[0].strip().lstrip("-").rpartition(".")
                yield option if owner.lower() in ("", "libsvm") else ""
            elif name == "--class-weights" and value != "balanced":  # the numbers are LibSVM's -W too
                yield "class-weights"


def _names(scheme: str) -> set[str]:
    options = declared(registry.find(scheme, "classifier").load())
    return {spelling.lstrip("-") for option in options for spelling in (*option.spellings, option.name)}
