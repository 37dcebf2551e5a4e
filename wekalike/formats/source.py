"""A path or standard input as a file that can be read twice: unzipped and, if it is text, in UTF-8."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, BinaryIO, cast

from wekalike.core.errors import DataError, LocatedError, suggestion
from wekalike.core.limits import LONGEST_FIELD
from wekalike.core.monitor import notice
from wekalike.formats.output import STANDARD_STREAM

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

FORMAT_BY_ENDING = {".arff": "arff", ".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet"}
FORMAT_BY_ENDING |= {".pq": "parquet", ".libsvm": "libsvm", ".svm": "libsvm", ".xlsx": "xlsx", ".log": "access-log"}
FORMAT_BY_ENDING |= {".names": "c45"}
SQLITE_START = b"SQLite format 3\0"
_CHUNK = 2**18
_END_BYTES = 2**12
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def is_pattern(source: str) -> bool:
    return any(wildcard in source for wildcard in "*?[") and "://" not in source and not os.path.exists(source)


def is_url(source: str) -> bool:
    return bool(re.match(r"[\w+:]+://", source))


def shown_name(source: str) -> str:
    """The source as a report or a message may name it. A URL loses its user, password and settings."""
    if is_url(source):
        return re.sub(r"://.*@", "://", source, flags=re.DOTALL).partition("?")[0]
    return "standard input" if source == STANDARD_STREAM else source


def name_parts(path: str) -> tuple[str, str]:
    """A file's name without its folder and endings, and its ending in lower case, without any .gz."""
    name = os.path.basename(path)
    stem, ending = os.path.splitext(name[:-3] if name.lower().endswith(".gz") else name)
    return stem.encode(errors="replace").decode(), ending.lower()


