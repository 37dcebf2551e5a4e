"""Comparing and tuning classifiers."""
