"""How running work speaks to the user: notices, progress, and stopping on Ctrl-C."""

from __future__ import annotations

import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

# A notice points at the line that called into these. The last two stand between a user and an estimator.
_LIBRARIES = ("wekalike", "sklearn", "joblib")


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
        frame = _callers_frame()
        module, shown = frame.f_globals.get("__name__", ""), frame.f_globals.setdefault("__warningregistry__", {})
        warnings.warn_explicit(text, WekalikeNotice, frame.f_code.co_filename, frame.f_lineno or 0, module, shown)

    def begin(self, step: Step) -> None:
        pass

    def end(self, step: Step) -> None:
        pass

    def yield_screen(self) -> None:
        """Results are about to be written to the terminal, so nothing more may be drawn there."""


class SharedWork:
    """Work that threads may share. It is abandoned together with any work that it is a part of."""

    def __init__(self) -> None:
        self.outer = current_work.get()
        self.first_thread: int = self.outer.first_thread if self.outer else threading.get_ident()
        self.is_abandoned = False


current_work: ContextVar[SharedWork | None] = ContextVar("current_work", default=None)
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
    work = current_work.get()
    while work:
        if work.is_abandoned:
            raise Abandoned
        work = work.outer


def _callers_frame() -> FrameType:
    """The frame that made the outermost call into the libraries. A helper looks on the thread that began the work."""
    work = current_work.get()
    frame = caller = (sys._current_frames().get(work.first_thread) if work else None) or sys._getframe()
    while frame.f_back:
        if frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
            caller = frame.f_back
        frame = frame.f_back
    return caller
