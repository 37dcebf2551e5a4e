"""Seeds that an outer scheme hands to the schemes inside it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from wekalike.core.options import declared
from wekalike.core.scheme import Scheme

Inner = TypeVar("Inner", bound=Scheme)

# Weka hands no seed to J48 (-Q) or SMO (-W), whose seeds serve only an option.
_SEED_SPELLINGS = ("-S", "-seed", "--seed")


def with_seed(scheme: Inner, draw: Callable[[], int]) -> Inner:
    """The scheme with a drawn seed, as in Weka, unless its own was changed from the default."""
    for option in declared(type(scheme)):
        if option.name == "seed" and option.spellings[0] in _SEED_SPELLINGS:
            change: dict[str, Any] = {"seed": draw()}  # drawn in either case, so that later draws stay the same
            if getattr(scheme, option.name) == option.default:
                return replace(scheme, **change)
    return scheme
