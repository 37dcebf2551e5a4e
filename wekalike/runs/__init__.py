"""Whole jobs, from a source of data to a result. The commands and the Python API both call these."""
