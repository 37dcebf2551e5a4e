"""A model of text in a report: its most telling words, and not a line for each word that it knows."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from wekalike.core.errors import excerpt
from wekalike.core.schemes.model import Record
from wekalike.core.schemes.trained import Trained
from wekalike.reports.model_text import model_text

_MOST_LINES = 100


def telling_words(trained: Trained) -> dict[str, tuple[str, ...]]:
    """By class, from the first dictionary in the model. Empty for a model that reads no text."""
    if not any(part.reads_text for part in trained.scheme.parts()):
        return {}
    from wekalike.filters.text.word_columns import WordColumns

    found = (record.telling for record in _records(trained.model) if isinstance(record, WordColumns))
    return dict(next((telling for telling in found if any(words for _, words in telling)), ()))


def telling_text(words: dict[str, tuple[str, ...]]) -> str:
    width = max(map(len, map(excerpt, words)))
    lines = (
        f"{excerpt(name):<{width}}   {', '.join(excerpt(word, 30) for word in own)}" for name, own in words.items()
    )
    return "Words that set each class apart in the training rows, the clearest first.\n\n" + "".join(
        line.rstrip() + "\n" for line in lines
    )


def shortened_model(trained: Trained) -> str:
    """The model's text if it is short, or else that of the learner behind its filters if that is."""
    whole = model_text(trained)
    if (count := whole.count("\n")) <= _MOST_LINES:
        return whole
    model, header = trained.model.innermost(trained.header)
    inner = model_text(Trained(trained.scheme, header, model, trained.row_count)).strip("\n") + "\n\n"
    note = f"The whole model takes {count} lines. To print it, add --full-model."
    return inner + note if inner.count("\n") <= _MOST_LINES else note


def _records(value: Any) -> Iterator[Record]:
    if isinstance(value, Record):
        yield value
        for each in fields(value):
            yield from _records(getattr(value, each.name))
    elif isinstance(value, tuple) and value and isinstance(value[0], Record | tuple):
        for each in value:
            yield from _records(each)
