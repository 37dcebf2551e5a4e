"""Schemes that predict a nominal or numeric class."""
