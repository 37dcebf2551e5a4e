"""Data mining with Weka's options and Weka's numbers. docs/python.md describes the names here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekalike.api.jobs import describe, experiment, forecast, recall, select
    from wekalike.api.learning import evaluate, fit, load, predict, save
    from wekalike.api.result import Result
    from wekalike.api.schemes import register, scheme
    from wekalike.api.tables import fit_filter, read, read_receipts, transform, write
    from wekalike.core.data import Dataset
    from wekalike.core.errors import DataError, UsageError, WekalikeError
    from wekalike.core.monitor import WekalikeNotice
    from wekalike.core.parallel.threads import using_threads
    from wekalike.core.schemes.trained import Trained
    from wekalike.formats.typed.python_tables import to_arrow, to_liac
    from wekalike.runs.filtering import TrainedFilter

__version__ = "0.3.0"
__all__ = [
    "DataError",
    "Dataset",
    "Result",
    "Trained",
    "TrainedFilter",
    "UsageError",
    "WekalikeError",
    "WekalikeNotice",
    "describe",
    "evaluate",
    "experiment",
    "fit",
    "fit_filter",
    "forecast",
    "load",
    "predict",
    "read",
    "read_receipts",
    "recall",
    "register",
    "save",
    "scheme",
    "select",
    "to_arrow",
    "to_liac",
    "transform",
    "using_threads",
    "write",
]
# In the order of what they cost to import.
_HOMES = ("core.errors", "core.monitor", "core.parallel.threads", "formats.typed.python_tables")
_HOMES_IN_THE_API = ("api.schemes", "api.tables", "api.learning", "api.jobs")


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command line does not pay for it."""
    for home in (*_HOMES, *_HOMES_IN_THE_API) if name in __all__ else ():
        if hasattr(module := import_module(f"wekalike.{home}"), name):
            return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'wekalike' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
