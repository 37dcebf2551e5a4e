"""A model's own text, for the reports of the short commands."""

import re

from wekalike.core.schemes.trained import Trained


def model_text(trained: Trained) -> str:
    """An undefined figure shows as a question mark, as it does in the statistics. Users' own words are left alone."""
    text = trained.describe()
    if "NaN" not in text:
        return text
    words = (word for attribute in trained.header.attributes for word in (attribute.name, *attribute.labels))
    if any("NaN" in word for word in words):
        return text
    return re.sub(r"(\+/-)?\bNaN\b", lambda found: f"  {found[1] or ''}?", text)
