"""Telling a saved model from a table by a file's first bytes, without the libraries that load either."""

import codecs
import os
import re

from wekalike.core.errors import UsageError
from wekalike.formats.output import STANDARD_STREAM
from wekalike.formats.source import FORMAT_BY_ENDING, SQLITE_START, name_parts

DOCUMENT = "model.json"  # the first member of a model's zip
JAVA_STREAM = b"\xac\xed"
_FIRST_NAME_AT = 30  # in any zip
_TABLE_ENDINGS = {*FORMAT_BY_ENDING, ".data", ".xls", ".ods", ".xrff"}
_TABLE_STARTS = (b"PAR1", SQLITE_START, b"\xd0\xcf\x11\xe0", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SEPARATOR = re.compile(rb"[,;\t|]|\d +[-\d]|^@(?i:relation|attribute)\s")


def is_model(path: str) -> bool:
    start = _start_of(path)
    return start.startswith(b"PK") and start.startswith(DOCUMENT.encode(), _FIRST_NAME_AT)


def refuse_to_replace_table(model_path: str) -> None:
    """A newcomer may take -d for data."""
    if _is_table(model_path):
        raise UsageError(
            f"{model_path} holds a table, and saving the model would replace it. Save the model under another name, "
            "such as my.model, or delete the file first."
        )


def _is_table(path: str) -> bool:
    if not (start := _start_of(path)) or start.startswith(JAVA_STREAM) or is_model(path):
        return False
    is_workbook = start.startswith(b"PK") and bool(re.search(rb"xl/|spreadsheet|\[Content_Types]", start))
    if is_workbook or start.startswith(_TABLE_STARTS) or name_parts(path)[1] in _TABLE_ENDINGS:
        return True
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith((b"%", b"#"))]
    rows = sum(bool(_SEPARATOR.search(line)) for line in lines)
    return b"\0" not in start and rows >= max(2, len(lines) / 2)


def _start_of(path: str) -> bytes:
    """Empty for a pipe or a device, which a read could block or drain."""
    if path == STANDARD_STREAM or not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with open(path, "rb") as stream:
        return stream.read(2**16)
