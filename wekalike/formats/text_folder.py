"""A folder of text files as a table. Each file is a row, and each folder inside names a class."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import text_column
from wekalike.core.errors import LocatedError, excerpt, listing
from wekalike.core.limits import LONGEST_FIELD
from wekalike.core.monitor import notice, progress
from wekalike.formats.source import FORMAT_BY_ENDING, likeliest_encoding, name_parts, unreadable

_TABLE_ENDINGS = FORMAT_BY_ENDING.keys() - {".log"}
_NAMES_COLUMNS = re.compile(rb"""(?i)(?:^\W*|[,;\t|][ "']*)text[ "']*(?:$|[,;\t|])|^\W*@(?:relation|attribute)\s|^%""")


def holds_texts(folder: str) -> bool:
    """False for a table that was written as many Parquet files."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] not in "._")
        for name in sorted(name for name in names if name[0] not in "._"):
            if os.path.isfile(path := os.path.join(parent, name)):
                with _readable(path), open(path, "rb") as stream:
                    return stream.read(4) != b"PAR1" and name_parts(name)[1] != ".parquet"
    return False


def read_text_folder(folder: str, encoding: str | None, block_bytes: int, *, is_asked: bool) -> Iterator[Dataset]:
    """The columns are `text`, the id `filename`, and `class` if there are folders. The classes take turns."""
    labels, files, skipped = _labelled_files(folder)
    if not files:
        raise LocatedError("this folder holds no files to read. Put each class's texts in a folder inside it.", folder)
    paths = [*skipped, *(path for path, _ in files)]
    if not is_asked and (tables := [path for path in paths if name_parts(path)[1] in _TABLE_ENDINGS]):
        problem = f"this is a folder, and holds tables such as {excerpt(os.path.basename(tables[0]))}."
        raise LocatedError(f"{problem} Name a file, or add --from texts to read each file as one text.", folder)
    if skipped:
        notice(f"Only files directly inside a class's folder are read, so these are left out: {listing(skipped, 3)}.")
    texts: list[str] = []
    start, size, guessed = 0, 0, []
    with progress("Reading files", len(files)) as step:
        for done, (path, _) in enumerate(files, 1):
            text, is_guess = _text_of(path, encoding)
            texts.append(text)
            guessed += [path] * is_guess
            size += len(text)
            step.advance()
            if done == len(files) or 0 <= block_bytes <= size:
                yield _table(folder, labels, files[start:done], texts)
                start, size, texts = done, 0, []
    _mention_guesses(guessed)


def _mention_guesses(guessed: list[str]) -> None:
    if guessed:
        notice(
            f"These files are not UTF-8, so their encoding is a guess: {listing(guessed, 3)}. "
            "If letters look wrong, give --encoding."
        )


def is_one_text(path: str, like: Header) -> bool:
    """Whether a file of no known format is a text like those of a training folder, and not a table of texts."""
    columns = {(attribute.name, attribute.carried) for attribute in like.attributes if attribute.is_string}
    if not (columns >= {("text", False), ("filename", True)} and os.path.isfile(path)) or path.lower().endswith(".gz"):
        return False
    with _readable(path), open(path, "rb") as stream:
        start = stream.read(2**12).replace(b"\0", b"")  # so that UTF-16 is searched too
    return bool(start.strip()) and not any(map(_NAMES_COLUMNS.search, start.splitlines()[:10]))


def read_one_text(path: str, encoding: str | None) -> Dataset:
    text, is_guess = _text_of(path, encoding)
    notice(f"{path} is read as one text, because no line at its top names a column 'text'.")
    _mention_guesses([path] * is_guess)
    return _table(path, [], [(path, 0)], [text])


def as_weka_loads(data: Dataset, folder: str, with_paths: bool) -> Dataset:
    """The table with the names and columns of Weka's TextDirectoryLoader."""
    if not {"text", "filename", "class"} <= set(names := data.header.names):
        raise LocatedError("TextDirectoryLoader needs a folder for each class. Try: wekalike convert FOLDER", folder)
    whole, file, target = _printable(os.path.abspath(folder)), names.index("filename"), names.index("class")
    parts = ([data.attributes[i].labels[int(code)] for code in data.column(i)] for i in (target, file))
    paths = text_column("filename", [os.path.join(whole, *pair) for pair in zip(*parts, strict=True)])
    data = data.with_columns(
        {file: paths, target: (replace(data.attributes[target], name="@@class@@"), data.column(target))}
    )
    return data.without([] if with_paths else [file]).with_header(relation=re.sub(r"[/\\:]", "_", whole))


def _labelled_files(folder: str) -> tuple[list[str], list[tuple[str, int]], list[str]]:
    """The classes, each file with the number of its class, and what is left out."""
    folders, loose = _contents(folder)
    if not folders:
        return [], [(path, 0) for path in loose], []
    deeper, by_class = zip(*map(_contents, folders), strict=True)
    turns = (pair for turn in zip_longest(*by_class) for pair in enumerate(turn))
    labels = [_printable(os.path.basename(path)) for path in folders]
    return labels, [(path, label) for label, path in turns if path], [*loose, *chain.from_iterable(deeper)]


def _contents(folder: str) -> tuple[list[str], list[str]]:
    """The folders and the files, by name. Hidden ones, such as .DS_Store, do not count."""
    with _readable(folder), os.scandir(folder) as entries:
        shown = sorted((entry for entry in entries if not entry.name.startswith(".")), key=lambda entry: entry.name)
        return [entry.path for entry in shown if entry.is_dir()], [entry.path for entry in shown if entry.is_file()]


def _text_of(path: str, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether its encoding was guessed."""
    with _readable(path), open(path, "rb", buffering=0) as stream:
        if os.fstat(stream.fileno()).st_size > LONGEST_FIELD:
            raise LocatedError(
                f"this is longer than the limit of {LONGEST_FIELD >> 20} MB. Move it out of the folder.", path
            )
        content = stream.read()
    try:
        text, is_guess = content.decode(encoding or "utf-8-sig"), False
    except UnicodeError:
        if encoding:
            raise LocatedError(f"the text is not valid {encoding}. Correct it, or change --encoding.", path) from None
        best = likeliest_encoding(content)
        text, is_guess = content.decode(errors="replace") if best is None else str(best), not (best and best.bom)
    if "\0" in text:
        raise LocatedError("this is not plain text. Move it out of the folder, or give --encoding.", path)
    return text, is_guess


def _table(folder: str, labels: list[str], files: list[tuple[str, int]], texts: list[str]) -> Dataset:
    # Only the file's own name is kept: with its folder, it would give the class away.
    name, codes = text_column("filename", [_printable(os.path.basename(path)) for path, _ in files])
    text, places = text_column("text", texts)
    columns = [(replace(text, stated=True), places), (replace(name, carried=True), codes)]
    if labels:
        columns.append((Attribute("class", "nominal", tuple(labels)), np.array([label for _, label in files], float)))
    return Dataset.from_columns(_printable(os.path.basename(os.path.abspath(folder))), columns)


def _printable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


@contextmanager
def _readable(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(error, path) from None
