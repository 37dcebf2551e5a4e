"""Data mining with Weka's options and Weka's numbers. docs/python.md describes the names here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekalike.api import Result, evaluate, fit, load, predict, read, read_receipts, save, scheme, transform, write
    from wekalike.core.data import Dataset
    from wekalike.core.errors import DataError, UsageError, WekalikeError
    from wekalike.core.monitor import WekalikeNotice
    from wekalike.core.parallel.threads import using_threads
    from wekalike.core.schemes.trained import Trained
    from wekalike.formats.typed.python_tables import to_arrow, to_liac

__version__ = "0.2.0"
__all__ = [
    "DataError",
    "Dataset",
    "Result",
    "Trained",
    "UsageError",
    "WekalikeError",
    "WekalikeNotice",
    "evaluate",
    "fit",
    "load",
    "predict",
    "read",
    "read_receipts",
    "save",
    "scheme",
    "to_arrow",
    "to_liac",
    "transform",
    "using_threads",
    "write",
]
_HOMES = ("core.errors", "core.monitor", "core.parallel.threads", "formats.typed.python_tables", "api")


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command line does not pay for it."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"wekalike.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'wekalike' has no attribute {name!r}")
