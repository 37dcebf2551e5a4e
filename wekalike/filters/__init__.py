"""Transformations that are fitted once and applied again."""
