"""Work spread over the cores. Results come back in order, so they never depend on the thread count."""

import math
import operator
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Generic, TypeVar

from wekalike.core.container import cpu_limit
from wekalike.core.errors import UsageError
from wekalike.core.monitor import Abandoned, SharedWork, current_work, stop_if_abandoned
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
    if count is not None and operator.index(count) < 1:
        raise UsageError(f"The number of threads must be at least 1, not {count}. For all the cores, set no limit.")
    _cores.limits[block := object()] = int(count or _cores.count)
    try:
        yield
    finally:
        del _cores.limits[block]


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[function(item) for item in items]`, helped by whichever cores are idle. Calls may nest."""
    if len(items) == 1:
        stop_if_abandoned()
        return [function(items[0])]
    return _Map(function, items).run()


class _Map(SharedWork, Generic[Item, Result]):
    """Each thread takes the next item, and calls in a helper whenever more items wait and a core is idle."""

    def __init__(self, function: Callable[[Item], Result], items: Sequence[Item]) -> None:
        super().__init__()
        self._function, self._items = function, items
        self._pending = iter(range(len(items)))
        self._results: dict[int, Result] = {}
        self._failures: dict[int, BaseException] = {}
        self._waits: list[Callable[[], object]] = []

    def run(self) -> list[Result]:
        token = current_work.set(self)
        try:
            self._work((Exception, Abandoned))  # Ctrl-C gets through, and does not wait for the helpers
            if self._waits:
                self._wait_for_helpers()
        except BaseException:
            self.is_abandoned = True
            raise
        finally:
            current_work.reset(token)
        if failures := self._failures:
            raise failures[min(failures, key=lambda index: (isinstance(failures[index], Abandoned), index))]
        return [self._results[index] for index in range(len(self._items))]

    def _work(self, caught: tuple[type[BaseException], ...]) -> None:
        for index in self._pending:
            try:
                stop_if_abandoned()
                if index + 1 < len(self._items) and _cores.claim():
                    self._call_helper()
                self._results[index] = self._function(self._items[index])
            except caught as failure:
                self._failures[index] = failure
                self.is_abandoned = True
                return

    def _call_helper(self) -> None:
        """The helper gets this thread's context, which holds the work in hand and numpy's `errstate`."""
        try:
            self._waits.append(start_helper(partial(copy_context().run, self._help)))
        except RuntimeError:  # the system allows no more threads, and the work needs none
            _cores.release()

    def _help(self) -> None:
        try:
            with accelerate_on_this_thread():
                self._work((BaseException,))
        finally:
            _cores.release()

    def _wait_for_helpers(self) -> None:
        _cores.release()  # meanwhile the helpers' own nested calls can use this thread's core
        try:
            for wait in self._waits:  # the list grows while helpers call others
                wait()
        finally:
            _cores.claim(always=True)


def blocks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size`. A size that ignores the thread count keeps sums repeatable."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def even_size(count: int, most: int) -> int:
    """A size of up to about `most` that cuts `count` into an even number of blocks, so that two cores end together."""
    pieces = 2 * max(1, math.ceil(count / (2 * most)))
    return 8 * math.ceil(count / (8 * pieces))
