"""BLAS held to one thread, as on the command line: our own threads split the work, and sums keep their order."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from wekalike.core.parallel.accelerate import accelerate_on_this_thread

_lock = threading.Lock()
_limits: list[Any] = []


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Blocks on several threads may overlap. The last to end restores what the first one found."""
    with _lock:
        _limits.append(_thread_pools().limit(limits=1, user_api="blas"))
    try:
        with accelerate_on_this_thread():
            yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()
