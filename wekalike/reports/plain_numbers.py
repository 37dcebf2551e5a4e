"""Numbers for people to read at a glance."""

import math

from wekalike.core.numbers import short


def readable(value: float, grouping: str = "") -> str:
    """Four significant digits and every whole one, as in 0.01235 and 308512. `grouping` splits the thousands."""
    if not math.isfinite(value):
        return "?"
    if value and not 1e-12 <= abs(value) < 1e18:
        return f"{value:.4g}"
    if abs(value) >= 1000:
        return f"{value:{grouping}.0f}"
    return short(value, 3 - math.floor(math.log10(abs(value)))) if value else "0"


def percent(value: float) -> str:
    """Anything short of the whole never shows as 100%."""
    if not math.isfinite(value):
        return "?"
    return f"{short(min(value, 99.99) if value < 100 - 1e-9 else value, 2)}%"
