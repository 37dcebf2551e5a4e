"""Runs of a scheme on data, and their statistics, as plain result objects."""
