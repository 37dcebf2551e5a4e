"""Every column gets a name of its own."""

from wekalike.core.errors import listing
from wekalike.core.monitor import notice


def filled_in(names: list[str]) -> list[str]:
    """A nameless column is called att and its number, as in Weka."""
    taken = set(names)
    filled = []
    for number, name in enumerate(names, 1):
        if not name:
            name = f"att{number}"
            while name in taken:
                name += "_"
        filled.append(name)
    return filled


def without_repeats(names: list[str], file: str) -> list[str]:
    """A second `score` becomes `score_2`."""
    taken = set(names)
    last_numbers: dict[str, int] = {}
    distinct, renamed = [], []
    for name in names:
        if name and name in last_numbers:
            while (candidate := f"{name}_{last_numbers[name]}") in taken or last_numbers[name] == 1:
                last_numbers[name] += 1
            taken.add(name := candidate)
            renamed.append(name)
        last_numbers.setdefault(name, 1)
        distinct.append(name)
    if renamed:
        notice(f"{file}: columns that repeat an earlier column's name are renamed: {listing(renamed)}.")
    return distinct
