"""Threads that wait a moment for more work, since starting one takes longer than many a job.

concurrent.futures would add 10 ms of imports to every run, and would wait for its threads after Ctrl-C.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress

_IDLE_SECONDS = 0.2


class _Helper:
    def __init__(self) -> None:
        self.tasks: list[tuple[Callable[[], None], threading.Lock]] = []
        self.no_task = _held_lock()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while True:
            if not self.no_task.acquire(timeout=_IDLE_SECONDS):
                with suppress(ValueError):  # a helper that is not on the list is about to get a task
                    _idle.remove(self)
                    return
                continue
            task, running = self.tasks.pop()
            try:
                task()
                _idle.append(self)
            finally:
                del task  # it may hold large arrays
                running.release()


_idle: list[_Helper] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # threads do not survive a fork


def start_helper(task: Callable[[], None]) -> Callable[[], object]:
    """Run `task` on another thread. Returns a function that waits until it has ended."""
    try:
        helper = _idle.pop()
    except IndexError:
        helper = _Helper()
    helper.tasks.append((task, running := _held_lock()))
    helper.no_task.release()
    return running.acquire


def _held_lock() -> threading.Lock:
    (lock := threading.Lock()).acquire()
    return lock
