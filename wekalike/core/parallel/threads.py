"""Work spread over the cores. Results come back in order, so they never depend on the thread count."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from wekalike.core.container import cpu_limit
from wekalike.core.monitor import Abandoned, stop_if_abandoned, thread_state
from wekalike.core.parallel.accelerate import accelerate_on_this_thread
from wekalike.core.parallel.helpers import start_helper

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Cores:
    """One budget for all calls, so that folds within an experiment or trees within a fold share the cores."""

    def __init__(self) -> None:
        present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.available = min(present, cpu_limit() or present)
        self.limits: dict[object, int] = {}  # by block, since those on several threads may end in any order
        self._busy = 1
        self._lock = threading.Lock()

    @property
    def count(self) -> int:
        return [self.available, *self.limits.values()][-1]

    def claim(self, *, always: bool = False) -> bool:
        with self._lock:
            granted = always or self._busy < self.count
            self._busy += granted
            return granted

    def release(self) -> None:
        with self._lock:
            self._busy -= 1


_cores = _Cores()


def thread_count() -> int:
    return _cores.count


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Use at most `count` threads inside the block. None changes nothing."""
    _cores.limits[block := object()] = count or _cores.count
    try:
        yield
    finally:
        del _cores.limits[block]


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[function(item) for item in items]`, helped by whichever cores are idle. Calls may nest."""
    results: dict[int, Result] = {}
    failures: dict[int, BaseException] = {}
    pending = iter(range(len(items)))
    waits: list[Callable[[], object]] = []
    stop = threading.Event()
    outer_signals = thread_state.stop_signals

    def work() -> None:
        thread_state.stop_signals = (*outer_signals, stop)
        for index in pending:
            try:
                stop_if_abandoned()
                if index + 1 < len(items) and _cores.claim():
                    waits.append(start_helper(help_out))
                results[index] = function(items[index])
            except (Exception, Abandoned) as failure:
                failures[index] = failure
                stop.set()
                return

    def help_out() -> None:
        try:
            with accelerate_on_this_thread():
                work()
        finally:
            _cores.release()

    try:
        work()
        _cores.release()  # while this thread waits, the helpers' own nested calls can use its core
        try:
            for wait in waits:
                wait()
        finally:
            _cores.claim(always=True)
    finally:
        stop.set()
        thread_state.stop_signals = outer_signals
    if failures:
        raise failures[min(failures, key=lambda index: (isinstance(failures[index], Abandoned), index))]
    work = lambda: None  # noqa: E731  (it and help_out form a cycle, which would keep the items and results alive)
    return [results[index] for index in range(len(items))]


def blocks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size`. A size that ignores the thread count keeps sums repeatable."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def even_size(count: int, most: int) -> int:
    """A size of up to about `most` that cuts `count` into an even number of blocks, so that two cores end together."""
    pieces = 2 * max(1, math.ceil(count / (2 * most)))
    return 8 * math.ceil(count / (8 * pieces))
