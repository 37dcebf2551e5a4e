"""Notices and progress on standard error, and what a terminal can show."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO

from wekalike.core.control_characters import escaped
from wekalike.core.monitor import Monitor, Step

if TYPE_CHECKING:
    from wekalike.cli.progress_bars import ProgressBars

_SHOWN_AFTER_SECONDS = 0.8
_REDRAW_SECONDS = 0.1


def is_screen(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_screen(stream) and not os.environ.get("NO_COLOR")


def _styled(text: str, **style: Any) -> str:
    import click

    return click.style(text, **style)


def tell(kind: str, text: str, **style: Any) -> None:
    """A line on standard error, such as `Note: ...`. The run goes on when nobody is there to read it."""
    with suppress(OSError):
        print(_styled(f"{kind}:", **style) if wants_colour(sys.stderr) else f"{kind}:", escaped(text), file=sys.stderr)


class TerminalMonitor(Monitor):
    """Draws the steps that last, from a thread of its own. A quick run never imports rich."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._said: set[str] = set()
        self._started: dict[Step, float] = {}
        self._bars: ProgressBars | None = None
        self._lock = threading.RLock()
        self._finished = threading.Event()

    def __enter__(self) -> TerminalMonitor:
        if not self._quiet and is_screen(sys.stderr):
            threading.Thread(target=self._keep_drawing, daemon=True).start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.yield_screen()

    def notice(self, text: str) -> None:
        with self._lock:
            if not self._quiet and text not in self._said:
                self._said.add(text)
                self._clear()
                tell("Note", text, fg="yellow")

    def begin(self, step: Step) -> None:
        self._started[step] = time.monotonic()

    def end(self, step: Step) -> None:
        del self._started[step]

    def yield_screen(self) -> None:
        with self._lock:
            self._finished.set()
            self._clear()

    def _clear(self) -> None:
        if self._bars:
            self._bars.show({})

    def _keep_drawing(self) -> None:
        while not self._finished.wait(_REDRAW_SECONDS):
            ages = {step: time.monotonic() - start for step, start in self._started.copy().items()}
            lasting = {step: age for step, age in ages.items() if age > _SHOWN_AFTER_SECONDS}
            if lasting and not self._bars:
                from wekalike.cli.progress_bars import ProgressBars

                self._bars = ProgressBars()
            with self._lock:
                if self._bars and not self._finished.is_set():
                    self._bars.show(lasting)
