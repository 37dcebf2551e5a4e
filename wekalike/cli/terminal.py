"""Notices and progress on standard error."""

from __future__ import annotations

import sys
import threading

from wekalike.core.monitor import Monitor


class TerminalMonitor(Monitor):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._said: set[str] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> TerminalMonitor:
        return self

    def __exit__(self, *failure: object) -> None:
        pass

    def notice(self, text: str) -> None:
        with self._lock:
            if not self._quiet and text not in self._said:
                self._said.add(text)
                print(f"Note: {text}", file=sys.stderr)
