"""Threads that wait a moment for more work, since starting one takes longer than many a job.

concurrent.futures would add 10 ms of imports to every run, and would wait for its threads after Ctrl-C.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeAlias

_Inbox: TypeAlias = "SimpleQueue[tuple[Callable[[], None], threading.Lock]]"

_IDLE_SECONDS = 0.2
_idle: list[_Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # threads do not survive a fork


def start_helper(task: Callable[[], None]) -> Callable[[], object]:
    """Run `task` on another thread. Returns a function that waits until it has ended."""
    try:
        inbox = _idle.pop()
    except IndexError:
        threading.Thread(target=_serve, args=(inbox := SimpleQueue(),), daemon=True).start()
    running = threading.Lock()
    running.acquire()
    inbox.put((task, running))
    return running.acquire


def _serve(inbox: _Inbox) -> None:
    while True:
        try:
            task, running = inbox.get(timeout=_IDLE_SECONDS)
        except Empty:
            with suppress(ValueError):  # an inbox that is not on the list is about to get a task
                _idle.remove(inbox)
                return
            continue
        try:
            task()
            _idle.append(inbox)
        finally:
            del task  # it may hold large arrays
            running.release()
