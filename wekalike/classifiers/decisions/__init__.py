"""Wrappers that change how a classifier weighs its mistakes."""

CLASSIFIERS: dict[str, str] = {}