def natural_order(path: str) -> list[str | int]:
    """A key that sorts part-2 before part-10."""
    return [int(piece) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", path)]


def unreadable(error: OSError, path: str) -> LocatedError:
    return LocatedError(f"{error.strerror}. Check the path.", path)


def whole_lines(stream: BinaryIO, size: int, file: str, advice: str) -> bytes:
    """`size` bytes and the rest of their last line. `advice` is for a line that is too long."""
    text = stream.read(size)
    room = LONGEST_FIELD - (len(text) - text.rfind(b"\n") - 1)
    rest = stream.readline(room + 1)
    if len(rest.removesuffix(b"\n")) > room:
        raise LocatedError(f"a line is longer than the limit of {LONGEST_FIELD >> 20} MB. {advice}", file)
    return text + rest


def size_of(stream: BinaryIO) -> int:
    position, size = stream.tell(), stream.seek(0, os.SEEK_END)
    stream.seek(position)
    return size


def peek(stream: BinaryIO, size: int) -> bytes:
    position, start = stream.tell(), stream.read(size)
    stream.seek(position)
    return start


def scratch_file() -> BinaryIO:
    """A nameless file, which leaves nothing behind however the run ends."""
    import tempfile

    return cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115


@contextmanager
def open_bytes(source: str) -> Iterator[BinaryIO]:
    with ExitStack() as files:
        if source == STANDARD_STREAM and sys.stdin is None:
            raise DataError("Standard input is closed. Pipe the data in, or name a file.")
        stream = sys.stdin.buffer if source == STANDARD_STREAM else files.enter_context(_open(source))
        if not stream.seekable() or stream.tell():
            stream = _copied(stream, files.enter_context(scratch_file()))
        else:
            files.enter_context(_unchanged(stream, shown_name(source)))
        if peek(stream, 2) == b"\x1f\x8b":
            import gzip
            import zlib

            try:
                stream = _copied(gzip.GzipFile(fileobj=stream), files.enter_context(scratch_file()))
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise LocatedError("the .gz data is cut short or damaged. Copy it again.", shown_name(source)) from None
        yield stream


def changed_meanwhile(file: str) -> DataError:
    return LocatedError("the file changed while it was being read. Run again once it is complete.", file)


@contextmanager
def _unchanged(stream: BinaryIO, file: str) -> Iterator[None]:
    """Fails if the file was cut short or written anew, whatever else that led to. It may grow, as a log does."""
    size = size_of(stream)

    def ends() -> list[bytes]:
        found = []
        for start in 0, max(0, size - _END_BYTES):
            stream.seek(start)
            found.append(stream.read(min(size, _END_BYTES)))
        stream.seek(0)
        return found

    before = ends()
    try:
        yield
    except Exception:
        if ends() == before:
            raise
        raise changed_meanwhile(file) from None
    if size_of(stream) < size or ends() != before:
        raise changed_meanwhile(file)


@contextmanager
def as_utf8(stream: BinaryIO, file: str, encoding: str | None, usual: str = "") -> Iterator[BinaryIO]:
    """The text without a byte-order mark, and with a line feed in each line end. `usual` replaces a guess."""
    start = peek(stream, _CHUNK)
    old_mac_lines = b"\r" in start[:-1] and start.count(b"\r") > 2 * start.count(b"\n")
    if not encoding and (foreign := _first_foreign_chunk(stream)):
        encoding = usual if usual and "utf" not in usual.lower() else _detect(*foreign, file)
    stream.seek(0)
    if not encoding and not old_mac_lines:
        stream.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
        yield stream
        return
    with scratch_file() as copy:
        _transcode(stream, copy, file, encoding or "utf-8", old_mac_lines)
        yield copy


def _open(path: str) -> BinaryIO:
    try:
        return open(path, "rb")  # noqa: SIM115
    except FileNotFoundError:
        if re.search(r":.*@|password=", path):
            raise DataError("There is no such file, and a database URL must start like postgresql://.") from None
        folder, name = os.path.split(path)
        neighbours = os.listdir(folder or ".") if os.access(folder or ".", os.R_OK) else []
        hint = suggestion(name, neighbours[:5000]).replace("mean ", f"mean {os.path.join(folder, '')}", 1)
        raise LocatedError(f"there is no such file.{hint or ' Check the path.'}", path) from None
    except IsADirectoryError:
        raise LocatedError("this is a folder. Name a file in it.", path) from None
    except OSError as error:
        raise unreadable(error, path) from None


def _copied(stream: BinaryIO | io.BufferedIOBase, copy: BinaryIO) -> BinaryIO:
    while chunk := stream.read(_CHUNK):
        copy.write(chunk)
    copy.seek(0)
    return copy


def _first_foreign_chunk(stream: BinaryIO) -> tuple[bytes, int] | None:
    """The first chunk that is not UTF-8, and the line of the byte that shows it.

    UTF-8 is thus read in place, and without the time that importing a detector takes.
    """
    decoder = codecs.getincrementaldecoder("utf-8")()
    if _has_many_zeros((start := peek(stream, _CHUNK))[:1024]):
        return start, 1
    while chunk := stream.read(_CHUNK):
        try:
            if not chunk.isascii() or decoder.getstate()[0]:
                decoder.decode(chunk, final=len(chunk) < _CHUNK)
        except UnicodeDecodeError as error:
            return chunk, _line_at(stream, stream.tell() - len(error.object) + error.start)
    return None


def _line_at(stream: BinaryIO, position: int) -> int:
    stream.seek(0)
    return 1 + sum(stream.read(min(_CHUNK, position - at)).count(b"\n") for at in range(0, position, _CHUNK))


def _has_many_zeros(start: bytes) -> bool:
    """UTF-16 has them, and so do files that are not text."""
    return start.count(0) > max(1, len(start) // 100)


def likeliest_encoding(sample: bytes) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes

    return from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()


def _detect(sample: bytes, line: int, file: str) -> str:
    best = likeliest_encoding(sample)
    # Nearly any bytes pass for UTF-16, but then their lines are gone.
    if (
        best is None
        or _has_many_zeros(best.output()[:1024])
        or (b"\n" in sample and "\n" not in str(best) and not best.bom)
    ):
        problem = "this is not text in UTF-8, UTF-16 or Windows-1252. Correct the line, or give --encoding."
        raise LocatedError(problem, file, line)
    if not best.bom:
        guess = (
            best.encoding.replace("cp", "Windows-").replace("utf_", "UTF-").replace("_le", "LE").replace("_be", "BE")
        )
        notice(
            f"{file}: line {line} is not UTF-8, so the whole file is read as {guess}, which is a guess. "
            "If letters look wrong, give --encoding."
        )
    return best.encoding


def _transcode(stream: BinaryIO, copy: BinaryIO, file: str, encoding: str, old_mac_lines: bool) -> None:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=old_mac_lines)
    lines = 0
    while True:
        chunk = stream.read(_CHUNK)
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            raise _undecodable(file, encoding, lines + chunk.count(b"\n", 0, getattr(error, "start", 0)) + 1) from None
        copy.write((text if copy.tell() else text.removeprefix("\ufeff")).encode())
        lines += text.count("\n")
        if not chunk:
            copy.seek(0)
            return


def _undecodable(file: str, encoding: str, line: int) -> DataError:
    return LocatedError(f"the text is not valid {encoding}. Name its encoding with --encoding.", file, line)
