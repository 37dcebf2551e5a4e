"""Names for new columns and filtered relations."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from wekalike.core.data import Attribute, Header
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.weka_specs import wants_wekas_specs
from wekalike.filters.chain import MultiFilter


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


def renamed(header: Header, changes: dict[int, Attribute]) -> Header:
    """With other attributes in some places. Those yield if a name is taken."""
    attributes = [changes.get(index, attribute) for index, attribute in enumerate(header.attributes)]
    return replace(header, attributes=distinct_names(attributes, set(range(len(attributes))).difference(changes)))


def filtered_relation(relation: str, applied: Filter) -> str:
    """The relation's name records the filter and its options."""
    if isinstance(applied, MultiFilter) and wants_wekas_specs():
        steps = applied.seeded_filters()
        relation, applied = reduce(filtered_relation, steps, relation), replace(applied, filters=steps)
    return f"{relation}{applied.relation_ending}-{''.join(word.removesuffix(' ') for word in applied.spec_words())}"
