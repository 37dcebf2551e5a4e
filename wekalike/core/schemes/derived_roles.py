"""The check that --derive does not hand the class to a learner."""

from wekalike.core.data import Header
from wekalike.core.errors import UsageError, excerpt, listing


def refuse_derived_class(header: Header) -> None:
    """The inputs may not, between them, be made from every column that the class is made from."""
    if not header.derived:
        return
    roots: dict[str, set[str]] = {}
    for name, _, sources in header.derived:
        roots[name] = set().union(*(roots.get(source, {source}) for source in sources))
    target = header.target.name
    needed = roots.get(target, {target})
    inputs = (header.attributes[index] for index in header.inputs)
    shared = {each.name: needed & roots.get(each.name, {each.name}) for each in inputs if not each.carried}
    if needed and set().union(*shared.values()) == needed:
        names = [name for name, found in shared.items() if found]
        which = "it" if len(names) == 1 else "those that are not known for new rows"
        raise UsageError(
            f"Because of --derive, the class '{excerpt(target)}' could be worked out from {listing(names)}. "
            f"Leave {which} out with --ignore, or name another class with -c."
        )
