"""Filters that make new inputs from dates and labels."""

FILTERS: dict[str, str] = {}
