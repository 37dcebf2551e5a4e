"""Outputs that are not files: standard output, pipes and terminals."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, cast

from wekalike.core.control_characters import escaped_bytes
from wekalike.core.errors import WekalikeError
from wekalike.core.monitor import yield_screen

_MOST_LINKS = 40


class Styled(bytes):
    """Text whose control characters are all our own, and are meant for the terminal."""


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _discard_writes(descriptor: int) -> None:
    """What is still buffered would fail again when it is flushed."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)


def descriptor_named(path: str) -> int | None:
    """The open descriptor that a path such as /dev/stdout stands for. Opening it anew would empty its file."""
    for _ in range(_MOST_LINKS):
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        if found := re.fullmatch(rf"(?:/dev|/proc/{os.getpid()}(?:/task/\d+)?)/fd/(\d{{1,9}})", path):
            return int(found[1])
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    return None


@contextmanager
def outlet(stream: BinaryIO, name: str) -> Iterator[BinaryIO]:
    """When the reader goes away, the block ends quietly, so that the run can go on to its other outputs."""
    guarded = _Guarded(stream)
    if guarded.is_terminal:
        yield_screen()
    try:
        yield cast(BinaryIO, guarded)
        with guarded.watched():
            stream.flush()
    except OSError:
        if guarded.failure is None:
            raise
        with suppress(OSError):
            _discard_writes(stream.fileno())
        if not _is_closed_pipe(guarded.failure):
            raise WekalikeError(f"Cannot write to {name}: {guarded.failure.strerror}.") from None


class _Guarded(io.RawIOBase):
    """Keeps control characters from a terminal, and tells its own failure from any other, such as a socket's."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.is_terminal = stream.isatty()
        self.failure: OSError | None = None

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        with self.watched():
            is_safe = not self.is_terminal or isinstance(piece, Styled)
            self._stream.write(piece if is_safe else escaped_bytes(bytes(piece)))
        return memoryview(piece).nbytes

    @contextmanager
    def watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            raise
