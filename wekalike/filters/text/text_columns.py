"""Which columns a filter of text works on."""

from wekalike.core.data import Header
from wekalike.core.errors import listing
from wekalike.core.monitor import notice


def find_text_columns(filter_name: str, header: Header, chosen: str, invert: bool) -> list[int]:
    """The string columns in a range, without ids."""
    found = sorted(header.find_columns(chosen, invert=invert))
    text = [i for i in found if header.attributes[i].is_string and not header.attributes[i].carried]
    if not text:
        notice(
            f"{filter_name} finds no text to convert among {listing(header.attributes[i].name for i in found)}. "
            "Name a string column with -R, or read a column as text with --string."
        )
    return text
