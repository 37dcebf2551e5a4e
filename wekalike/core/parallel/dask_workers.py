"""Workers on a Dask cluster. Dask schedules the tasks, and repeats those that a dead worker took with it."""

from __future__ import annotations

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from wekalike import __version__
from wekalike.core.errors import WekalikeError, missing_extra
from wekalike.core.monitor import Monitor, monitored_by, notice, stop_if_abandoned
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.parallel.parts import Part, Parts, Result
from wekalike.core.parallel.workers import Task, Workers, using_workers

try:
    import distributed
except ImportError:
    raise missing_extra("--scheduler", "dask") from None

CONNECT_SECONDS = 3
WORKER_WAIT_SECONDS = 10
NEW_WORKER_WAIT_SECONDS = 30
_WATCH_SECONDS = 0.5


@contextmanager
def using_cluster(address: str) -> Iterator[None]:
    """Send the folds and parts of whatever runs inside the block to the scheduler at `address`."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")  # sending a data set once is the intent
    try:
        client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WekalikeError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler` and give the address "
            "that it prints, or leave --scheduler out to run here."
        ) from None
    with client:
        _check_workers(client, address)
        try:
            with _ending_without_workers(client, address), using_workers(DaskWorkers(client)):
                yield
        except distributed.KilledWorker:
            raise WekalikeError("Several workers died on one task. Give them more memory, or use --sample.") from None
        except (distributed.client.FutureCancelledError, distributed.comm.core.CommClosedError):
            raise WekalikeError(f"The scheduler at {address} went away. Start it and run this again.") from None


@contextmanager
def _ending_without_workers(client: Any, address: str) -> Iterator[None]:
    """Dask waits for ever when its last worker is lost. Closing the client ends each wait with an error."""
    finished, given_up = threading.Event(), threading.Event()

    def watch() -> None:
        last_seen = time.monotonic()
        with suppress(Exception):  # the run itself finds out when the scheduler has gone
            while not finished.wait(_WATCH_SECONDS):
                if client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() < last_seen + NEW_WORKER_WAIT_SECONDS:
                    notice(f"The last worker was lost. Waiting {NEW_WORKER_WAIT_SECONDS} seconds for another to join.")
                else:
                    given_up.set()
                    client.close()
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except Exception:
        if given_up.is_set():
            raise WekalikeError(
                f"The scheduler lost its last worker. Start some with `dask worker {address}`, and run this again."
            ) from None
        raise
    finally:
        finished.set()


def _check_workers(client: Any, address: str) -> None:
    def installed_version() -> str | None:  # nested, so that it travels by value to a worker that lacks wekalike
        from importlib import import_module, util

        return import_module("wekalike").__version__ if util.find_spec("wekalike") else None

    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise WekalikeError(f"The scheduler has no workers. Start some with: dask worker {address}") from None
    for worker, version in client.run(installed_version, on_error="ignore").items():
        if version != __version__:
            found = f"wekalike {version}" if version else "no wekalike"
            raise WekalikeError(f"The worker {worker} has {found}. Install version {__version__} there.")


class DaskWorkers(Workers):
    def __init__(self, client: Any) -> None:
        self._client = client

    def run(
        self, function: Callable[[Any, Any], Any], shared: Any, tasks: Sequence[Any], done: Callable[[int, Any], None]
    ) -> None:
        # As a task's result, and not scattered, the shared value can be made again if its workers die.
        held = self._client.submit(_hold, _Box(shared), pure=False)
        futures = self._client.map(_run_task, [_Box((function, task)) for task in tasks], shared=held, pure=False)
        positions = {future.key: position for position, future in enumerate(futures)}
        for future in distributed.as_completed(futures, loop=self._client.loop):
            done(positions[future.key], future.result().opened())

    def place(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> Parts[Result]:
        return DaskParts(self._client, self._client.map(_place, [_Box((function, t)) for t in tasks], pure=False))


class DaskParts(Parts[Part]):
    def __init__(self, client: Any, futures: list[Any]) -> None:
        self._client, self._futures = client, futures

    def derive(self, function: Callable[..., Result], *shared: Any, each: Sequence[Any] | None = None) -> Parts[Result]:
        own = [()] * len(self._futures) if each is None else [(value,) for value in each]
        calls = [_Box((function, (*shared, *extra))) for extra in own]
        return DaskParts(self._client, self._client.map(_derive, self._futures, calls, pure=False))

    def gather(self) -> list[Part]:
        stop_if_abandoned()
        return [box.opened() for box in self._client.gather(self._futures)]

    def only(self, index: int) -> Parts[Part]:
        return DaskParts(self._client, [self._futures[index]])


class _Box:
    """Hides a value from Dask, which would take tuples apart and look for tasks in them."""

    def __init__(self, value: Any, notices: Sequence[str] = ()) -> None:
        self.value, self.notices = value, notices  # the notices that making the value gave

    def opened(self) -> Any:
        for text in self.notices:
            notice(text)
        return self.value


class _Collector(Monitor):
    """Keeps each task's notices, to be shown where the user is."""

    def __init__(self) -> None:
        self.notices: dict[str, None] = {}

    def notice(self, text: str) -> None:
        self.notices[text] = None


def _hold(box: _Box) -> _Box:
    return box


def _boxed_result(function: Callable[..., Any], *arguments: Any, earlier: Sequence[str] = ()) -> _Box:
    with monitored_by(collector := _Collector()), one_blas_thread():
        return _Box(function(*arguments), [*earlier, *collector.notices])


def _run_task(call: _Box, shared: _Box) -> _Box:
    function, task = call.value
    return _boxed_result(function, shared.value, task)


def _place(call: _Box) -> _Box:
    function, task = call.value
    return _boxed_result(function, task)


def _derive(part: _Box, call: _Box) -> _Box:
    function, arguments = call.value
    return _boxed_result(function, part.value, *arguments, earlier=part.notices)
