"""Every scheme, by kind. A module is imported only when its scheme is used."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from wekalike.core.errors import UsageError, excerpt, listing, suggestion, with_article
from wekalike.core.lacking import nearest_to_lacking

# For each kind: the name of its table, and the packages whose `__init__.py` holds one. A table maps full names to
# modules. The class is named as the full name ends, unless `:Class` follows the module.
# Where two schemes share a short name, the first has it.
_FAMILIES = ("boosting", "bayes", "linear", "svm", "networks", "lazy", "rules", "trees", "meta", "decisions")
KINDS = {
    "classifier": ("CLASSIFIERS", [f"classifiers.{family}" for family in _FAMILIES]),
    "clusterer": ("CLUSTERERS", ["clusterers"]),
    "associator": ("ASSOCIATORS", ["associations"]),
    "filter": (
        "FILTERS",
        ["filters.columns", "filters.rows", "filters.text", "filters.features", "selection", "filters"],
    ),
    "evaluator": ("EVALUATORS", ["selection"]),
    "search": ("SEARCHES", ["selection"]),
    "forecaster": ("FORECASTERS", ["forecasting"]),
    "kernel": ("KERNELS", ["classifiers.svm"]),
    "optimizer": ("OPTIMIZERS", ["classifiers.svm"]),
    "distance": ("DISTANCES", ["distances"]),
    "neighbour search": ("NEIGHBOUR_SEARCHES", ["classifiers.lazy"]),
    "prediction format": ("PREDICTION_FORMATS", ["reports"]),
}
# What a command that takes schemes of several kinds calls them.
_JOINT_KINDS = {"forecasting scheme": ("forecaster", "classifier")}

COMMAND_FOR_KIND = {
    "classifier": "classify",
    "clusterer": "cluster",
    "associator": "associate",
    "filter": "filter",
    "evaluator": "select",
    "forecaster": "forecast",
}


class Entry(NamedTuple):
    kind: str
    full_name: str
    module: str
    class_name: str

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    def load(self) -> Any:
        return (
            _users[self.full_name][1]
            if self.full_name in _users
            else getattr(import_module(self.module), self.class_name)
        )

    def answers_to(self, typed: str) -> bool:
        """True for `J48`, `j48`, `.J48`, `trees.J48` and the full name."""
        *packages, name = typed.lower().split(".")
        *own_packages, own_name = self.full_name.lower().split(".")
        return name == own_name and all(package in own_packages for package in packages if package)


USER_PREFIX = "user."
_users: dict[str, tuple[Entry, type]] = {}  # by full name


def add(scheme: type, kind: str) -> None:
    """A user's own scheme. One of the same name is replaced, as when a notebook's cell runs again."""
    entry = Entry(kind, USER_PREFIX + scheme.__name__, scheme.__module__, scheme.__name__)
    if (taken := lookup(entry.name)) and taken.full_name != entry.full_name:
        raise UsageError(f"There is already a scheme named {taken.name}. Give your class another name.")
    _users[entry.full_name] = entry, scheme
    entries.cache_clear()


@cache
def entries(kind: str | None = None) -> tuple[Entry, ...]:
    if kind is None or kind in _JOINT_KINDS:
        return tuple(entry for each_kind in (_JOINT_KINDS[kind] if kind else KINDS) for entry in entries(each_kind))
    (table, packages), found = KINDS[kind], []
    for package in packages:
        for full_name, place in vars(import_module(f"wekalike.{package}"))[table].items():
            module, _, class_name = place.partition(":")
            class_name = class_name or full_name.rpartition(".")[2]
            found.append(Entry(kind, full_name, f"wekalike.{package}.{module}", class_name))
    return (*found, *(entry for entry, _ in _users.values() if entry.kind == kind))


def entry_of(scheme: type) -> Entry:
    place = scheme.__module__, scheme.__name__
    for entry in (each for kind in KINDS for each in entries(kind) if (each.module, each.class_name) == place):
        return entry
    raise UsageError(
        f"The scheme {scheme.__name__} is not registered. Call wekalike.register({scheme.__name__}) first."
    )


def lookup(name: str, kind: str | None = None) -> Entry | None:
    return next((entry for entry in entries(kind) if entry.answers_to(name)), None)


def find(name: str, kind: str | None = None) -> Entry:
    """The scheme of that name, or an error that points to the nearest one."""
    if found := lookup(name, kind):
        return found
    short_name = name.rpartition(".")[2]
    if other := lookup(name):
        command = COMMAND_FOR_KIND.get(other.kind)
        advice = f" Run it with: wekalike {command} {other.name}" if command else ""
        raise UsageError(f"{other.name} is {with_article(other.kind)}, not {with_article(str(kind))}.{advice}")
    if nearest := nearest_to_lacking(short_name):
        raise UsageError(f"{short_name} is a Weka scheme that wekalike lacks. The nearest is {nearest}.")
    names = list(dict.fromkeys(entry.name for entry in entries(kind)))
    hint = suggestion(short_name, names) or (
        f" Choose from {listing(names, 25)}." if kind else " `wekalike schemes` lists them all."
    )
    raise UsageError(f"There is no {kind or 'scheme'} named '{excerpt(name)}'.{hint}")


def typed_name(entry: Entry) -> str:
    """The shortest name that finds this scheme."""
    return entry.name if lookup(entry.name, entry.kind) == entry else f"{entry.full_name.split('.')[2]}.{entry.name}"
