"""Finished trials, written down one by one so that an interrupted experiment can go on."""

import hashlib
import json
import os
import threading

import numpy as np

from wekalike import __version__
from wekalike.core.data import Dataset
from wekalike.core.errors import LocatedError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import SparseRows
from wekalike.experiments.trials import Outcome, Trial

_FIRST_LINE = b'{"wekalike": "experiment results"}\n'


def fingerprint(data: Dataset, *settings: object) -> str:
    """Differs whenever a value, a column, the settings or the version of wekalike does."""
    digest = hashlib.sha256(repr((__version__, data.attributes, data.header.class_index, settings)).encode())
    layout = (data.cells.starts, data.cells.columns) if isinstance(data.cells, SparseRows) else ()
    for array in (data.stored_values(), data.weights, *layout, *([] if data.groups is None else [data.groups])):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:24]


class Journal:
    """A line of JSON for each trial, under a key that holds everything that decides its outcome."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._saved: dict[str, Outcome] = {}
        self._reused: set[str] = set()
        self._lock = threading.Lock()
        if path:
            self._load(path)

    def _load(self, path: str) -> None:
        with open(path, "a+b") as file:
            file.seek(0)
            if not _FIRST_LINE.startswith(first := file.readline(len(_FIRST_LINE))):
                raise LocatedError(
                    "this is not a results file, and it is left as it is. Give --results a new name.", path
                )
            whole = len(first) if first == _FIRST_LINE else 0
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):  # the run was stopped in the middle of this line
                    break
                try:
                    entry = json.loads(line)
                    self._saved[entry["key"]] = entry["outcome"]
                except (ValueError, KeyError, TypeError):
                    raise LocatedError("the line is damaged. Delete it to repeat that fold.", path, number) from None
                whole += len(line)
            file.truncate(whole)
            file.seek(0, os.SEEK_END)
            file.write(b"" if whole else _FIRST_LINE)

    def recall(self, context: str, trial: Trial) -> Outcome | None:
        if (key := _key(context, trial)) in self._saved:
            self._reused.add(key)
        return self._saved.get(key)

    def record(self, context: str, trial: Trial, outcome: Outcome) -> None:
        """A failure is not kept, so that the next run tries it again."""
        if self._path and "error" not in outcome:
            with self._lock, open(self._path, "a") as file:
                file.write(json.dumps({"key": _key(context, trial), "outcome": outcome}) + "\n")

    def report_reuse(self) -> None:
        if self._reused:
            notice(f"{len(self._reused)} finished folds were taken from {self._path}.")
        if stale := len(self._saved) - len(self._reused):
            notice(f"{stale} folds in {self._path} were not used: the data or options changed since they ran.")


def _key(context: str, trial: Trial) -> str:
    return " ".join(map(str, (context, *trial)))
