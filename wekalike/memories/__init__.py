"""Associative memories, which restore a stored row from a damaged copy."""
