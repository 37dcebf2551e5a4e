"""Filters that make new inputs from dates and labels."""

FILTERS = {
    "wekalike.filters.DateParts": "date_parts",
    "wekalike.filters.TargetEncoding": "target_encoding",
}
