"""Writing files so that a failure never leaves half of one."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from wekalike.core.errors import UsageError, WekalikeError, listing
from wekalike.formats.outlets import descriptor_named, outlet

STANDARD_STREAM = "-"
_LONG_AGO = 315_619_200  # 2 January 1980, since a zip can hold no file from before that year
_held_back: list[list[tuple[str, str]]] = []


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Files written inside the block appear together when it ends well, so Make never takes a failed run as done."""
    written: list[tuple[str, str]] = []
    _held_back.append(written)
    try:
        yield
        _put_in_place()
    finally:
        _held_back.pop()
        for scratch, _ in written:
            with suppress(OSError):
                os.remove(scratch)


def keep_unfinished() -> str:
    """Keep the files of a run that is about to fail, but older than their inputs, so that Make runs it again.

    Returns a sentence that says so, after a space, or nothing if there are no files.
    """
    written = _held_back[-1] if _held_back else []
    for scratch, _ in written:
        os.utime(scratch, (_LONG_AGO, _LONG_AGO))
    names = [os.path.basename(target) for _, target in written]
    _put_in_place()
    return f" To keep make from taking the run as finished, the date of {listing(names)} is set to 1980." * bool(names)


def _put_in_place() -> None:
    while _held_back and _held_back[-1]:
        os.replace(*_held_back[-1][0])
        del _held_back[-1][0]


@contextmanager
def open_output(path: str | None) -> Iterator[BinaryIO]:
    """Write beside `path`, and rename into place on success. None and `-` are standard output."""
    if path is None or path == STANDARD_STREAM or (descriptor := descriptor_named(path)) == 1:
        with outlet(sys.stdout.buffer, "standard output") as guarded:
            yield guarded
        return
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".wekalike-{os.urandom(6).hex()}.part")
    try:
        if descriptor is not None or _is_device_or_pipe(path):
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file, outlet(file, path) as guarded:
                yield guarded
            return
        with open(scratch, "xb") as stream:
            if os.path.exists(target):
                os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
        if _held_back:
            _held_back[-1].append((scratch, target))
            scratch = ""
        else:
            os.replace(scratch, target)
    except OSError as error:
        if error.filename not in (None, path, scratch):
            raise
        raise WekalikeError(f"Cannot write {path}: {error.strerror}. Nothing was changed there.") from None
    finally:
        with suppress(OSError):
            os.remove(scratch)


@contextmanager
def open_maybe_zipped(path: str | None) -> Iterator[BinaryIO]:
    """A name that ends in .gz is compressed."""
    with open_output(path) as stream:
        if not (path or "").lower().endswith(".gz"):
            yield stream
            return
        import gzip

        with gzip.GzipFile("", "wb", compresslevel=2, fileobj=stream, mtime=0) as zipped:
            yield cast(BinaryIO, zipped)


def write_pieces(path: str | None, pieces: Iterable[str | bytes]) -> None:
    with open_maybe_zipped(path) as stream:
        for piece in pieces:
            stream.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)


def check_outputs(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    """Refuse, before any work, a path that cannot be written or whose writing would destroy something."""
    outputs = list(outputs)
    sources = [path for source in inputs for path in _files_behind(source)] if outputs else []
    taken = set()
    for path in outputs:
        if path == STANDARD_STREAM or _is_device_or_pipe(path):
            continue
        target = os.path.realpath(path)
        folder = os.path.dirname(target)
        if os.path.exists(target) and any(os.path.samefile(target, source) for source in sources):
            raise UsageError(f"{path} is an input of this run, and writing would replace it. Choose another name.")
        if descriptor_named(path) is not None:
            continue
        if os.path.isdir(target) or path.endswith(os.sep):
            raise WekalikeError(f"Cannot write {path}: it is a folder. Add a file name.")
        if not os.path.isdir(folder):
            raise WekalikeError(f"Cannot write {path}: there is no folder {os.path.dirname(path)}. Create it first.")
        if not os.access(folder, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
            raise WekalikeError(f"Cannot write {path}: permission denied. Choose another place.")
        if target in taken:
            raise UsageError(f"Two outputs would both go to {path}. Give each its own name.")
        taken.add(target)


def _files_behind(source: str) -> list[str]:
    """A source may be a file, a database file's URL, or a pattern of names."""
    if os.path.isfile(source):
        return [source]
    import glob

    return glob.glob(glob.escape(source.partition(":///")[2].removeprefix("file:").partition("?")[0]) or source)


def _is_device_or_pipe(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
