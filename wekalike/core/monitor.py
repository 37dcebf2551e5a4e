"""How running work speaks to the user: notices, progress, and stopping on Ctrl-C."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class WekalikeNotice(UserWarning):
    """Something that the user should know about a run that still succeeds."""


class Abandoned(BaseException):
    """Raised in a thread whose work is no longer wanted, because another failed or was interrupted."""


class Step:
    """A piece of work of known size."""

    def __init__(self, label: str, total: float) -> None:
        self.label = label
        self.total = total
        self.done = 0.0

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        stop_if_abandoned()


class Monitor:
    """Receives notices and steps. This one serves Python callers; the command line installs its own."""

    def notice(self, text: str) -> None:
        warnings.warn(text, WekalikeNotice, stacklevel=3)

    def begin(self, step: Step) -> None:
        pass

    def end(self, step: Step) -> None:
        pass

    def yield_screen(self) -> None:
        """Results are about to be written to the terminal, so nothing more may be drawn there."""


class _ThreadState(threading.local):
    stop_signals: tuple[threading.Event, ...] = ()


thread_state = _ThreadState()
_monitors = [Monitor()]


@contextmanager
def monitored_by(monitor: Monitor) -> Iterator[None]:
    _monitors.append(monitor)
    try:
        yield
    finally:
        _monitors.remove(monitor)


def notice(text: str) -> None:
    """Tell the user one line. The same line is shown once, however many folds give it."""
    _monitors[-1].notice(text)


def yield_screen() -> None:
    _monitors[-1].yield_screen()


@contextmanager
def progress(label: str, total: float) -> Iterator[Step]:
    """Declare a step. Long loops call its `advance` several times a second."""
    step, monitor = Step(label, total), _monitors[-1]
    monitor.begin(step)
    try:
        yield step
    finally:
        monitor.end(step)


def stop_if_abandoned() -> None:
    if any(signal.is_set() for signal in thread_state.stop_signals):
        raise Abandoned
