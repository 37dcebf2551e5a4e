"""Weka's option strings: words split at spaces, with quotes and backslashes for nesting."""

import re
from collections.abc import Iterable

from wekalike.core.errors import UsageError, excerpt

_WORD = r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s"']\S*)|(\S)"""
_UNESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", "%": "%"}
_ESCAPED = str.maketrans({"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"', "'": "\\'"})


def split_words(text: str) -> list[str]:
    words = []
    for double_quoted, single_quoted, bare, stray in re.findall(_WORD, text, re.DOTALL):
        if stray:
            raise UsageError(f"A quote is never closed in: {excerpt(text)}")
        quoted = double_quoted or single_quoted
        words.append(bare or re.sub(r"\\(.)", lambda found: _UNESCAPED.get(found[1], found[0]), quoted))
    return words


def join_words(words: Iterable[str]) -> str:
    return " ".join(
        word if word and not re.search(r"""[\s"'\\]""", word) else f'"{word.translate(_ESCAPED)}"' for word in words
    )
