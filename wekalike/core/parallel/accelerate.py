"""Apple's BLAS, which threadpoolctl cannot reach. From macOS 15 on, each thread can ask it to start no others."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_FRAMEWORK = "/System/Library/Frameworks/Accelerate.framework/Accelerate"
_SINGLE_THREADED = 1


@cache
def _library() -> Any:
    if sys.platform == "darwin":
        import ctypes

        library = ctypes.CDLL(_FRAMEWORK)
        if hasattr(library, "BLASSetThreading"):
            return library
    return None


@contextmanager
def accelerate_on_this_thread() -> Iterator[None]:
    if (library := _library()) is None:
        yield
        return
    before = library.BLASGetThreading()
    library.BLASSetThreading(_SINGLE_THREADED)
    try:
        yield
    finally:
        library.BLASSetThreading(before)
