"""Names for new columns and filtered relations."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wekalike.core.data import Attribute
from wekalike.core.schemes.scheme import Scheme


def distinct_names(attributes: Sequence[Attribute], old: Iterable[int]) -> tuple[Attribute, ...]:
    """A new column whose name is taken gains underscores. Those at the `old` positions keep their names."""
    taken = {attribute.name for attribute in attributes}
    if len(taken) == len(attributes):
        return tuple(attributes)
    kept = set(old)
    seen, renamed = {attributes[position].name for position in kept}, list(attributes)
    for position, attribute in enumerate(attributes):
        name = attribute.name
        if position not in kept and name in seen:
            while name in taken:
                name += "_"
            taken.add(name)
            renamed[position] = replace(attribute, name=name)
        seen.add(name)
    return tuple(renamed)


def filtered_relation(relation: str, applied: Scheme) -> str:
    """The relation's name records the filter and its options."""
    return f"{relation}-{''.join(applied.words())}"
