"""Schemes that group rows."""
