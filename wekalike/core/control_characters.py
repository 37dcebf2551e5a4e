"""Control characters in users' text, which a terminal would take as commands."""

import re

_ONE_BYTE = bytes([*range(9), *range(11, 32), 127])  # all but the tab and the line end
_ANY = b"[" + _ONE_BYTE + b"]|\xc2[\x80-\x9f]"


def escaped_bytes(text: bytes) -> bytes:
    """UTF-8 in which each control character is spelled out, as in \\x1b."""
    if b"\xc2" not in text and len(text.translate(None, _ONE_BYTE)) == len(text):  # far quicker than the search
        return text
    return re.sub(_ANY, lambda found: b"\\x%02x" % found[0][-1], text)


def escaped(text: str) -> str:
    return escaped_bytes(text.encode(errors="backslashreplace")).decode()
