"""Data mining with Weka's options and Weka's numbers."""

__version__ = "0.1.0"
